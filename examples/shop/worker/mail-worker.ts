import { Worker, type Job } from "bullmq";
import { createTransport } from "nodemailer";
import { db } from "../server/db.js";
import { connection, MAIL_QUEUE, MailJob } from "../server/queues.js";

const transport = createTransport(process.env.SMTP_URL, { from: "orders@shop.example" });

class MailWorker {
  async deliver(job: Job<{ orderId: string }>): Promise<void> {
    const order = await db.order.findUniqueOrThrow({ where: { id: job.data.orderId }, include: { customer: true } });
    switch (job.name) {
      case MailJob.Receipt:
        return this.sendReceipt(order.customer.email, order.cents);
      case MailJob.Shipped:
        return this.sendShippingNotice(order.customer.email);
    }
  }

  private async sendReceipt(to: string, cents: number): Promise<void> {
    await transport.sendMail({ to, subject: "Your receipt", text: `You paid €${(cents / 100).toFixed(2)}.` });
  }

  private async sendShippingNotice(to: string): Promise<void> {
    await transport.sendMail({ to, subject: "Your order is on its way" });
  }
}

const mail = new MailWorker();

export const worker = new Worker(MAIL_QUEUE, mail.deliver.bind(mail), { connection });
