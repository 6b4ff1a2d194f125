// The footprints of all entries, with as much of the call graph as questions about them need. It is plain data.
import { groupBy, remember } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import type { Suggestion } from "../flow/suggestion.js";
import type { Entry } from "../flow/code.js";
import { deniesByItself } from "./entry-tests.js";
import { footprintOf, type Surveyed } from "./footprint.js";
import type { CallGraph } from "./graph.js";
import type { Footprint } from "./model.js";
import { effectOf, type Edge, type Node } from "./nodes.js";
import { hopsOf, type Hop } from "./receivers.js";

/** Patterns for the labels of the entries to analyse. With none, all are analysed. */
export type Followed = string[] | undefined;

const UNMOUNTED = "where its router is added is not known, so guards of the application may be missing";
const OWN_TEST = "a test in its own code may refuse the request";

export interface Catalogue {
  /** Whether every entry was followed. One that was not has an empty footprint. */
  isWhole: boolean;
  entries: CatalogueEntry[];
  functions: CalledFunction[];
  /** The other names of tables, by the subject that effects have. */
  tables: Record<string, string[]>;
}

export interface CatalogueEntry extends Suggestion {
  /** Who starts it, as a model says. */
  actor?: string;
  footprint: Footprint;
  /** Where its effects reach other entries. */
  hops: Hop[];
  /** The functions that it reaches, as indexes. */
  functions: number[];
  /** For each guard of the footprint, the functions that it may be. */
  guardFunctions: number[][];
}

/** A function, in all the contexts that give it the same calls. */
export interface CalledFunction {
  /** Its names: `Class.method`, and the name at the call site. */
  names: string[];
  /** Whether a library runs it around an entry. */
  isAround: boolean;
  /** Absent for a package's function. */
  span?: SourceLocation & { lastLine: number };
  /** The lines on which it makes a call. */
  lines: number[];
}

export function catalogueOf(
  graph: CallGraph,
  suggestions: Suggestion[],
  entryOf: (suggestion: Suggestion) => Entry | { problem: string },
  isFollowed: (suggestion: Suggestion) => boolean,
  onProgress?: (doing: string) => void,
): Catalogue {
  const count = suggestions.filter(isFollowed).length;
  const catalogue: Catalogue = { isWhole: count === suggestions.length, entries: [], functions: [], tables: {} };
  const indexes = new Map<string, number>();
  const tables = new Map<string, Set<string>>();
  const seen = new Map<Edge, number>();

  function add(described: CalledFunction): number {
    return remember(indexes, JSON.stringify(described), () => catalogue.functions.push(described) - 1);
  }

  function indexOf(edge: Edge, callee: Node | undefined): number {
    const { call, target } = edge;
    const names = [
      target.callee,
      call.name,
      ...(call.aliases?.() ?? []),
      ...target.owners.map((owner) => `${owner}.${target.name}`),
    ];
    const subject = effectOf(edge)?.subject;
    for (const name of (subject && target.subjectNames?.()) || [])
      remember(tables, subject!, () => new Set()).add(name);
    return add({ names: [...new Set(names)], isAround: call.via === "around", ...bodyOf(callee) });
  }

  const surveys = new Map<Entry, Surveyed>();
  const entries: (Entry | undefined)[] = [];
  for (const suggestion of suggestions) {
    const entry = entryOf(suggestion);
    entries.push("problem" in entry ? undefined : entry);
    if ("problem" in entry || !isFollowed(suggestion)) {
      // An entry that cannot be resolved is marked unknown, so that the others are still listed.
      const unknown =
        "problem" in entry ? [{ label: suggestion.symbol, site: suggestion.site, why: entry.problem }] : [];
      const footprint = { guards: [], effects: [], unknown };
      catalogue.entries.push({ ...suggestion, footprint, hops: [], functions: [], guardFunctions: [] });
      continue;
    }
    onProgress?.(`following entry ${surveys.size + 1} of ${count}: ${suggestion.label ?? suggestion.symbol}`);
    const surveyed = remember(surveys, entry, () => footprintOf(graph, entry));
    const { reach, footprint, guards } = surveyed;
    const reached = reach.visits
      .filter(({ edge }) => edge.target.routine ?? !edge.target.isNoise)
      .map(({ edge, callee }) => ({ edge, index: remember(seen, edge, () => indexOf(edge, callee)) }));
    const own = add({ names: [entry.target.callee], isAround: false, ...bodyOf(reach.root) });
    const marks = [...entry.wrappers().map(({ name }) => name), ...entry.decorators()];
    const marking = marks.map((name) => add({ names: [name], isAround: false, lines: [] }));
    const asGuards = groupBy(reached, ({ edge }) => guards.get(edge.target));
    catalogue.entries.push({
      ...(entry.isUnmounted && footprint.guards.every(({ conditional }) => conditional) && { note: UNMOUNTED }),
      ...(deniesByItself(surveyed, entry) && { note: OWN_TEST }),
      ...suggestion,
      ...(entry.actor && { actor: entry.actor }),
      footprint,
      hops: [],
      functions: [...new Set([own, ...marking, ...reached.map(({ index }) => index)])],
      guardFunctions: footprint.guards.map((guard) => [...new Set(asGuards.get(guard)?.map(({ index }) => index))]),
    });
  }
  for (const [entry, surveyed] of surveys) catalogue.entries[entries.indexOf(entry)]!.hops = hopsOf(surveyed, entries);
  catalogue.tables = Object.fromEntries([...tables].map(([subject, names]) => [subject, [...names]]));
  return catalogue;
}

function bodyOf(node: Node | undefined): Pick<CalledFunction, "span" | "lines"> {
  const span = node?.routine.span();
  const sites = node?.edges.map(({ call }) => call.site).filter(({ file }) => file === span?.file) ?? [];
  return { span, lines: [...new Set(sites.map(({ line }) => line))] };
}
