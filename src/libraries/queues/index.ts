import type { Library } from "../model.js";
import { bull } from "./bull.js";
import { bullmq } from "./bullmq.js";
import { nestEvents } from "./nest-events.js";

export const QUEUES: Library[] = [bullmq, bull, nestEvents];
