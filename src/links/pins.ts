// The commit that links are pinned on.
import picomatch from "picomatch";
import { shortName, type Git } from "../base/git.js";
import type { Repository } from "./hosts.js";

export interface PinBase {
  commit: string;
  /** The ref for a link with no line: `HEAD`, or a branch other than the default one. */
  branch: string;
}

/** The usual names of a default branch, for a clone that does not record its own. */
const USUAL = ["main", "master", "develop", "trunk", "dev"];

/**
 * The merge base of `HEAD` and the nearest base branch. It is chosen because squashing and rebasing cannot remove it.
 */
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

/** The remotes that point at the repository itself. A fork is left out, since its commits may never be merged. */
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

/** The prefix of a remote's branches, or of the local ones if no remote is given. */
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

/** The refs that a name or a pattern matches. A pattern prefers remote branches, since a local one may be ahead. */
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
  // Skip a bare wildcard, since `release/*` without its first part would match every branch.
  return patterns.some((pattern) => pattern && !/^\*+$/.test(pattern) && picomatch.isMatch(branch, pattern));
}
