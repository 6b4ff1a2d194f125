// Maps the lines of one version of a file to another.
import { diffArrays } from "diff/lib/diff/array.js";
import { splitLines } from "../base/files.js";

/** Two files that differ by more lines than this are taken to share none, since comparing them is quadratic. */
const MOST_EDITS = 5000;

/** For each line of `from` that `to` also has, its number there. Line endings never count. */
export function mapLines(from: string, to: string, { indentationCounts = false } = {}): Map<number, number> {
  const lines = (text: string): string[] =>
    splitLines(text).map((line) => (indentationCounts ? line.trimEnd() : line.trim()));
  const mapped = new Map<number, number>();
  let [fromLine, toLine] = [1, 1];
  for (const { count, added, removed } of diffArrays(lines(from), lines(to), { maxEditLength: MOST_EDITS }) ?? []) {
    if (!added && !removed) for (let step = 0; step < count; step++) mapped.set(fromLine + step, toLine + step);
    if (!added) fromLine += count;
    if (!removed) toLine += count;
  }
  return mapped;
}

/** Where a range of lines starts in the other version, if it is there unchanged. */
export function mapRange(lines: Map<number, number>, first: number, last = first): number | undefined {
  const start = lines.get(first);
  if (start === undefined) return undefined;
  for (let line = first + 1; line <= last; line++) if (lines.get(line) !== start + line - first) return undefined;
  return start;
}

/** Whether two texts share more than half of their non-blank lines, which is like git's test for a rename. */
export function isMostlySame(a: string, b: string): boolean {
  const [one, other] = [a, b].map(
    (text) =>
      new Set(
        splitLines(text)
          .map((line) => line.trim())
          .filter(Boolean),
      ),
  );
  return [...one!].filter((line) => other!.has(line)).length * 2 > Math.max(one!.size, other!.size);
}
