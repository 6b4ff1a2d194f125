import type { ProjectOptions } from "../commands/context.js";
import { onProgress } from "./terminal.js";
import { openThreadSession } from "./thread.js";

export interface CommonFlags {
  cache: boolean;
}

export function projectOptions({ cache }: CommonFlags): ProjectOptions {
  return { cache, onProgress, openSession: openThreadSession };
}
