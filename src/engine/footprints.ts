// The questions that the call graph answers. All of them share one graph for one state of the disk.
import { SeqdocError } from "../base/error.js";
import { labelTest } from "../catalogue/patterns.js";
import { codeFor, sharedCodeFor } from "../dispatch/symbols/entries.js";
import { suggestEntries } from "../dispatch/symbols/suggestions.js";
import type { Code, Entry } from "../flow/code.js";
import type { Suggestion } from "../flow/suggestion.js";
import { accountOf, type Account, type AccountView, type Outline } from "../graph/account.js";
import { catalogueOf, type Catalogue, type Followed } from "../graph/catalogue.js";
import { CallGraph } from "../graph/graph.js";
import { profileOf, type Profile } from "../graph/profile.js";
import type { Project } from "../project/project.js";

function shared(project: Project): { graph: CallGraph; code: Code } {
  return project.memo("callGraph", "", () => ({ graph: new CallGraph(), code: sharedCodeFor(project) }));
}

export function account(project: Project, symbol: string, view: AccountView, outline: Outline[]): Account {
  // `given` values change what each function does, so such a view needs its own graph.
  const hasValues = Object.keys(view.given ?? {}).length > 0;
  const { graph, code } = hasValues ? { graph: new CallGraph(), code: codeFor(project, view.given) } : shared(project);
  return accountOf(graph, code, entryNamed(code, symbol), view, outline);
}

export function catalogue(project: Project, followed: Followed, onProgress?: (doing: string) => void): Catalogue {
  onProgress?.("finding the entries");
  const { graph, code } = shared(project);
  return catalogueOf(
    graph,
    startedEntries(project),
    ({ symbol }) => code.entry(symbol),
    labelTest(followed),
    onProgress,
  );
}

/** The entries with a known trigger, such as routes and jobs, as opposed to plain functions. */
export function startedEntries(project: Project): Suggestion[] {
  return suggestEntries(project).filter(({ kind }) => kind !== "function");
}

export function profile(project: Project, entry: Suggestion): Profile {
  const { graph, code } = shared(project);
  return profileOf(graph, entry, entryNamed(code, entry.symbol));
}

export class SymbolProblem extends SeqdocError {}

function entryNamed(code: Code, symbol: string): Entry {
  const entry = code.entry(symbol);
  if ("problem" in entry) throw new SymbolProblem(entry.problem);
  return entry;
}
