import type { ProjectOptions } from "../commands/context.js";
import { onProgress } from "./terminal.js";
import { openThreadInquiry } from "./thread.js";

export interface CommonFlags {
  cache: boolean;
}

export function projectOptions({ cache }: CommonFlags): ProjectOptions {
  return { cache, onProgress, openInquiry: openThreadInquiry };
}
