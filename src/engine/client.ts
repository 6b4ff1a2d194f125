// One run's questions to the compiler, with what the compiler saw on disk to answer them.
import { once } from "../base/collections.js";
import type { Config } from "../config/load.js";
import { analyse } from "./analyse.js";
import type { Analysis } from "../flow/analysis.js";
import { diskFor, stampOf, type Disk } from "../project/disk.js";

export interface Answered {
  answer: unknown;
  /** What was looked at since the last answer. */
  seen: [string, string][];
}

export type AnalysisClient = (name: keyof Analysis, args: unknown[]) => Answered | Promise<Answered>;

/** A process that asks again, as `serve` and scripts do, keeps the loaded project while the disk agrees with it. */
let latest: { stamp: string; disk: Disk; analysis: Analysis } | undefined;

export function openClient(config: Config, mayReuse: boolean): AnalysisClient {
  let reported = 0;
  const load = once(() => {
    const stamp = stampOf(config);
    if (mayReuse && latest?.stamp === stamp && latest.disk.agreesWith([...latest.disk.seen])) return latest;
    latest = undefined;
    const disk = diskFor(config);
    return (latest = { stamp, disk, analysis: analyse(disk, config) });
  });
  return (name, args) => {
    const { analysis, disk } = load();
    const answer = (analysis[name] as (...given: unknown[]) => unknown)(...args);
    const seen = disk.seen.size > reported ? [...disk.seen].slice(reported) : [];
    reported = disk.seen.size;
    return { answer, seen };
  };
}
