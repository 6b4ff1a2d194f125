import { Queue } from "bullmq";

export const MAIL_QUEUE = "mail";

export enum MailJob {
  Receipt = "receipt",
  Shipped = "shipped",
}

export const connection = { url: process.env.REDIS_URL };

export const mailQueue = new Queue(MAIL_QUEUE, {
  connection,
  defaultJobOptions: { attempts: 5, backoff: { type: "exponential", delay: 10_000 } },
});
