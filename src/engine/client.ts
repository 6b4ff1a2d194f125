// The side of the engine that has the compiler.
import type { Config } from "../config/config.js";
import type { Analysis } from "../flow/analysis.js";
import { diskFor } from "../project/disk.js";
import { Project } from "../project/project.js";
import { changedFiles, filesRead, refresh, type Reads, type Snapshot } from "../project/snapshot.js";
import { Sources } from "../project/sources.js";
import { analyse } from "./analyse.js";
import { stampOf } from "./stamp.js";

/** One run's questions, all about one state of the disk. */
export interface Session {
  ask(name: keyof Analysis, args: unknown[]): { answer: unknown; reads: Reads };
  /** What the answers so far rest on, and those that `earlier` was taken for. */
  snapshot(earlier?: Snapshot): Snapshot;
  /** The files read so far, and what is missing. */
  status(): { files: string[]; warning: string | undefined };
  close(): void;
}

export type AnalysisClient = {
  [Name in keyof Session]: (
    ...args: Parameters<Session[Name]>
  ) => ReturnType<Session[Name]> | Promise<ReturnType<Session[Name]>>;
};

/** A process that asks again, as `serve` and scripts do, keeps the loaded project while the disk agrees with it. */
let latest: { stamp: string; sources: Sources } | undefined;

export function openClient(config: Config, mayReuse: boolean): Session {
  const stamp = config.root + stampOf(config);
  if (!mayReuse || latest?.stamp !== stamp || !isCurrent(latest.sources)) {
    latest = undefined;
    latest = { stamp, sources: new Sources(config) };
  }
  const { sources } = latest;
  return {
    ask(name, args) {
      const project = new Project(sources);
      const answer = (analyse(project)[name] as (...given: unknown[]) => unknown)(...args);
      return { answer, reads: project.reads() };
    },
    snapshot(earlier) {
      if (earlier) sources.revisit(earlier);
      return sources.snapshot();
    },
    status: () => ({
      files: filesRead([...sources.disk.sources.keys()], sources.disk.probes),
      warning: sources.layout.warning,
    }),
    close() {},
  };
}

function isCurrent(sources: Sources): boolean {
  const before = sources.snapshot();
  const now = refresh(before, diskFor(sources.config));
  return now !== undefined && changedFiles(before, now).length === 0;
}
