import { SeqdocError } from "../base/error.js";
import { Cache, type CacheOptions } from "../engine/cache.js";
import { loadConfig, type Config } from "../config/load.js";

export interface ProjectOptions {
  /** The project's folder. Default: the current one. */
  root?: string;
  /** Whether to use and update the cache. Default: true. */
  cache?: boolean;
  /** Told what is being worked on. */
  onProgress?(doing: string): void;
  /** @internal In place of the one on disk. */
  config?: Config;
  /** @internal */
  openClient?: CacheOptions["openClient"];
  /** @internal Whether the caller asks more of the cache, and closes it, after work that succeeds. */
  keepOpen?: boolean;
}

export interface Context {
  config: Config;
  cache: Cache;
  onProgress?(doing: string): void;
}

/** Runs `work` on the project as it is now, and keeps what it learned unless it fails. */
export async function inProject<Result>(
  options: ProjectOptions,
  work: (context: Context) => Promise<Result>,
): Promise<Result> {
  const config = options.config ?? loadConfig(options.root ?? process.cwd());
  const cache = new Cache(config, {
    isEnabled: options.cache ?? true,
    onProgress: options.onProgress,
    openClient: options.openClient,
  });
  try {
    const result = await work({ config, cache, onProgress: options.onProgress });
    await cache.save();
    if (!options.keepOpen) await cache.close();
    return result;
  } catch (error) {
    await cache.close();
    if (!(error instanceof RangeError) || !error.message.includes("call stack")) throw error;
    throw new SeqdocError("A source or a page nests too deeply to be followed. Leave it out of `sources` or `pages`.");
  }
}
