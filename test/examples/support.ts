// Runs an example, and holds every run against the flows that seqdoc extracts from it.
import fs from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { Cache } from "../../src/engine/cache.js";
import { loadConfig } from "../../src/config/load.js";
import { allCalls } from "../../src/flow/model.js";
import { isPath } from "../support/paths.js";
import { REPOSITORY } from "../support/project.js";
import { watchProgram } from "../support/record.js";

export const EXAMPLES = path.join(REPOSITORY, "examples");

const code = new Cache(loadConfig(EXAMPLES), { isEnabled: false });

export async function flowOf(symbol, view) {
  return (await code.ask("flow", symbol, view)).flow;
}

export function readPage(file) {
  return fs.readFileSync(path.join(REPOSITORY, file), "utf8");
}

/** The Mermaid text of each diagram that is committed in a page. */
export function diagramsIn(file) {
  return [...readPage(file).matchAll(/^```mermaid\r?\n(.*?)^```/gms)].map(([, mermaid]) => mermaid);
}

/**
 * The exports of an example, and `run(flowId, work)`, which gives what `work` returned or threw.
 * @param driven The functions that only a test calls, to drive the program.
 */
export function loadExample(entryFile, driven = []) {
  const program = watchProgram(path.join(EXAMPLES, entryFile));

  async function run(flowId, work) {
    let result;
    const { calls, error } = await program.during(async () => (result = await work()));
    const inside = calls.slice(1).filter((name) => !driven.includes(name));

    const full = await flowOf(flowId, { depth: 99, detail: "all" });
    expect(isPath(full.steps, inside, program.watched), `not a path of ${flowId}: ${inside}`).toBe(true);

    // The pages leave out checks that only throw, so a refused run stops part way through their diagram.
    const shown = await flowOf(flowId, { detail: "annotated" });
    const labelled = new Set(allCalls(shown.steps).map(({ callee }) => callee));
    const steps = inside.filter((name) => labelled.has(name));
    const fits = isPath(shown.steps, steps, labelled, { partial: error !== undefined });
    expect(fits, `not a path of the diagram of ${flowId}: ${steps}`).toBe(true);
    return { result, error, calls: inside };
  }

  return { ...program.load(), run };
}
