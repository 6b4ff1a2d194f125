import type { Library } from "../model.js";

export const LANGUAGE: Library[] = [];
