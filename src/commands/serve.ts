import { SeqdocError } from "../base/error.js";
import { survey } from "../check/survey.js";
import { loadConfig } from "../config/load.js";
import { renderSite } from "../site/render.js";
import { inProject, type ProjectOptions } from "./context.js";

export interface ServeOptions extends ProjectOptions {
  /** 0 takes any that is free. Default: 4680. */
  port?: number;
  /** Told whenever the site, or what is wrong with it, has changed. */
  onRefresh?(state: { error?: string; warnings: string[] }): void;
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
  // A first run from the cache would leave loading the compiler to the first edit. That run reports any error.
  await inProject({ ...options, cache: false }, ({ config, cache }) => survey(config, cache)).catch(() => {});
  const watcher = await watchProject(initial, async (alsoWatch) => {
    try {
      await inProject(options, async ({ config, cache, onProgress }) => {
        try {
          const surveyed = await survey({ ...config, excerpts: true }, cache, onProgress);
          const { files, warnings } = await renderSite(surveyed, cache);
          if (server.show(files)) onRefresh?.({ warnings });
        } finally {
          alsoWatch(cache.sourceFiles());
        }
      });
    } catch (failure) {
      const error = (failure as Error).message;
      if (server.showError(error)) onRefresh?.({ error, warnings: [] });
    }
  });
  return { url: server.url, close: () => watcher.close().then(server.close) };
}
