// Answers the cache's questions. This is the part of the engine that loads the compiler.
import { once } from "../base/collections.js";
import type { Config } from "../config/config.js";
import type { Analysis } from "../flow/analysis.js";
import { diskFor } from "../project/disk.js";
import { Project } from "../project/project.js";
import { changedFiles, filesRead, refresh, type Reads, type Snapshot } from "../project/snapshot.js";
import { Sources } from "../project/sources.js";
import { divide } from "../project/usage.js";
import { analyse } from "./analyse.js";
import { stampOf } from "./stamp.js";

export interface Answered {
  answer: unknown;
  reads: Reads;
  /** Set for an answer from a shared call graph. Its `reads` then cover all earlier answers with the same number. */
  graph?: number;
}

type OnProgress = (doing: string) => void;

/** One run's questions, all about one state of the disk. */
export interface Session {
  /** @param signal Aborts the question. Once the question has begun, this works only on a worker thread. */
  ask(
    name: keyof Analysis,
    args: unknown[],
    signal?: Pick<AbortSignal, "throwIfAborted">,
    onProgress?: OnProgress,
  ): Answered;
  /** The dependencies of the answers so far, and of the answers that `earlier` was taken for. */
  snapshot(earlier?: Snapshot): Snapshot;
  /** Splits each text into parts, where it can be split. This is the only method that does not read the disk. */
  divide(texts: [file: string, text: string][]): Snapshot["parts"];
  /** The files read so far, and what is missing. */
  status(): { files: string[]; warning: string | undefined };
  close(): void;
}

type MaybeLater<Result> = Result | Promise<Result>;

export type AnalysisClient = {
  [Name in Exclude<keyof Session, "ask">]: (
    ...args: Parameters<Session[Name]>
  ) => MaybeLater<ReturnType<Session[Name]>>;
} & {
  ask(
    name: keyof Analysis,
    args: unknown[],
    signal?: AbortSignal,
    onProgress?: OnProgress,
  ): MaybeLater<ReturnType<Session["ask"]>>;
};

/** The project that was loaded last. `serve` and scripts that ask again reuse it while the disk still matches it. */
let latest: { stamp: string; sources: Sources } | undefined;

/** The diagrams' footprints share one call graph, so each answer depends on all that the graph has read so far. */
const withGraph = new WeakMap<Sources, { project: Project; graph: number }>();
let graphs = 0;

export function openClient(config: Config, isCached: boolean): Session {
  const sources = once(() => {
    const stamp = config.root + stampOf(config);
    const earlier = isCached && latest?.stamp === stamp && latest.sources.usage ? latest.sources : undefined;
    latest = undefined;
    latest = { stamp, sources: (earlier && refreshed(earlier)) ?? new Sources(config, isCached) };
    return latest.sources;
  });
  return {
    ask(name, args, signal, onProgress) {
      const answerIn = (project: Project): Answered => {
        project.checkpoint = signal && (() => signal.throwIfAborted());
        return project.answer(() => (analyse(project, onProgress)[name] as (...given: unknown[]) => unknown)(...args));
      };
      if (name !== "account") return answerIn(new Project(sources()));
      const shared = withGraph.get(sources()) ?? { project: new Project(sources()), graph: ++graphs };
      // Remove the graph until the question succeeds, since a failure may leave it half built.
      withGraph.delete(sources());
      const answered = answerIn(shared.project);
      withGraph.set(sources(), shared);
      return { ...answered, graph: shared.graph };
    },
    snapshot(earlier) {
      if (earlier) sources().revisit(earlier);
      return sources().snapshot();
    },
    divide: (texts) =>
      Object.fromEntries(texts.map(([file, text]) => [file, divide(file, text)]).filter(([, parts]) => parts)),
    status() {
      const { disk, layout } = sources();
      return { files: filesRead([...disk.sources.keys()], disk.probes), warning: layout.warning };
    },
    close() {},
  };
}

/** Updates the sources from the disk, or returns undefined if their layout may have changed. */
function refreshed(sources: Sources): Sources | undefined {
  const before = sources.snapshot();
  const disk = diskFor(sources.config);
  const now = refresh(before, disk);
  if (!now) return undefined;
  return changedFiles(before, now).length === 0 ? sources : new Sources(sources.config, true, { sources, now: disk });
}
