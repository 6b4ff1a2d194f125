// The index that tells which flows pass through a function.
import { compareText, remember } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import type { Annotations } from "../flow/analysis.js";
import { ANONYMOUS } from "../flow/model.js";
import type { Step } from "./figure.js";
import { flowsOf, type PageFlow, type SitePage } from "./model.js";
import { symbolNamer } from "./names.js";

export interface IndexedFunction {
  id: string;
  name: string;
  /** Absent for a function of a package. */
  declaration?: SourceLocation;
  uses: { page: SitePage; flow: PageFlow; isEntry: boolean; steps: Step[] }[];
}

export function indexFunctions(pages: SitePage[], annotations: Annotations): IndexedFunction[] {
  const annotated = new Map(annotations.flows.map(({ id, symbol }) => [id, symbol]));
  const found = new Map<string, Omit<IndexedFunction, "id">>();
  for (const page of pages) {
    for (const flow of flowsOf(page)) {
      const useOf = (
        name: string,
        declaration: SourceLocation | undefined,
        lifeline = "",
      ): IndexedFunction["uses"][number] => {
        // Equal names in two files, or in two packages, are two functions.
        const key = `${name.toLowerCase()}\0${name}\0${declaration?.file ?? lifeline}`;
        const { uses } = remember(found, key, () => ({ name, declaration, uses: [] }));
        if (uses.at(-1)?.flow !== flow) uses.push({ page, flow, isEntry: false, steps: [] });
        return uses.at(-1)!;
      };
      // An annotated flow is known by its id, but the index uses the function's name.
      const nameFor = (symbol: string): string => (symbol === flow.entry && annotated.get(symbol)) || symbol;
      useOf(nameFor(flow.entry), flow.site).isEntry = true;
      for (const step of flow.steps) {
        if (step.callee && step.callee !== ANONYMOUS)
          useOf(nameFor(step.callee), step.declaration, step.to).steps.push(step);
      }
    }
  }
  const nameOf = symbolNamer();
  return [...found].toSorted(([a], [b]) => compareText(a, b)).map(([, each]) => ({ ...each, id: nameOf(each.name) }));
}
