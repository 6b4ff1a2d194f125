import { SeqdocError } from "../base/error.js";
import type { Finding } from "../check/finding.js";
import { findAll } from "../check/findings.js";
import { survey } from "../check/survey.js";
import { loadConfig } from "../config/load.js";
import type { Cache } from "../engine/cache.js";
import { renderSite, type Site } from "../site/render.js";
import { inProject, type Context, type ProjectOptions } from "./context.js";

export interface ServeOptions extends ProjectOptions {
  /** 0 takes any that is free. Default: 4680. */
  port?: number;
  /** Told whenever the site, or what is wrong with it, has changed. */
  onRefresh?(state: ServeState): void;
}

export interface ServeState {
  error?: string;
  /** Those that `build` would not mend. */
  findings: Finding[];
  warnings: string[];
}

export interface Serving {
  url: string;
  close(): Promise<void>;
}

/** Serves the site from memory, with excerpts, and keeps it current. It writes neither pages nor the site's folder. */
export async function serve(options: ServeOptions = {}): Promise<Serving> {
  const { port = 4680, onRefresh } = options;
  if (!Number.isInteger(port) || port < 0 || port > 65_535)
    throw new SeqdocError("The port must be a whole number from 0 to 65535.");
  const [{ startServer }, { watchProject }] = await Promise.all([
    import("../site/server.js"),
    import("../site/watch.js"),
  ]);
  const initial = loadConfig(options.root ?? process.cwd());
  const server = await startServer(port);
  /** Stories are drawn from the cache of the last good refresh. */
  let current: Cache | undefined;
  const watcher = await watchProject(initial, async (alsoWatch) => {
    let state: ServeState = { findings: [], warnings: [] };
    const hasChanged = await server.refresh(async () => {
      try {
        const { site, findings } = await inProject({ ...options, keepOpen: true }, (context) =>
          render(context).finally(() => alsoWatch(context.cache.sourceFiles())),
        );
        await current?.close();
        current = site.context.cache;
        state = { findings, warnings: [...site.warnings, ...(await current.warnings())] };
        return { site, findings };
      } catch (failure) {
        state.error = (failure as Error).message;
        return { error: state.error, findings: [] };
      }
    });
    if (hasChanged) onRefresh?.(state);
  });
  return {
    url: server.url,
    async close() {
      await watcher.close();
      await server.close();
      await current?.close();
    },
  };
}

async function render({ config, cache, onProgress }: Context): Promise<{ site: Site; findings: Finding[] }> {
  const surveyed = await survey({ ...config, excerpts: true }, cache, onProgress);
  const site = await renderSite(surveyed, cache, { isServed: true });
  return { site, findings: (await findAll(surveyed)).filter(({ mendable }) => !mendable) };
}
