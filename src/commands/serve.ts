import { SeqdocError } from "../base/error.js";
import type { Finding } from "../check/finding.js";
import { findAll } from "../check/findings.js";
import { survey } from "../check/survey.js";
import { loadConfig } from "../config/load.js";
import type { Cache, StalePolicy } from "../engine/cache.js";
import type { Flow } from "../flow/model.js";
import { noteDrawnCode } from "../site/drawn-code.js";
import type { State } from "../site/explore/answers.js";
import { renderSite, type Site } from "../site/render.js";
import type { Watching } from "../site/watch.js";
import { inProject, type Context, type ProjectOptions } from "./context.js";

export interface ServeOptions extends ProjectOptions {
  /** The port to listen on, or 0 for any free one. Default: 4680. */
  port?: number;
  /** Called whenever the site or its problems change. */
  onRefresh?(state: ServeState): void;
}

export interface ServeState {
  error?: string;
  /** The findings that `build` would not mend. */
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
  const onProgress = (doing: string): void => {
    options.onProgress?.(doing);
    server.onProgress(doing);
  };
  /** The site of the last successful refresh. Stories are drawn from its cache. */
  let current: Site | undefined;
  /** The site from before an edit that does not parse. Stories that fail because of that edit are drawn from it. */
  let sound: Site | undefined;
  /** The sources that have been edited, and are not yet known to parse. */
  const suspects = new Set<string>();
  let last: ServeState = { findings: [], warnings: [] };
  let isWarm = false;
  let isUntouched: StalePolicy["mayWait"];

  /** @returns Whether some flows are still to be traced. */
  async function refresh({ alsoWatch, signal }: Watching, allowStale: StalePolicy): Promise<boolean> {
    let isProvisional = false;
    const earlier = [current, sound];
    const work = async (): Promise<State> => {
      try {
        const { site, findings, flows } = await inProject(
          { ...options, onProgress, keepOpen: true, allowStale },
          (context) => render(context).finally(() => alsoWatch(context.cache.sourceFiles())),
        );
        const { cache } = site.context;
        if (await allParse(cache, [...suspects])) suspects.clear();
        sound = suspects.size > 0 ? (sound ?? current) : undefined;
        current = site;
        ({ isProvisional } = cache);
        if (!isProvisional) isUntouched = noteDrawnCode(site.config.root, flows);
        last = {
          findings: isProvisional ? last.findings : findings,
          warnings: [...site.warnings, ...(await cache.warnings())],
        };
        return { site, sound, findings: last.findings };
      } catch (failure) {
        // The cause may be a stale flow that was reused, so ask for a full refresh.
        isProvisional = (allowStale.mayWait ?? allowStale.signal) !== undefined;
        last = { error: (failure as Error).message, findings: [], warnings: [] };
        return last;
      }
    };
    const hasChanged = await server.refresh(work, { isUrgent: allowStale.signal === undefined, superseded: signal });
    await closeAll(earlier.filter((site) => site !== current && site !== sound));
    if (hasChanged) onRefresh?.(last);
    return isProvisional;
  }

  // The flows that draw the edited code are shown first. The others follow, unless another edit comes in between.
  const watcher = await watchProject(initial, async (watching) => {
    const { signal, edited } = watching;
    for (const file of edited) if (/\.[cm]?[jt]sx?$/.test(file)) suspects.add(file);
    if (await refresh(watching, { mayWait: isUntouched })) await refresh(watching, { signal });
    // Warm up the compiler only in a worker, since on this thread it would block the server. Errors are ignored, since
    // the next refresh that needs the compiler reports them.
    else if (options.openClient && !isWarm)
      current?.context.cache.warmUp(signal).then(
        () => (isWarm = true),
        () => {},
      );
  });
  return {
    url: server.url,
    async close() {
      await watcher.close();
      await server.close();
      await closeAll([current, sound]);
    },
  };
}

async function allParse(cache: Cache, files: string[]): Promise<boolean> {
  return files.length === 0 || cache.ask("requireValidSyntax", files).catch(() => false);
}

async function closeAll(sites: (Site | undefined)[]): Promise<void> {
  for (const site of sites) await site?.context.cache.close();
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
