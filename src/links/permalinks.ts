// Follows a permalink that somebody wrote by hand from its commit to the pin base.
import { SeqdocError, type SourceLocation } from "../base/error.js";
import type { Place } from "./hosts.js";
import type { Linker } from "./linker.js";
import { mapLines } from "./pins.js";

export type Followed = { problem: string } | { url: string };

/** The end of a range of lines on GitHub, GitLab or Bitbucket, with GitHub's columns. */
const RANGE_END = /(?<=#(?:L|lines-)\d+)(?:C\d+)?(?:(-L?|:)(\d+)(?:C\d+)?)?$/;

export function readPermalink({ host }: Linker, url: string): Place | undefined {
  return host?.parse(url.replace(RANGE_END, "").replace("?plain=1", ""));
}

/** Gives nothing for an address that is not a permalink into this repository. */
export function followPermalink(linker: Linker, url: string, where: SourceLocation): Followed | undefined {
  const { git, host } = linker;
  const [, separator, last] = RANGE_END.exec(url) ?? [];
  const query = /\?plain=1(?=#|$)/.exec(url)?.[0] ?? "";
  const place = host?.parse(url.replace(RANGE_END, "").replace(query, ""));
  if (!host || !place || place.ref === "HEAD") return undefined;
  const base = linker.pinBase();
  const commit = git.commit(place.ref);
  if (!base || (!commit && git.isShallow())) {
    throw new SeqdocError(
      "Following this permalink needs the history of the base branch. Fetch it (in GitHub Actions, `fetch-depth: 0`), or set `base`.",
      where,
    );
  }
  const then = commit && git.show(commit, place.path);
  if (!commit || then === undefined)
    return {
      problem: `points at ${commit ? `${place.path}, which is not in that commit` : "a commit that the repository does not have"}`,
    };
  // A link to a commit after the base is newer than anything that it could be compared with.
  if (git.mergeBase(commit, base) === base) return { url };
  const path = git.show(base, place.path) === undefined ? git.renamed(commit, base, place.path) : place.path;
  const now = git.show(base, path);
  if (now === undefined) return { problem: `points at ${place.path}, which is gone` };
  if (place.line === undefined) return { url: host.address({ ref: base, path }) + query };

  const lines = mapLines(then, now, { indentationCounts: true });
  const count = Math.max(1, Number(last ?? place.line) - place.line + 1);
  const start = lines.get(place.line);
  const isWhole =
    start &&
    count <= lines.size &&
    Array.from({ length: count }, (_, step) => lines.get(place.line! + step) === start + step).every(Boolean);
  if (!isWhole)
    return {
      problem: `points at ${last ? `lines ${place.line}-${last}` : `line ${place.line}`} of ${place.path}, which changed or went`,
    };
  return {
    url:
      host.address({ ref: base, path, line: start }).replace("#", `${query}#`) +
      (last ? `${separator}${start + count - 1}` : ""),
  };
}
