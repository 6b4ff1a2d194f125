import type { Order } from "@prisma/client";
import Stripe from "stripe";
import { db } from "./db.js";
import { EmptyCart } from "./errors.js";
import { MailJob, mailQueue } from "./queues.js";

const stripe = new Stripe(process.env.STRIPE_KEY!);

export class OrderService {
  list(customerId: string): Promise<Order[]> {
    return db.order.findMany({ where: { customerId } });
  }

  /** Turns the customer's cart into a paid order. */
  async place(customerId: string, card: string): Promise<Order> {
    const cart = await db.cartItem.findMany({ where: { customerId }, include: { product: true } });
    if (cart.length === 0) throw new EmptyCart();

    const lines = cart.map(({ product, quantity }) => ({ name: product.name, cents: product.cents, quantity }));
    const cents = lines.reduce((sum, line) => sum + line.cents * line.quantity, 0);
    const payment = await stripe.paymentIntents.create({
      amount: cents,
      currency: "eur",
      payment_method: card,
      confirm: true,
    });

    const [order] = await db.$transaction([
      db.order.create({ data: { customerId, cents, paymentId: payment.id, lines: { create: lines } } }),
      db.cartItem.deleteMany({ where: { customerId } }),
    ]);
    await mailQueue.add(MailJob.Receipt, { orderId: order.id });
    return order;
  }
}
