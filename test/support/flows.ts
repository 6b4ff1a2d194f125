import { trace } from "../../src/index.js";
import { makeProject } from "./project.js";

/** A flow in a few words: `call(inside)`, `choice[label: steps | …]`, exits and notes. */
export function sketch(steps) {
  return steps
    .map((step) => {
      if (step.kind === "exit") return step.written ?? step.how;
      if (step.kind === "note") return `"${step.text}"`;
      if (step.kind === "scope") return sketch(step.branches[0].steps);
      if (step.kind !== "call") {
        const branches = step.branches.filter(({ label, steps }) => label !== "else" || steps.length > 0);
        return `${step.kind}[${branches.map(({ label, steps }) => `${label}: ${sketch(steps)}`.trim()).join(" | ")}]`;
      }
      const marks = ["async", "external", "recursive", "unknown", "folded"].filter((mark) => step[mark]);
      return [step.callee, ...marks].join("!") + (step.steps.length > 0 ? `(${sketch(step.steps)})` : "");
    })
    .join(" ");
}

/** @param files The text of `main.ts`, or texts by path. */
export async function traceOf(files, view = {}, symbol = "main", more = {}) {
  const { root } = makeProject(typeof files === "string" ? { "main.ts": files } : files);
  return trace(symbol, { root, cache: false, view: view.depth ? view : { detail: "all", ...view }, ...more });
}

export async function sketchOf(files, view = {}, symbol = "main") {
  return sketch((await traceOf(files, view, symbol)).flow.steps);
}

/** Each message as `from → to: label`. */
export function arrowsOf({ participants, steps }) {
  const label = (id) => participants.find((each) => each.id === id).label;
  const arrows = (list) =>
    list.flatMap((step) => {
      if (step.kind === "call")
        return [`${label(step.from)} → ${label(step.to)}: ${step.label}`, ...arrows(step.steps)];
      return (step.branches ?? []).flatMap((branch) => arrows(branch.steps));
    });
  return arrows(steps);
}
