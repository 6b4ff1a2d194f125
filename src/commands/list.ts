import fs from "node:fs";
import path from "node:path";
import picomatch from "picomatch";
import type { SourceLocation } from "../base/error.js";
import type { Suggestion } from "../flow/suggestion.js";
import type { Catalogue, CatalogueEntry } from "../graph/catalogue.js";
import type { Footprint } from "../graph/model.js";
import { matcherFor, matchesNothing, type Matcher } from "../graph/questions.js";
import { inProject, type Context, type ProjectOptions } from "./context.js";

export interface ListOptions extends ProjectOptions {
  /** Part of a symbol, a route or a path, in any case, or a glob for one. */
  pattern?: string;
  /** Whether to list only the routes, jobs, listeners and commands, each with its footprint. */
  footprint?: boolean;
  /** What an entry must do or reach: `write pages`, a system, a guard, a function or `src/mail.ts:42`. */
  with?: string | string[];
  /** What an entry must not do or reach. For a guard, that it cannot stop the entry. */
  without?: string | string[];
}

export interface ListedEntry extends Suggestion {
  footprint?: Footprint;
}

export interface ListResult {
  flows: { id: string; title: string; symbol: string; site: SourceLocation }[];
  /** By kind, and within each the one that does most first. */
  entries: ListedEntry[];
  /** With a question, the symbols of the entries that have unknown calls which could hide a match. */
  uncertain?: string[];
  /** With `without`, the symbols of the entries that are not listed since they pass that guard under a condition. */
  conditional?: string[];
  warnings: string[];
}

/** The annotated flows and the functions that would make good entries, or else the entries with their footprints. */
export function list(options: ListOptions = {}): Promise<ListResult> {
  const pattern = options.pattern || "*";
  const isMatch = picomatch(pattern, { nocase: true, dot: true, bash: true });
  const matches = (...names: string[]): boolean =>
    names.some((name) => name.toLowerCase().includes(pattern.toLowerCase()) || isMatch(name));
  const isWanted = ({ symbol, label = "", site }: Suggestion): boolean => matches(symbol, label, site.file);
  const [wanted, unwanted] = [[options.with ?? []].flat(), [options.without ?? []].flat()];
  return inProject(options, async (context) => {
    const { cache } = context;
    if (options.footprint || wanted.length + unwanted.length > 0)
      return { flows: [], ...(await answer(context, isWanted, wanted, unwanted)), warnings: await cache.warnings() };
    return {
      flows: (await cache.ask("annotations")).flows
        .filter(({ id, symbol, site }) => matches(id, symbol, site.file))
        .map(({ id, title, symbol, site }) => ({ id, title, symbol, site })),
      entries: (await cache.ask("suggestions")).filter(isWanted),
      warnings: await cache.warnings(),
    };
  });
}

async function answer(
  context: Context,
  isWanted: (entry: Suggestion) => boolean,
  wanted: string[],
  unwanted: string[],
): Promise<Pick<ListResult, "entries" | "uncertain" | "conditional">> {
  const catalogue = await context.cache.ask("catalogue");
  const [musts, mustNots]: [Matcher[], Matcher[]] = [[], []];
  for (const words of wanted) musts.push(await matcherOrError(context, catalogue, "--with", words));
  for (const words of unwanted) mustNots.push(await matcherOrError(context, catalogue, "--without", words));
  const all = catalogue.entries.filter(isWanted);
  const hasAll = (entry: CatalogueEntry): boolean => musts.every((matcher) => matcher(entry));
  const hasNone = (entry: CatalogueEntry): boolean => !mustNots.some((matcher) => matcher(entry));
  const entries = all
    .filter((entry) => hasAll(entry) && hasNone(entry))
    .map(({ functions: _functions, guardFunctions: _guardFunctions, ...entry }) => entry);
  if (musts.length + mustNots.length === 0) return { entries };
  // An unknown call may do what an entry is not seen to do.
  const uncertain = all.filter(
    (entry) => entry.footprint.unknown.length > 0 && hasNone(entry) && (mustNots.length > 0 || !hasAll(entry)),
  );
  const conditional = all.filter(
    (entry) => hasAll(entry) && !hasNone(entry) && mustNots.every((matcher) => matcher(entry) !== true),
  );
  const symbols = (some: CatalogueEntry[]): string[] => some.map(({ symbol }) => symbol);
  return { entries, uncertain: symbols(uncertain), ...(mustNots.length > 0 && { conditional: symbols(conditional) }) };
}

/** Code that no entry reaches is an empty answer. Words that name nothing at all are an error. */
async function matcherOrError(
  { config, cache }: Context,
  catalogue: Catalogue,
  flag: string,
  words: string,
): Promise<Matcher> {
  const matcher = matcherFor(catalogue, words);
  if (matcher) return matcher;
  const [, file] = /^(.+\.[cm]?[jt]sx?):\d+$/.exec(words) ?? [];
  const isInCode = file
    ? fs.existsSync(path.resolve(config.root, file))
    : words.trim() !== "" && (await cache.ask("find", words, "entry")).matches.length > 0;
  if (isInCode) return () => false;
  // The catalogue is worth keeping for the next try.
  await cache.save();
  throw matchesNothing(catalogue, flag, words);
}
