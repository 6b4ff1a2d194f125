// Turns what a model says that a call runs into the ops of a flow.
import type { CallOp, Op, Target } from "../../flow/code.js";
import { mapBranches } from "../../flow/model.js";
import type { Given, Run, Script } from "../../libraries/runs.js";
import { ts } from "../../syntax/compiler.js";
import { callOp } from "../resolve/call-ops.js";
import { declaredTarget } from "../resolve/foreign.js";
import type { Resolver } from "../resolve/resolver.js";
import { closureTargets } from "../resolve/targets.js";
import { extend, foreign } from "../values/externals.js";
import { frameFor } from "../values/frames.js";
import {
  constant,
  isUnknown,
  keyOf,
  record,
  UNKNOWN,
  UNKNOWN_ITEM,
  type Closure,
  type Frame,
  type Item,
  type Values,
} from "../values/value.js";
import { sourceOf } from "./expression.js";

/** The call whose script it is. */
export interface Sender {
  /** Where it is written. */
  node: ts.Node;
  frame: Frame;
  package: string;
  isAwaited: boolean;
}

export function opsOf(resolver: Resolver, script: Script, sender: Sender): Op[] {
  return script.flatMap((step): Op[] => {
    if (step.kind === "exit") return [step];
    if (step.kind === "run") return callTo(resolver, step, runTargets(resolver, step, sender), sender);
    if (step.kind === "route" || step.kind === "procedure") return [];
    const block = mapBranches(step, (inner) => opsOf(resolver, inner, sender));
    return block.branches.some(({ steps }) => steps.some(({ kind }) => kind !== "exit")) ? [block] : [];
  });
}

function callTo(resolver: Resolver, run: Omit<Run, "functions">, targets: Target[], { node }: Sender): CallOp[] {
  const isLater = run.how === "later";
  const calls = callOp(resolver, node, run.name, targets, {
    awaited: run.how === "awaited",
    usesResult: false,
    rejects: run.isCaught,
    ...(run.isHop && { via: "hop" }),
  });
  return calls.map((call) => ({
    ...call,
    // No line of the project makes this call, so its link opens the receiver.
    site: (run.isHop && targets.length === 1 && targets[0]!.declaration) || call.site,
    targets: call.targets.map((target) => ({
      ...target,
      ...(isLater && { returnsPromise: () => true }),
      ...(run.isHop && { why: () => "it receives what is sent, by a constant key" }),
    })),
  }));
}

function runTargets(resolver: Resolver, run: Run, sender: Sender): Target[] {
  const { tracer, project } = resolver;
  const sources = run.functions.map(sourceOf);
  const closures = sources.flatMap((source) => functionsAmong(resolver, source.values()));
  const items = run.arguments?.map((given): Item => ({ values: () => valuesOf(given, sender) })) ?? [UNKNOWN_ITEM];
  // One call may send several jobs to one function, and each is a run of its own.
  const made = items.filter((_, index) => isMade(run.arguments?.[index])).flatMap((item) => item.values());
  const { id: _id, ...parts } = sender.frame;
  const frame = made.length > 0 && closures.length > 0 ? frameFor(tracer, parts, keyOf(made)) : sender.frame;
  // Every option of an unknown object is unknown. Only one that the code spells out is known to be there.
  const unknown = sources.flatMap(({ node, values }) =>
    node && ts.isExpression(node) && values().some(isUnknown) ? [declaredTarget(project, node)] : [],
  );
  return [...closureTargets(resolver, closures, { node: sender.node, frame, args: () => items }), ...unknown];
}

/** A function that a package made of the project's, as a tracer's wrapper is, stands for that one. */
function functionsAmong({ tracer }: Resolver, values: Values): Closure[] {
  return values
    .flatMap((value) => {
      const made = value.kind === "external" && value.path.at(-1)?.kind === "call" ? value.madeBy : undefined;
      const last = made && ts.isCallExpression(made.node) ? made.node.arguments.at(-1) : undefined;
      return last ? tracer.valuesOf(last, made!.frame) : [value];
    })
    .filter((value) => value.kind === "closure");
}

function isMade(given: Given | undefined): given is Extract<Given, { fields: unknown }> {
  return typeof given === "object" && "fields" in given;
}

function valuesOf(given: Given | undefined, sender: Sender): Values {
  if (given === undefined) return [UNKNOWN];
  if (typeof given === "string") return [constant(given)];
  if (!isMade(given)) return sourceOf(given).values();
  const type = foreign({ package: sender.package, names: [given.type] });
  const fields = Object.entries(given.fields).map(([name, field]) => [name, valuesOf(field, sender)]);
  return [record(Object.fromEntries(fields), [type.kind === "external" ? extend(type, { kind: "type" }) : type])];
}
