import type { SourceLocation } from "../base/error.js";
import { patternTest } from "../catalogue/patterns.js";
import { selectEntries, type Question } from "../check/select-entries.js";
import type { Suggestion } from "../flow/suggestion.js";
import type { CatalogueEntry } from "../graph/catalogue.js";
import type { Footprint } from "../graph/model.js";
import { matchesNothing } from "../graph/questions.js";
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
  /** Who starts it, according to its model. It is set only with `footprint`. */
  actor?: string;
  /** The index of each effect that reaches an entry, and that entry's symbol. It is set only with `footprint`. */
  hops?: { effect: number; receiver: string }[];
}

export interface ListResult {
  flows: { id: string; title: string; symbol: string; site: SourceLocation }[];
  /** Sorted by kind, and within each kind the one that does most comes first. */
  entries: ListedEntry[];
  /** For `with` or `without`, the symbols of the entries whose unknown calls could hide a match. */
  uncertain?: string[];
  /** For `without`, the symbols of the entries that are left out because they pass that guard under a condition. */
  conditional?: string[];
  warnings: string[];
}

/** The annotated flows and the functions that would make good entries, or else the entries with their footprints. */
export function list(options: ListOptions = {}): Promise<ListResult> {
  const isMatch = patternTest(options.pattern || "*");
  const matches = (...names: string[]): boolean => names.some(isMatch);
  const isWanted = ({ symbol, label = "", site }: Suggestion): boolean => matches(symbol, label, site.file);
  const [wanted, unwanted] = [[options.with ?? []].flat(), [options.without ?? []].flat()];
  return inProject(options, async (context) => {
    const { cache } = context;
    if (options.footprint || wanted.length + unwanted.length > 0)
      return { flows: [], ...(await answer(context, isWanted, { with: wanted, without: unwanted })) };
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
  { config, cache }: Context,
  isWanted: (entry: Suggestion) => boolean,
  question: Question,
): Promise<Omit<ListResult, "flows">> {
  const catalogue = await cache.ask("catalogue");
  const selection = await selectEntries(config, cache, catalogue, catalogue.entries.filter(isWanted), question);
  if ("words" in selection) {
    // Save the catalogue, so that the next attempt is fast.
    await cache.save();
    throw matchesNothing(catalogue, `--${selection.option}`, selection.words);
  }
  const entries = selection.entries.map(({ functions: _functions, guardFunctions: _guards, hops, ...entry }) => ({
    ...entry,
    hops: hops.map(({ effect, receiver }) => ({ effect, receiver: catalogue.entries[receiver]!.symbol })),
  }));
  const warnings = [
    ...(await cache.warnings()),
    ...selection.unreached.map((words) => `No entry reaches \`${words}\`.`),
  ];
  if (question.with.length + question.without.length === 0) return { entries, warnings };
  const symbols = (some: CatalogueEntry[]): string[] => some.map(({ symbol }) => symbol);
  return {
    entries,
    warnings,
    uncertain: symbols(selection.uncertain),
    ...(question.without.length > 0 && { conditional: symbols(selection.conditional) }),
  };
}
