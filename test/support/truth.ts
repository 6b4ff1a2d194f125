// Holds the flow of a program's `main` against its real runs, one for each combination of its boolean parameters.
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { allCalls, allSteps } from "../../src/flow/model.js";
import { trace } from "../../src/index.js";
import { isPath } from "./paths.js";
import { watchProgram } from "./record.js";

function nearMisses(run, names) {
  return run.flatMap((name, at) => [
    run.slice(0, at),
    run.toSpliced(at, 1),
    run.toSpliced(at, 2, ...run.slice(at, at + 2).toReversed()),
    ...names.flatMap((other) => [run.with(at, other), run.toSpliced(at, 0, other), run.toSpliced(at + 1, 0, other)]),
  ]);
}

async function recordRuns(root) {
  const program = watchProgram(path.join(root, "main.ts"));
  const arity = program.load().main.length;
  const runs = [];
  const later = new Set();
  for (let bits = 0; bits < 2 ** arity; bits++) {
    const { main } = program.load();
    const { calls, error } = await program.during(() =>
      main(...Array.from({ length: arity }, (_, bit) => Boolean(bits & (1 << bit)))),
    );
    if (error instanceof TypeError || error instanceof ReferenceError) throw error;
    runs.push(calls.slice(1));
    for (const name of (await program.during(() => pause(10))).calls) later.add(name);
  }
  return { runs, later, watched: program.watched };
}

/** What is untrue in the flow. With `exact`, it must also allow no near miss of a run. */
export async function untruths(root, { exact = false } = {}) {
  const { runs, later, watched } = await recordRuns(root);
  const { steps } = (
    await trace("main.ts#main", { root, cache: false, format: "json", view: { depth: 99, detail: "all" } })
  ).flow;
  const ran = [...new Set([...runs.flat(), ...later])];
  const inCallbacks = allSteps(steps).flatMap((step) => (step.kind === "callback" ? allCalls([step]) : []));
  const isReal = (candidate) => runs.some((run) => run.join() === candidate.join());
  const allowed = exact
    ? runs
        .flatMap((run) => nearMisses(run, ran))
        .filter((miss) => !isReal(miss) && isPath(steps, miss, watched, { strict: true }))
    : [];
  return [
    ...runs
      .filter((run) => !isPath(steps, run, watched, { strict: exact }))
      .map((run) => `not a path: ${run.join(" ")}`),
    ...allCalls(steps)
      .filter(({ callee }) => watched.has(callee) && !ran.includes(callee))
      .map(({ callee }) => `never runs: ${callee}`),
    ...[...later]
      .filter((name) => !inCallbacks.some(({ callee }) => callee === name))
      .map((name) => `in no callback block: ${name}`),
    ...allowed.map((miss) => `cannot happen: ${miss.join(" ")}`),
  ];
}
