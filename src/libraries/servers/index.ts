import type { Library } from "../model.js";

export const SERVERS: Library[] = [];
