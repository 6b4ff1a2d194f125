// Lays out what a library runs around an entry: flat, as calls before and after the entry's own steps.
import { shownSubject } from "../../base/secrets.js";
import type { CallOp, Op, Target } from "../../flow/code.js";
import { printCondition, words, type Condition } from "../../flow/conditions.js";
import { ANONYMOUS, attempt, choice, otherwise, type Branch } from "../../flow/model.js";
import { AROUND } from "../../flow/participants.js";
import type { PackageValue } from "../../libraries/code.js";
import type { Hook, Layer, Signature } from "../../libraries/entries.js";
import { librariesOf, rowFor } from "../../libraries/rows.js";
import { whenAll } from "../../libraries/servers/paths.js";
import { CLIENT } from "../../libraries/servers/responses.js";
import { ts } from "../../syntax/compiler.js";
import { calleeOf, isInvocation, ownNodes } from "../../syntax/nodes.js";
import { callOp } from "../resolve/call-ops.js";
import type { Resolver } from "../resolve/resolver.js";
import { closureTargets } from "../resolve/targets.js";
import { UNKNOWN, UNKNOWN_ITEM, type Item } from "../values/value.js";
import { sourceOf, valueOfType } from "./expression.js";
import { hookName } from "./hook-names.js";
import {
  callsAmong,
  cutAtNext,
  doesSomething,
  RETURN,
  scoped,
  THROW,
  withBody,
  type Cutting,
  type Halves,
  type Stage,
} from "./next-call.js";

/** The callee of a middleware's second half, which is no new run of it. */
const AFTER_NEXT = "(after next)";

interface Layout {
  resolver: Resolver;
  /** Where the entry is registered. */
  at: ts.Node;
  newId(): string;
}

type Catch = Extract<Layer, { kind: "catch" }>;

/** A hook, as the calls that stand for it. */
interface Called {
  name: string;
  targets: Target[];
  op(targets: Target[], isGuard?: boolean): Op[];
  cutting: Cutting;
}

/** A package's own middleware is not cut. */
interface FirstHalf {
  target: Target;
  cut?: Halves;
}

export function argumentsFor(signature: Signature | undefined): Item[] {
  const items = (signature?.parameters ?? []).map((type) => ({
    values: () => [type ? valueOfType(signature!.package, type) : UNKNOWN],
  }));
  return [...items, UNKNOWN_ITEM];
}

/** @param layers The outermost first. */
export function withLayers(
  resolver: Resolver,
  entry: Target,
  layers: Layer[],
  at: ts.Node,
  signature?: Signature,
): Target {
  if (layers.length === 0) return entry;
  let ids = 0;
  const layout: Layout = { resolver, at, newId: () => `around${++ids}` };
  let body: Op[] | undefined;
  const lay = (): Op[] => {
    const handlesErrors = signature?.nextTakesError && layers.some(({ kind }) => kind === "catch");
    const own = handlesErrors ? cutAtNext(cuttingFor(layout, signature), entry) : undefined;
    return layers.reduceRight(
      (inner, layer, index) => layOut(layout, layer, inner, layers.slice(0, index)),
      own && !own.outcomes.has("next") ? own.before : entry.routine!.body(),
    );
  };
  return withBody(resolver, entry, () => (body ??= lay()));
}

function cuttingFor({ resolver, newId }: Layout, signature: Signature | undefined): Cutting {
  const next = signature?.next === undefined ? undefined : argumentsFor(signature)[signature.next]!.values()[0];
  return { resolver, newId, next, nextTakesError: signature?.nextTakesError };
}

function layOut(layout: Layout, layer: Layer, inner: Op[], outer: Layer[]): Op[] {
  if (layer.kind === "catch") return [attempt({ try: inner, catch: handling(layout, layer) })];
  const called = calledFor(layout, layer);
  if (layer.kind === "after") {
    const targets = called.targets.map((target) => firstHalf(called, target).target);
    return [...scoped(inner, layout.newId()), ...onlyIf(layer.when, called.op(targets))];
  }
  if (layer.kind === "before") return [...onlyIf(layer.when, before(layout, layer, called)), ...inner];

  const halves = called.targets.map((target) => firstHalf(called, target));
  const mayStop = halves.some(mayEnd);
  const isGuard = mayStop || halves.some(({ target, cut }) => mayThrow(layout, target, cut));
  const first = [...called.op(targetsOf(halves), isGuard), ...(mayStop ? [stop(called)] : [])];

  /** @param level Counts stages from the outermost, which is 1. Only one of a hook's functions runs, so they share each. */
  const withStage = (below: Op[], level: number): Op[] => {
    const half = (part: keyof Stage, label: string): { ops: Op[]; when: Condition | undefined } => {
      const targets = halves.flatMap(({ target, cut }) =>
        secondHalf(called, target, label, cut?.stages.at(-level)?.[part]),
      );
      const isSure = halves.length === 1 || targets.length === halves.length;
      const when = whenAll(layer.when, isSure ? undefined : words(`${called.name} goes on`));
      return { ops: onlyIf(when, called.op(targets)), when };
    };
    const [after, last] = [half("steps", "after next").ops, half("finally", "after next").ops];
    const isSeen = callsAmong([...after, ...last]).some(({ targets }) => targets.some(({ isNoise }) => !isNoise));
    const guarded = !layer.seesErrors && isSeen ? handledBy(layout, below, outer) : below;
    const tried = after.length > 0 ? [...scoped(guarded, layout.newId()), ...after] : guarded;
    const catches = layer.seesErrors && halves.some(({ cut }) => cut?.stages.at(-level)?.catch);
    const { ops, when } = half("catch", "on error");
    const caught = catches
      ? [...(when ? [choice<Op>(`${called.name} is not in use`, [THROW])] : []), ...ops]
      : undefined;
    if (!caught && last.length === 0) return tried;
    return [attempt({ try: tried, catch: caught, finally: last.length > 0 ? last : undefined })];
  };
  const levels = Math.max(...halves.map(({ cut }) => cut?.stages.length ?? 0));
  const outermostFirst = Array.from({ length: levels }, (_, at) => at + 1);
  return [...onlyIf(layer.when, first), ...outermostFirst.reduceRight(withStage, inner)];
}

/** Where `next` never throws, an error is handled before the middleware goes on. */
function handledBy(layout: Layout, inner: Op[], outer: Layer[]): Op[] {
  const catches = outer.filter((layer) => layer.kind === "catch");
  if (catches.length === 0) return [attempt({ try: inner, catch: [] })];
  return catches.reduceRight((steps, layer) => layOut(layout, layer, steps, []), inner);
}

function onlyIf(condition: Condition | undefined, ops: Op[]): Op[] {
  return condition && ops.length > 0 ? [choice({ label: printCondition(condition), condition }, ops)] : ops;
}

function stop({ name }: Called): Op {
  return choice<Op>(`${name} stops the request`, [RETURN]);
}

/** Whether it may be over without having called `next`. */
function mayEnd({ cut }: FirstHalf): boolean {
  return cut !== undefined && (cut.outcomes.has("return") || cut.outcomes.has("on"));
}

function targetsOf(halves: FirstHalf[]): Target[] {
  return halves.map(({ target }) => target);
}

function firstHalf({ cutting }: Called, target: Target): FirstHalf {
  if (!target.routine) return { target };
  const cut = cutAtNext(cutting, target);
  return { target: withBody(cutting.resolver, target, () => cut.before), cut };
}

function secondHalf(called: Called, target: Target, label: string, ops: Op[] = []): Target[] {
  if (!doesSomething(ops)) return [];
  const calls = callsAmong(ops);
  const isNoise = calls.length > 0 && calls.every((call) => isQuiet(call, 2));
  const half = withBody(called.cutting.resolver, target, () => ops);
  half.routine!.defaults = () => [];
  return [{ ...half, callee: AFTER_NEXT, label: `${called.name}, ${label}`, ...(isNoise && { isNoise }) }];
}

/** Whether a call is noise, and is given no function that makes any other. */
function isQuiet(call: CallOp, depth: number): boolean {
  return call.targets.every(
    (target) =>
      (target.isNoise || target.isLink) &&
      call
        .handovers(target)
        .flatMap((run) => run.call.targets.flatMap((each) => [...(each.routine?.calls() ?? [])]))
        .every((inner) => depth > 0 && isQuiet(inner, depth - 1)),
  );
}

function before(layout: Layout, { refuses }: Extract<Layer, { kind: "before" }>, called: Called): Op[] {
  if (typeof refuses === "object") {
    const refusal = choice<Op>("it gives false", [{ ...THROW, thrown: refuses.thrown }]);
    const targets = called.targets.map((target) =>
      target.routine
        ? withBody(layout.resolver, target, () => [...scoped(target.routine!.body(), layout.newId()), refusal])
        : target,
    );
    return called.op(targets, true);
  }
  const mayStop = refuses === "sending" && called.targets.some((target) => responds(layout, target, 2));
  const isGuard = mayStop || called.targets.some((target) => mayThrow(layout, target, firstHalf(called, target).cut));
  return [...called.op(called.targets, isGuard), ...(mayStop ? [stop(called)] : [])];
}

function responds(layout: Layout, target: Target, depth: number): boolean {
  if (!target.routine) return target.effect?.system === CLIENT && target.effect.subject === undefined;
  const makesResponse = ownNodes(layout.resolver.scopeOf(target), isInvocation).some((node) =>
    /^Response\b/.test(calleeOf(node).getText()),
  );
  const inner = depth > 0 ? [...target.routine.calls()].flatMap(({ targets }) => targets) : [];
  return makesResponse || inner.some((each) => responds(layout, each, depth - 1));
}

/** It throws, or calls something that does and has no use for its result. A package's own is taken to. */
function mayThrow({ resolver }: Layout, target: Target, cut: Halves | undefined): boolean {
  if (!cut) return target.form === "external" && !target.isNoise;
  const throws = (inner: Target): boolean =>
    inner.routine ? ownNodes(resolver.scopeOf(inner), ts.isThrowStatement).length > 0 : inner.name === "assert";
  return cut.outcomes.has("throw") || uncaught(cut.before).some((call) => call.targets.some(throws));
}

function uncaught(ops: Op[]): CallOp[] {
  return ops.flatMap((op) => {
    if (!("branches" in op)) return callsAmong([op]);
    const isCaught = op.branches.some(({ role }) => role === "catch");
    return op.branches.flatMap(({ role, steps }) => (role === "try" && isCaught ? [] : uncaught(steps)));
  });
}

function handling(layout: Layout, { runs, hooks }: Catch): Op[] {
  const all = hooks.map((hook) => {
    const called = calledFor(layout, { unnamed: "error handler", ...hook });
    const halves = called.targets.map((target) => firstHalf(called, target));
    return { when: hook.when, called, halves, ops: called.op(targetsOf(halves)) };
  });
  if (runs === "all") return all.flatMap(({ when, ops }) => onlyIf(when, ops));
  if (runs === "first") {
    const last = all.findIndex(({ when }) => !when);
    const branches = all
      .slice(0, last < 0 ? undefined : last)
      .map(({ when, ops }): Branch<Op> => ({ label: printCondition(when!), condition: when, steps: ops }));
    const rest = all[last]?.ops ?? [THROW];
    return branches.length > 0 ? [{ kind: "choice", branches: [...branches, otherwise(rest)] }] : rest;
  }
  return all.reduceRight<Op[]>(
    (rest, { when, called, halves, ops }) => {
      const further = halves.some(mayEnd) ? [choice(`${called.name} passes the error on`, rest)] : rest;
      const steps = [...ops, ...(halves.some(({ cut }) => cut?.outcomes.has("next")) ? further : [])];
      return when ? [choice({ label: printCondition(when), condition: when }, steps, rest)] : steps;
    },
    [THROW],
  );
}

function calledFor(layout: Layout, hook: Hook): Called {
  const { resolver, at } = layout;
  const { values, node: written = at, frame } = sourceOf(hook.handler);
  const closures = values().filter((value) => value.kind === "closure");
  const items = argumentsFor(hook.signature);
  const found = closureTargets(resolver, closures, { node: written, frame, args: () => items });
  const [origin] = hook.handler.origins();
  const name = hookName(hook, closures);
  const targets = found.length > 0 ? found : [foreignHook(name, origin)];
  return {
    name,
    cutting: cuttingFor(layout, hook.signature),
    targets: targets.map((target) => ({
      ...target,
      label: target.label ?? name,
      name: target.callee === ANONYMOUS ? name : target.name,
      lifeline: AROUND,
      writer: undefined,
      why: () => "the library runs it around the entry",
    })),
    op: (shown, isGuard) =>
      callOp(resolver, written, name, shown, {
        via: "around",
        converts: hook.converts,
        usesResult: false,
        ...(isGuard && !shown.every(({ isNoise }) => isNoise) && { guard: true }),
      }),
  };
}

/** A package's own middleware, or one that could not be traced. */
function foreignHook(name: string, origin: PackageValue | undefined): Target {
  const made = origin?.calls.at(-1);
  const subject = shownSubject(made && rowFor(made)?.row.subject?.(made));
  const isPlumbing =
    origin &&
    librariesOf(origin.package).some(({ family, plumbing }) => family === "Noise" || plumbing?.test(origin.path));
  return {
    id: `around ${name}`,
    callee: name.includes(".") ? name : origin ? `${origin.package}.${name}` : ANONYMOUS,
    name: name.slice(name.lastIndexOf(".") + 1),
    label: subject ? `${name} ${subject}` : name,
    owners: origin ? [origin.package] : [],
    form: origin ? "external" : "unknown",
    lifeline: AROUND,
    tags: {},
    returnsPromise: () => false,
    why: () => "",
    ...(isPlumbing && { isNoise: true }),
  };
}
