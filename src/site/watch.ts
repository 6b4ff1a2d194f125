// Runs a job now, and again after each change to the project.
import path from "node:path";
import { watch, type FSWatcher } from "chokidar";
import { isInside, relativePath } from "../base/files.js";
import type { Config } from "../config/config.js";
import { IMAGE_NAME } from "./project-files.js";

const INPUT_NAME = /\.([cm]?[jt]sx?|json|ya?ml|mdx?|markdown|eta|css|gitignore)$/i;

/** An editor's save is often several events. */
const SETTLE_MS = 15;

export interface Watching {
  alsoWatch(files: string[]): void;
  /** The files that have been saved since the last run began, from the root. */
  edited: string[];
  /** Aborts when this run's result is about to be replaced or dropped. */
  signal: AbortSignal;
}

type Job = (watching: Watching) => Promise<void>;

/** Resolves after the first run. Runs never overlap, and `job` must not fail. */
export async function watchProject({ root, site }: Config, job: Job): Promise<{ close(): Promise<void> }> {
  let runs = Promise.resolve();
  let isQueued = false;
  let isClosed = false;
  const edited = new Set<string>();
  let latest = new AbortController();

  function schedule(): void {
    if (isQueued) return;
    isQueued = true;
    latest.abort();
    runs = runs.then(async () => {
      await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
      isQueued = false;
      latest = new AbortController();
      const files = [...edited];
      edited.clear();
      if (!isClosed) await job({ alsoWatch, edited: files, signal: latest.signal });
    });
  }

  function listen(watcher: FSWatcher): FSWatcher {
    const notice = (file: string): void => {
      if (!isInput(file)) return;
      edited.add(relativePath(root, file));
      schedule();
    };
    // Chokidar drops a change that closely follows another, so listen to its raw events too. Errors are ignored, so
    // that one file that cannot be watched does not stop the server.
    return watcher
      .on("all", (_event, file) => notice(file))
      .on("raw", (_event, name, details) => {
        const { watchedPath = name } = details as { watchedPath?: string };
        if (name) notice(watchedPath.endsWith(name) ? watchedPath : path.resolve(watchedPath, name));
      })
      .on("error", () => {});
  }

  const isSkipped = (file: string): boolean =>
    /(^|\/)(node_modules|\.git)(\/|$)/.test(relativePath(root, file)) ||
    (site !== false && isInside(path.resolve(root, site), file));
  const inside = listen(
    watch(root, {
      ignoreInitial: true,
      followSymlinks: false,
      ignored: (file, stats) => isSkipped(file) || (stats?.isFile() === true && !isInput(file)),
    }),
  );
  // This watcher's initial events trigger one more run, which picks up an edit made before a file was watched.
  const outside = listen(watch([]));
  const known = new Set<string>();

  /**
   * Watches sources outside the project or in an installed package. Typings are skipped, since they are many and seldom
   * edited.
   */
  function alsoWatch(files: string[]): void {
    const added = files.filter(
      (file) => !known.has(file) && !/\.(d\.[cm]?ts|json)$/.test(file) && (!isInside(root, file) || isSkipped(file)),
    );
    for (const file of added) known.add(file);
    if (added.length > 0) outside.add(added);
  }

  await new Promise<void>((resolve) => inside.once("ready", resolve));
  schedule();
  await runs;
  return {
    async close() {
      isClosed = true;
      latest.abort();
      await runs;
      await Promise.all([inside.close(), outside.close()]);
    },
  };
}

function isInput(file: string): boolean {
  return INPUT_NAME.test(file) || IMAGE_NAME.test(file);
}
