import { SeqdocError } from "../base/error.js";
import type { Finding } from "../check/finding.js";
import { findAll } from "../check/findings.js";
import { survey } from "../check/survey.js";
import { loadConfig } from "../config/load.js";
import type { Cache, Haste } from "../engine/cache.js";
import type { Flow } from "../flow/model.js";
import { noteDrawnCode } from "../site/drawn-code.js";
import { renderSite, type Site } from "../site/render.js";
import type { Watching } from "../site/watch.js";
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
  let last: ServeState = { findings: [], warnings: [] };
  let isWarm = false;
  let isUntouched: Haste["mayWait"];

  /** @returns Whether some flows are still to be traced. */
  async function refresh({ alsoWatch }: Watching, haste: Haste): Promise<boolean> {
    let isProvisional = false;
    const hasChanged = await server.refresh(async () => {
      try {
        const { site, findings, flows } = await inProject({ ...options, keepOpen: true, haste }, (context) =>
          render(context).finally(() => alsoWatch(context.cache.sourceFiles())),
        );
        await current?.close();
        current = site.context.cache;
        ({ isProvisional } = current);
        if (!isProvisional) isUntouched = noteDrawnCode(site.config.root, flows);
        last = {
          findings: isProvisional ? last.findings : findings,
          warnings: [...site.warnings, ...(await current.warnings())],
        };
        return { site, findings: last.findings };
      } catch (failure) {
        // A flow that was given as it was may be the cause.
        isProvisional = (haste.mayWait ?? haste.signal) !== undefined;
        last = { error: (failure as Error).message, findings: [], warnings: [] };
        return last;
      }
    }, haste.signal === undefined);
    if (hasChanged) onRefresh?.(last);
    return isProvisional;
  }

  // The flows that draw the edited code are shown first. The others follow, unless another edit comes in between.
  const watcher = await watchProject(initial, async (watching) => {
    const { signal } = watching;
    if (await refresh(watching, { mayWait: isUntouched })) await refresh(watching, { signal });
    // On this thread it would hold up the server. If it fails, so will the refresh that needs the compiler, and say why.
    else if (options.openClient && !isWarm)
      current?.warmUp(signal).then(
        () => (isWarm = true),
        () => {},
      );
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

async function render({
  config,
  cache,
  onProgress,
}: Context): Promise<{ site: Site; findings: Finding[]; flows: Flow[] }> {
  const surveyed = await survey({ ...config, excerpts: true }, cache, onProgress);
  const site = await renderSite(surveyed, cache, { isServed: true });
  const flows = surveyed.pages.flatMap(({ diagrams }) =>
    diagrams.flatMap((each) => ("flow" in each ? [each.flow] : [])),
  );
  return { site, flows, findings: (await findAll(surveyed)).filter(({ mendable }) => !mendable) };
}
