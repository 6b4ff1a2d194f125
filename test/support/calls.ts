// The calls of an entry as `src/dispatch` gives them, before any view.
import { loadConfig } from "../../src/config/load.js";
import { codeFor } from "../../src/dispatch/symbols/entries.js";
import { flowOf } from "../../src/engine/flow-of.js";
import { Project } from "../../src/project/project.js";
import { Sources } from "../../src/project/sources.js";
import { makeProject } from "./project.js";

const TSCONFIG = JSON.stringify({ compilerOptions: { lib: ["esnext"], types: [], experimentalDecorators: true } });

/** Gives a function from an entry's name to the entry. */
export function entriesAt(root) {
  return codeFor(new Project(new Sources(loadConfig(root)))).entry;
}

/** Gives a function from an entry's name to its whole flow. The files are parsed once for all. */
export function flowsAt(root) {
  const sources = new Sources(loadConfig(root));
  return (symbol) => flowOf(new Project(sources), symbol, { detail: "all", depth: 9 }).flow;
}

/** Gives a function from an entry's name to its calls, those around it first. */
export function callsAt(root) {
  const entry = entriesAt(root);
  return (symbol) => [...entry(symbol).target.routine.calls()];
}

export function callsIn(source, files = {}) {
  return callsAt(makeProject({ "tsconfig.json": TSCONFIG, "main.ts": source, ...files }).root);
}

export function guardLabels(calls) {
  return calls.flatMap(({ guard, targets }) => (guard ? targets[0].label : []));
}
