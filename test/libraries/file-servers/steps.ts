// What the applications in this folder share. Each step says that it ran, so that a real server's output tells its runs.
import { allCalls } from "../../../src/flow/model.js";
import { isPath } from "../../support/paths.js";

const STEPS = ["open", "close", "check", "staff", "read", "frame", "save", "report"];

export const STEPS_FILE = STEPS.map((name) => `export function ${name}() { console.log("step ${name}"); }`).join("\n");

export const IMPORT = `import { ${STEPS.join(", ")} } from`;

export function stepsIn(output) {
  return Array.from(output.matchAll(/^step (\w+)/gm), ([, name]) => name).join(" ");
}

/**
 * The runs that are no path through a flow, and the steps that it draws though no run has them.
 * @param never Steps that may run, but do so for none of the requests.
 */
export function faultsOf(flow, runs, never = "") {
  const steps = runs.map((run) => run.split(" ").filter(Boolean));
  const drawn = allCalls(flow.steps).flatMap(({ callee }) => (STEPS.includes(callee) ? [callee] : []));
  return [
    ...steps.filter((run) => !isPath(flow.steps, run, new Set(STEPS))).map((run) => `no path: ${run.join(" ")}`),
    ...drawn
      .filter((name) => ![...steps.flat(), ...never.split(" ")].includes(name))
      .map((name) => `never runs: ${name}`),
  ];
}
