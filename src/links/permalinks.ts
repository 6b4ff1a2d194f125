// Checks and updates hand-written links into the repository.
import fs from "node:fs";
import path from "node:path";
import { SeqdocError, type SourceLocation } from "../base/error.js";
import { splitLines } from "../base/files.js";
import { decodePath, type Place } from "./hosts.js";
import { mapLines, mapRange } from "./lines.js";
import type { Linker } from "./linker.js";
import { isBaseBranch } from "./pins.js";

interface Permalink extends Place {
  isOnBranch: boolean;
  last?: number;
  /** The text between the two ends of a range. */
  separator?: string;
  query: string;
}

/** The end of a range of lines on GitHub, GitLab or Bitbucket, with GitHub's columns. */
const RANGE_END = /(?<=#(?:L|lines-)\d+)(?:C\d+)?(?:(-L?|:)(\d+)(?:C\d+)?)?$/;

/** Reads a link to a file of this repository, at a commit or on a base branch. */
export function readPermalink({ host, config: { base } }: Linker, url: string): Permalink | undefined {
  const [, separator, last] = RANGE_END.exec(url) ?? [];
  const query = /\?(plain=1|raw=true|ref_type=\w+)(?=#|$)/.exec(url)?.[0] ?? "";
  const isBranch = (ref: string): boolean => /^(HEAD|main|master)$/.test(ref) || isBaseBranch(ref, base);
  const bare = url.replace(RANGE_END, "").replace(query, "");
  const place = host?.parse(bare, isBranch) ?? host?.parse(bare.replace(/#.*/, ""), isBranch);
  return (
    place && { ...place, isOnBranch: isBranch(place.ref), last: last ? Number(last) : undefined, separator, query }
  );
}

/**
 * What is wrong with a permalink, as the rest of a sentence. It is checked against the working tree, so that the change
 * which breaks it fails.
 */
export function problemWith(linker: Linker, link: Permalink, where: SourceLocation): string | undefined {
  const { git, checkout } = linker;
  if (link.isOnBranch) {
    if (!checkout.has(link.path)) return `points at ${link.path}, which is gone`;
    const count = splitLines(checkout.read(link.path)?.trimEnd() ?? "").length;
    return (link.line ?? 0) > count ? `points at line ${link.line} of ${link.path}, which ends before it` : undefined;
  }
  const commit = git.commit(link.ref);
  if (!commit && git.isShallow()) {
    const lack = git.problem() ?? "Fetch it (in GitHub Actions, `fetch-depth: 0`).";
    throw new SeqdocError(`Following this permalink needs the history of the repository. ${lack}`, where);
  }
  if (!commit) return "points at a commit that the repository does not have";
  if (isTag(link, commit)) return undefined;
  if (!git.has(commit, link.path)) return `points at ${link.path}, which is not in that commit`;
  // Skip a link to a commit that is newer than this checkout, since there is nothing to compare.
  const head = git.commit("HEAD");
  if (head && head !== commit && git.mergeBase(commit, head) === head) return undefined;
  const file = checkout.has(link.path) ? link.path : git.changes(commit).renamed.get(link.path);
  if (file === undefined) return `points at ${link.path}, which is gone`;
  if (link.line === undefined || follow(link, git.show(commit, link.path), checkout.read(file))) return undefined;
  return `points at ${link.last ? `lines ${link.line}-${link.last}` : `line ${link.line}`} of ${link.path}, which changed or went`;
}

/** A permalink's address at the pin base, if its lines are unchanged there. Links to tags and whole files are kept. */
export function repinned(linker: Linker, link: Permalink): string | undefined {
  const { git, host } = linker;
  const base = linker.pinBase();
  const commit = base && !link.isOnBranch && link.line !== undefined ? git.commit(link.ref) : undefined;
  if (!base || !commit || isTag(link, commit) || git.mergeBase(commit, base) === base) return undefined;
  const file = git.has(base, link.path) ? link.path : git.changes(commit, base).renamed.get(link.path);
  const line = file && follow(link, git.show(commit, link.path), git.show(base, file));
  if (!line) return undefined;
  const end = link.last ? `${link.separator}${line + link.last - link.line!}` : "";
  return host!.address({ ref: base, path: file, line }).replace("#", `${link.query}#`) + end;
}

/** Whether a ref is a tag that looks like a hash, such as `20240101`. */
function isTag({ ref }: Permalink, commit: string): boolean {
  return !commit.startsWith(ref.toLowerCase());
}

function follow({ line, last }: Permalink, then = "", now = ""): number | undefined {
  return mapRange(mapLines(then, now, { indentationCounts: true }), line!, last);
}

/** The file that a relative link names, if it is gone. An address with no extension may be a route of a site. */
export function missingFile(linker: Linker, page: string, url: string): string | undefined {
  const file = path.posix.join(path.posix.dirname(page), decodePath(url.replace(/[?#].*/s, "")));
  const isFile = /\.[a-z]\w*$/i.test(file) && !/\.html?$/i.test(file);
  const exists = ["", ".md", ".mdx"].some((ending) => fs.existsSync(path.join(linker.config.root, file + ending)));
  return isFile && !exists && !linker.isIgnored(file) ? file : undefined;
}
