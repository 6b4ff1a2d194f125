// A project's entries, from one reading of its sources.
import { loadConfig } from "../../src/config/load.js";
import { analyse } from "../../src/engine/analyse.js";
import { Project } from "../../src/project/project.js";
import { Sources } from "../../src/project/sources.js";

/** `guards` has those of each entry by its symbol, with `?` after a conditional one. */
export function analysisOf(root) {
  const analysis = analyse(new Project(new Sources(loadConfig(root))));
  const { entries } = analysis.catalogue();
  const labels = ({ guards }) => guards.map(({ label, conditional }) => label + (conditional ? "?" : "")).join(", ");
  return {
    entries,
    guards: Object.fromEntries(entries.map(({ symbol, footprint }) => [symbol, labels(footprint)])),
    flowOf: (symbol) => analysis.flow(symbol, { detail: "all", depth: 9 }).flow,
  };
}
