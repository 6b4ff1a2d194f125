import type { ContainerReport } from "./pod.js";

const SECOND = 1000;
const UNITS = [
  { suffix: "d", length: 24 * 60 * 60 * SECOND },
  { suffix: "h", length: 60 * 60 * SECOND },
  { suffix: "m", length: 60 * SECOND },
];

/** @seq participant restart tallies */
export class RestartTally {
  private count = 0;
  private latest: number | undefined;

  add({ restartCount = 0, lastFinishedAt }: ContainerReport): void {
    this.count += restartCount;
    if (lastFinishedAt !== undefined) this.latest = Math.max(lastFinishedAt, this.latest ?? lastFinishedAt);
  }

  /**
   * @seq label format the count and age
   * @seq reply RESTARTS
   */
  format(now: number): string {
    if (this.count === 0 || this.latest === undefined) return String(this.count);
    return `${this.count} (${formatAge(now - this.latest)} ago)`;
  }
}

function formatAge(age: number): string {
  const { suffix, length } = UNITS.find((unit) => age >= unit.length) ?? { suffix: "s", length: SECOND };
  // A node's clock may run ahead of the reader's.
  return `${Math.max(0, Math.floor(age / length))}${suffix}`;
}
