import type { ProjectOptions } from "../commands/context.js";
import { onProgress } from "./terminal.js";
import { openThreadClient } from "../engine/thread.js";

export interface CommonFlags {
  cache: boolean;
}

export function projectOptions({ cache }: CommonFlags): ProjectOptions {
  return { cache, onProgress, openClient: openThreadClient };
}
