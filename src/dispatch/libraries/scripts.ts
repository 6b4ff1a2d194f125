// Turns a model's script, which says what a call runs, into the ops of a flow.
import type { CallOp, Op, Target } from "../../flow/code.js";
import { mapBranches } from "../../flow/model.js";
import type { Given, ProcedureRun, RouteRun, Run, Script } from "../../libraries/runs.js";
import { ts } from "../../syntax/compiler.js";
import { declaredName } from "../../syntax/nodes.js";
import { callOp } from "../resolve/call-ops.js";
import { declaredTarget } from "../resolve/foreign.js";
import type { Resolver } from "../resolve/resolver.js";
import { closureTargets } from "../resolve/targets.js";
import { frameFor } from "../values/frames.js";
import {
  constant,
  isUnknown,
  keyOf,
  record,
  UNKNOWN,
  UNKNOWN_ITEM,
  withSelf,
  type Frame,
  type Item,
  type Tracer,
  type Values,
} from "../values/value.js";
import { argumentsFor, withLayers } from "./around.js";
import { furtherEffectOps } from "./further-effects.js";
import { registrationsOf } from "./registrations.js";
import { handlersOf, procedureTargets, routeTargets } from "./routes.js";
import { sourceOf } from "./source.js";

/** The call that runs a script. */
export interface Sender {
  /** Where it is written. */
  node: ts.Node;
  frame: Frame;
  package: string;
  /** Its own target, where it is an effect. */
  target?: Target;
}

export function opsOf(resolver: Resolver, script: Script, sender: Sender): Op[] {
  return script.flatMap((step): Op[] => {
    if (step.kind === "exit") return [step];
    if (step.kind === "effect") return furtherEffectOps(resolver, step, sender);
    if (step.kind === "run") return callTo(resolver, step, runTargets(resolver, step, sender), sender);
    if (step.kind === "route" || step.kind === "procedure") return request(resolver, step, sender);
    const block = mapBranches(step, (inner) => opsOf(resolver, inner, sender));
    return block.branches.some(({ steps }) => steps.some(({ kind }) => kind !== "exit")) ? [block] : [];
  });
}

/** The call of a route or a procedure. A route's error becomes its response, but a procedure's client rethrows it. */
function request(resolver: Resolver, step: RouteRun | ProcedureRun, sender: Sender): CallOp[] {
  const isRoute = step.kind === "route";
  const targets = isRoute ? routesFor(resolver, step, sender) : procedureTargets(resolver, step.path);
  const name = isRoute ? "handler" : step.path.at(-1)!;
  const run = { kind: "run", name, how: "awaited", isHop: true, isCaught: isRoute } as const;
  return callTo(resolver, run, targets, sender).map((call) => ({ ...call, usesResult: true }));
}

/** The routes for a request. An unknown base URL is taken to be the project's own server only in a front end. */
function routesFor(resolver: Resolver, { method, path, hasUnknownBase }: RouteRun, { node, frame }: Sender): Target[] {
  const isFrontEnd = (run: Frame | undefined): boolean =>
    run !== undefined && (hasJsx(run.call ?? node) || isFrontEnd(run.caller));
  return hasUnknownBase && !isFrontEnd(frame) ? [] : routeTargets(resolver, method, path, hasUnknownBase);
}

function hasJsx(node: ts.Node): boolean {
  return /\.[jt]sx$/.test(node.getSourceFile().fileName);
}

function callTo(resolver: Resolver, run: Omit<Run, "functions">, targets: Target[], { node }: Sender): CallOp[] {
  const isLater = run.how === "later";
  const calls = callOp(resolver, node, run.name, targets, {
    awaited: run.how === "awaited",
    usesResult: false,
    rejects: run.isCaught,
    ...(run.isHop && { via: "hop" }),
    ...(run.isHook && { via: "hook" }),
  });
  return calls.map((call) => ({
    ...call,
    // No line of the project makes this call, so its link opens the receiver.
    site: (targets.length === 1 && targets[0]!.declaration) || call.site,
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
  const closures = sources
    .flatMap((source) => handlersOf(tracer, source.values()))
    .map((fn) => (run.self ? withSelf(fn, sourceOf(run.self).values()) : fn));
  const items = run.arguments?.map((given): Item => ({ values: () => valuesOf(tracer, given, sender) })) ?? [
    UNKNOWN_ITEM,
  ];
  // One call may send several jobs to one function, and each is a run of its own.
  const made = items.filter((_, index) => isMade(run.arguments?.[index])).flatMap((item) => item.values());
  const { id: _id, ...parts } = sender.frame;
  const frame = made.length > 0 && closures.length > 0 ? frameFor(tracer, parts, keyOf(made)) : sender.frame;
  // Draw an unknown function only if the code writes it, since any option of an unknown object may be absent.
  const unknown = sources.flatMap(({ node, values }) =>
    node && ts.isExpression(node) && values().some(isUnknown) ? [declaredTarget(project, node)] : [],
  );
  const targets = closureTargets(resolver, closures, { node: sender.node, frame, args: () => items });
  return [...(run.asEntry ? targets.map((target) => asEntry(resolver, target)) : targets), ...unknown];
}

function asEntry(resolver: Resolver, target: Target): Target {
  const fn = target.routine && resolver.scopeOf(target);
  const [registration] = fn ? registrationsOf(resolver.tracer, fn, fn) : [];
  if (!registration) return target;
  const { node, signature, starts } = registration;
  return withLayers(resolver, target, starts()[0]?.layers?.() ?? [], node, signature);
}

function isMade(given: Given | undefined): given is Extract<Given, { fields: unknown }> {
  return typeof given === "object" && "fields" in given;
}

function valuesOf(tracer: Tracer, given: Given | undefined, sender: Sender): Values {
  if (given === undefined) return [UNKNOWN];
  if (typeof given === "string") return [constant(given)];
  if (!isMade(given)) return sourceOf(given).values();
  const [ofType] = argumentsFor({ package: sender.package, parameters: [given.type] });
  const fields = Object.entries(given.fields).map(([name, field]) => [
    name,
    asSent(tracer, field) ?? valuesOf(tracer, field, sender),
  ]);
  return [record(Object.fromEntries(fields), ofType!.values())];
}

/** The value of an object literal at a send. The receiver gets a copy, so its strings are certain. */
function asSent({ project }: Tracer, given: Given | undefined): Values | undefined {
  if (typeof given !== "object" || isMade(given)) return undefined;
  const { node, values } = sourceOf(given);
  if (!node || !ts.isObjectLiteralExpression(node)) return undefined;
  const strings = node.properties.flatMap((property) => {
    const name = declaredName(property);
    const value = ts.isPropertyAssignment(property) ? property.initializer : property.name;
    const isString = value && project.checker.getTypeAtLocation(value).flags & ts.TypeFlags.StringLike;
    const text = name !== undefined && isString ? given.property(name).constant() : undefined;
    return text === undefined ? [] : [[name, [constant(text)]]];
  });
  return [record(Object.fromEntries(strings), values())];
}
