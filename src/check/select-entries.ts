// Picks entries from the catalogue, for `seqdoc list` and for the regions that list them.
import fs from "node:fs";
import path from "node:path";
import type { Config } from "../config/config.js";
import type { Cache } from "../engine/cache.js";
import type { Catalogue, CatalogueEntry } from "../graph/catalogue.js";
import { matcherFor, type Matcher } from "../graph/questions.js";

export interface Question {
  with: string[];
  without: string[];
}

export interface Selection<Entry> {
  entries: Entry[];
  /** Those with unknown calls that could hide a match. */
  uncertain: Entry[];
  /** The entries that are left out because they pass a guard of `without`, though only under a condition. */
  conditional: Entry[];
  /** The words of the question that name code which no entry reaches. */
  unreached: string[];
}

/** Words of a question that name nothing. */
export interface Unmatched {
  option: keyof Question;
  words: string;
}

export async function selectEntries<Entry extends CatalogueEntry>(
  config: Config,
  cache: Cache,
  catalogue: Catalogue,
  among: Entry[],
  question: Question,
): Promise<Selection<Entry> | Unmatched> {
  const matchers: Record<keyof Question, Matcher[]> = { with: [], without: [] };
  const unreached: string[] = [];
  for (const option of ["with", "without"] as const) {
    for (const words of question[option]) {
      const matcher = matcherFor(catalogue, words);
      // It is not an error to name code that no entry reaches. It just matches nothing.
      if (!matcher && !(await isInCode(config, cache, words))) return { option, words };
      if (!matcher) unreached.push(words);
      matchers[option].push(matcher ?? (() => false));
    }
  }
  const { with: musts, without: mustNots } = matchers;
  const hasAll = (entry: CatalogueEntry): boolean => musts.every((matcher) => matcher(entry));
  const hasNone = (entry: CatalogueEntry): boolean => !mustNots.some((matcher) => matcher(entry));
  // An unknown call may do what an entry is not seen to do, and a package with no model may guard it.
  const isUncertain = (entry: CatalogueEntry): boolean => {
    if (entry.footprint.unknown.length > 0) return mustNots.length > 0 || !hasAll(entry);
    if (entry.note !== undefined && mustNots.length > 0) return true;
    return [...musts, ...mustNots].some((matcher) => !matcher(entry) && matcher.mayMiss?.(entry));
  };
  return {
    unreached,
    entries: among.filter((entry) => hasAll(entry) && hasNone(entry)),
    uncertain: among.filter((entry) => hasNone(entry) && isUncertain(entry)),
    conditional: among.filter(
      (entry) => hasAll(entry) && !hasNone(entry) && mustNots.every((matcher) => matcher(entry) !== true),
    ),
  };
}

async function isInCode({ root }: Config, cache: Cache, words: string): Promise<boolean> {
  const [, file] = /^(.+\.[cm]?[jt]sx?):\d+$/.exec(words) ?? [];
  if (file) return fs.existsSync(path.resolve(root, file));
  return words.trim() !== "" && (await cache.ask("find", words, "entry")).matches.length > 0;
}
