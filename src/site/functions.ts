// The index that tells which flows pass through a function.
import { compareText, remember } from "../base/collections.js";
import type { Site } from "../base/error.js";
import type { PageFlow, PageStep, SitePage } from "./model.js";
import { symbolNamer } from "./names.js";

export interface IndexedFunction {
  id: string;
  name: string;
  /** Absent for a function of a package. */
  declaration?: Site;
  uses: { page: SitePage; flow: PageFlow; isEntry: boolean; steps: PageStep[] }[];
}

export function indexFunctions(pages: SitePage[]): IndexedFunction[] {
  const found = new Map<string, Omit<IndexedFunction, "id">>();
  for (const page of pages) {
    for (const flow of page.flows.filter((each) => each !== undefined)) {
      const useOf = (name: string, declaration: Site | undefined, lifeline = ""): IndexedFunction["uses"][number] => {
        // Equal names in two files, or in two packages, are two functions.
        const key = `${name.toLowerCase()}\0${name}\0${declaration?.file ?? lifeline}`;
        const { uses } = remember(found, key, () => ({ name, declaration, uses: [] }));
        if (uses.at(-1)?.flow !== flow) uses.push({ page, flow, isEntry: false, steps: [] });
        return uses.at(-1)!;
      };
      useOf(flow.entry, flow.site).isEntry = true;
      for (const step of flow.steps) {
        if (step.callee && step.callee !== "(anonymous)")
          useOf(step.callee, step.declaration, step.to).steps.push(step);
      }
    }
  }
  const nameOf = symbolNamer();
  return [...found].toSorted(([a], [b]) => compareText(a, b)).map(([, each]) => ({ ...each, id: nameOf(each.name) }));
}
