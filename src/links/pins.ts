// The commit that links are pinned on.
import picomatch from "picomatch";
import { shortName, type Git } from "../base/git.js";
import type { Repository } from "./hosts.js";

export interface PinBase {
  commit: string;
  /** What a link with no line names: `HEAD`, or a branch other than the default one. */
  branch: string;
}

/** Names that a default branch has, for a clone that was not told which it is. */
const USUAL = ["main", "master", "develop", "trunk", "dev"];

/** The merge base of `HEAD` and the nearest base branch: squashing and rebasing cannot remove it. */
export function findPinBase(git: Git, repository: Repository, base: string[] | undefined): PinBase | undefined {
  const remotes = remotesOf(git, repository);
  const refs = base
    ? base.flatMap((name) => refsNamed(git, remotes, name))
    : remotes.flatMap((name) => defaults(git, name));
  const found = refs.flatMap((ref) => {
    const tip = git.commit(ref);
    const commit = tip && git.mergeBase("HEAD", tip);
    return commit ? [{ commit, branch: base ? branchOf(git, ref, remotes) : "HEAD" }] : [];
  });
  if (found.length < 2) return found[0];
  const isTracked = ({ branch }: PinBase): number => Number(git.currentBranches().includes(branch));
  return found.toSorted(
    (a, b) => git.commitsSince(a.commit) - git.commitsSince(b.commit) || isTracked(b) - isTracked(a),
  )[0];
}

/** A fork's `origin` has another owner, and commits that the repository may never get. */
function remotesOf(git: Git, repository: Repository): string[] {
  const ending = `/${repository.path.split("/").slice(-2).join("/")}`.toLowerCase();
  const isOurs = (url: string): boolean =>
    url
      .toLowerCase()
      .replace(/[:\\]/g, "/")
      .replace(/(\/?\.git)?\/*$/, "")
      .endsWith(ending);
  return git.remotes().flatMap(({ name, url }) => (isOurs(url) ? [name] : []));
}

/** Where git keeps the branches of a remote, or with none the local ones. */
function prefixOf(remote: string | undefined): string {
  return remote === undefined ? "refs/heads/" : `refs/remotes/${remote}/`;
}

/** The refs that may be a remote's default branch, the likeliest first. */
function defaults(git: Git, remote: string | undefined): string[] {
  const prefix = prefixOf(remote);
  const branches = git.branches();
  const head = branches.get(`${prefix}HEAD`);
  const usual = USUAL.map((name) => prefix + name).filter((ref) => branches.has(ref));
  return head ? [head] : usual;
}

export function defaultBranch(git: Git, remote?: string): string | undefined {
  return defaults(git, remote)[0]?.slice(prefixOf(remote).length);
}

/** A pattern looks at the published branches first: a local one may be ahead of them. */
function refsNamed(git: Git, remotes: string[], name: string): string[] {
  if (git.commit(name)) return [git.fullName(name) || name];
  const refs = [...git.branches().keys()];
  const prefixes = [...remotes.map(prefixOf), "refs/remotes/", "refs/heads/"];
  return (
    prefixes
      .map((prefix) => refs.filter((ref) => picomatch.isMatch(ref, prefix + name)))
      .find((some) => some.length > 0) ?? []
  );
}

function branchOf(git: Git, ref: string, remotes: string[]): string {
  const branch = shortName(ref) ?? "HEAD";
  const known = remotes.flatMap((remote) => defaultBranch(git, remote) ?? []);
  return (known.length > 0 ? known : ["main", "master"]).includes(branch) ? "HEAD" : branch;
}

/** Whether `base` names a branch, with or without its remote. It needs no git. */
export function isBaseBranch(branch: string, base: string[] = []): boolean {
  const patterns = base.flatMap((name) => {
    const short = name.replace(/^refs\/(heads|remotes)\//, "");
    return [short, short.slice(short.indexOf("/") + 1)];
  });
  // `release/*` without its first part would be every branch.
  return patterns.some((pattern) => pattern && !/^\*+$/.test(pattern) && picomatch.isMatch(branch, pattern));
}
