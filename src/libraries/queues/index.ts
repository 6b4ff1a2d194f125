import type { Library } from "../model.js";
import { amqp } from "./amqp.js";
import { bull } from "./bull.js";
import { bullmq } from "./bullmq.js";
import { inngest } from "./inngest.js";
import { kafka } from "./kafka.js";
import { nestClients } from "./nest-clients.js";
import { nestCqrs } from "./nest-cqrs.js";
import { nestEvents } from "./nest-events.js";
import { pgBoss } from "./pg-boss.js";
import { sqs } from "./sqs.js";
import { temporal } from "./temporal.js";

export const QUEUES: Library[] = [
  bullmq,
  bull,
  pgBoss,
  kafka,
  amqp,
  sqs,
  inngest,
  temporal,
  nestClients,
  nestEvents,
  nestCqrs,
];
