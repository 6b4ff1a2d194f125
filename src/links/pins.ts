// The commit that links are pinned on, and where today's lines stood there.
import { diffArrays } from "diff";
import { splitLines } from "../base/files.js";
import type { Git } from "./git.js";
import type { Repository } from "./hosts.js";

/** The merge base of `HEAD` and the base branch: squashing and rebasing cannot remove it. */
export function findPinBase(git: Git, repository: Repository, base: string | undefined): string | undefined {
  // A fork's `origin` has another owner, and commits that the repository may never get.
  const ending = `/${repository.path.split("/").slice(-2).join("/")}`.toLowerCase();
  const isOurs = (url: string): boolean =>
    url
      .toLowerCase()
      .replace(/[:\\]/g, "/")
      .replace(/(\/?\.git)?\/*$/, "")
      .endsWith(ending);
  const branches = base
    ? [base]
    : git
        .remotes()
        .filter(({ url }) => isOurs(url))
        .flatMap(({ name }) => ["HEAD", "main", "master"].map((branch) => `refs/remotes/${name}/${branch}`));
  for (const branch of branches) {
    const tip = git.commit(branch);
    if (tip) return git.mergeBase("HEAD", tip);
  }
  return undefined;
}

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
