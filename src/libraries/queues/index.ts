import type { Library } from "../model.js";

export const QUEUES: Library[] = [];
