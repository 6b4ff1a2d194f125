import type { Order } from "@prisma/client";
import { db } from "./db.js";
import { EmptyCart } from "./errors.js";
import { charge } from "./payments.js";
import { MailJob, mailQueue } from "./queues.js";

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
    const paymentId = await charge(card, cents);

    const [order] = await db.$transaction([
      db.order.create({ data: { customerId, cents, paymentId, lines: { create: lines } } }),
      db.cartItem.deleteMany({ where: { customerId } }),
    ]);
    await mailQueue.add(MailJob.Receipt, { orderId: order.id });
    return order;
  }
}
