import type { ProjectOptions } from "../commands/context.js";
import { onProgress } from "./terminal.js";

export interface CommonFlags {
  cache: boolean;
}

export function projectOptions({ cache }: CommonFlags): ProjectOptions {
  return {
    cache,
    onProgress,
    openClient: async (...args) => (await import("../engine/thread.js")).openThreadClient(...args),
  };
}
