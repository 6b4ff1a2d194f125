import { react } from "./react.js";
import type { Library } from "../model.js";

export const FRONT_ENDS: Library[] = [react];
