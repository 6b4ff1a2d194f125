import fs from "node:fs";
import { SeqdocError } from "../base/error.js";
import { Cache, type CacheOptions, type StalePolicy } from "../engine/cache.js";
import { configText, withDefaults, type Config } from "../config/config.js";
import type { Settings } from "../config/schema.js";
import { storeFor } from "../engine/store.js";

export interface ProjectOptions {
  /** The project's folder. Default: the current one. */
  root?: string;
  /** Whether to use and update the cache. Default: true. */
  cache?: boolean;
  /** Called with a description of the current work. */
  onProgress?(doing: string): void;
  /** @internal Used in place of the config on disk. */
  config?: Config;
  /** @internal */
  openClient?: CacheOptions["openClient"];
  /** @internal */
  allowStale?: StalePolicy;
  /** @internal Whether to leave the cache open if the work succeeds. The caller must then close it. */
  keepOpen?: boolean;
}

export interface Context {
  config: Config;
  cache: Cache;
  onProgress?(doing: string): void;
}

/** Runs `work` on the project as it is now, and saves the cache if it succeeds. */
export async function inProject<Result>(
  options: ProjectOptions,
  work: (context: Context) => Promise<Result>,
): Promise<Result> {
  const { config, keep } = options.config ? { config: options.config } : await configFor(options);
  const cache = new Cache(config, {
    isEnabled: options.cache ?? true,
    onProgress: options.onProgress,
    openClient: options.openClient,
    allowStale: options.allowStale,
  });
  try {
    const result = await work({ config, cache, onProgress: options.onProgress });
    await cache.save();
    await keep?.();
    if (!options.keepOpen) await cache.close();
    return result;
  } catch (error) {
    await cache.close();
    if (!(error instanceof RangeError) || !error.message.includes("call stack")) throw error;
    throw new SeqdocError("A source or a page nests too deeply to be followed. Leave it out of `sources` or `pages`.");
  }
}

/**
 * Loads the config through the cache, since loading the parser and the schema would take a third of an unchanged run.
 */
async function configFor({
  root: folder = process.cwd(),
  cache = true,
}: ProjectOptions): Promise<{ config: Config; keep?(): Promise<void> }> {
  const root = fs.realpathSync(folder);
  const text = configText(root);
  const store = cache ? storeFor<Settings>(root, "settings", text) : undefined;
  const known = store?.read();
  if (known) return { config: withDefaults(root, known) };
  const settings = (await import("../config/load.js")).parseSettings(text);
  return { config: withDefaults(root, settings), keep: store && (() => store.write(settings)) };
}
