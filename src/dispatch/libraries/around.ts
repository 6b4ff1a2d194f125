// Lays out the middleware and hooks around an entry as flat calls before and after the entry's own steps.
import { once } from "../../base/collections.js";
import { shownSubject } from "../../base/secrets.js";
import { callsAmong, type CallOp, type Op, type Target } from "../../flow/code.js";
import { printCondition, words, type Condition } from "../../flow/conditions.js";
import { ANONYMOUS, attempt, choice, otherwise, type Branch } from "../../flow/model.js";
import { AROUND } from "../../flow/participants.js";
import type { PackageValue } from "../../libraries/code.js";
import type { Hook, Layer, Signature } from "../../libraries/entries.js";
import { rowFor } from "../../libraries/rows.js";
import { whenAll } from "../../libraries/servers/paths.js";
import type { ts } from "../../syntax/compiler.js";
import { modelledSubject } from "../facts/guard-subjects.js";
import { callOp } from "../resolve/call-ops.js";
import type { Resolver } from "../resolve/resolver.js";
import { closureTargets } from "../resolve/targets.js";
import { valueOfType } from "../values/externals.js";
import { UNKNOWN, UNKNOWN_ITEM, type Item } from "../values/value.js";
import { isDeniedBefore } from "./dispatcher-steps.js";
import { hookAliases, hookName, nameByContent } from "./hook-names.js";
import { hookSubject } from "./hook-subjects.js";
import { placeOf } from "./library-call.js";
import {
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
import { mayAnswer, mayGiveFalse, mayThrow, responds } from "./refusals.js";
import { withHooksAtResponse } from "./responding.js";
import { onRoute, type HookRun } from "./route-facts.js";
import { sourceOf } from "./source.js";

/** The callee of a middleware's second half. It has its own name so that it does not count as a second run. */
const AFTER_NEXT = "(after next)";

interface Layout {
  resolver: Resolver;
  /** Where the entry is registered. */
  at: ts.Node;
  /** Whether the entry's own function is async. */
  isAsync: boolean;
  newId(): string;
}

const NOT_RUN = words("it has not run yet");

type After = Extract<Layer, { kind: "after" }>;
type Catch = Extract<Layer, { kind: "catch" }>;

/** A hook, resolved to the calls that draw it. */
interface Called {
  name: string;
  /** The hook's name when it is a guard. It is never a generic word such as `middleware`. */
  guardName(): string;
  /** Whether the package's own part of the hook lets every request through. */
  admitsAll: boolean;
  faults: Hook["faults"];
  targets: Target[];
  /** @param isGuard Given only for what runs before the entry. */
  op(targets: Target[], isGuard?: boolean): Op[];
  cutting: Cutting;
}

/** The part of a middleware before `next`. A package's own middleware has no `cut`. */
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

/**
 * Wraps an entry's body in its middleware and hooks.
 * @param layers The layers, outermost first.
 */
export function withLayers(
  resolver: Resolver,
  entry: Target,
  layers: Layer[],
  at: ts.Node,
  signature?: Signature,
): Target {
  if (layers.length === 0) return entry;
  let ids = 0;
  const layout: Layout = { resolver, at, isAsync: entry.routine!.isAsync, newId: () => `around${++ids}` };
  let body: Op[] | undefined;
  const lay = (): Op[] => {
    const handlesErrors = signature?.nextTakesError && layers.some(({ kind }) => kind === "catch");
    const own = handlesErrors ? cutAtNext(cuttingFor(layout, signature), entry) : undefined;
    const started = layers.filter((layer): layer is After => layer.kind === "after" && !!layer.starts).toReversed();
    const { ops, placed } = withHooksAtResponse(
      resolver,
      own && !own.outcomes.has("next") ? own.before : entry.routine!.body(),
      started.map((layer) => ({ ops: after(layout, layer), isLate: layer.starts === "sent" })),
    );
    const moved = new Set<Layer>(started.slice(0, placed));
    const rest = layers.map((layer) =>
      moved.has(layer) ? { ...layer, when: whenAll(NOT_RUN, (layer as After).when) } : layer,
    );
    return rest.reduceRight((inner, layer, index) => layOut(layout, layer, inner, rest.slice(0, index)), ops);
  };
  return withBody(resolver, entry, () => (body ??= lay()));
}

function cuttingFor({ resolver, newId }: Layout, signature: Signature | undefined): Cutting {
  const next = signature?.next === undefined ? undefined : argumentsFor(signature)[signature.next]!.values()[0];
  return {
    resolver,
    newId,
    next,
    nextName: signature?.nextName,
    nextTakesError: signature?.nextTakesError,
    skips: signature?.skips,
  };
}

function layOut(layout: Layout, layer: Layer, inner: Op[], outer: Layer[]): Op[] {
  if (layer.kind === "catch") return [attempt({ try: inner, catch: handling(layout, layer) })];
  if (layer.kind === "after") return [...scoped(inner, layout.newId()), ...after(layout, layer)];
  const called = calledFor(layout, layer);
  if (layer.kind === "before" && layer.isBeside) return beside(layout, layer, called, inner);
  if (layer.kind === "before") return [...onlyIf(layer.when, ifTried(layer, before(layout, layer, called))), ...inner];

  const dispatches = layer.dispatches?.map((call) => sourceOf(call).node!);
  called.cutting.dispatches = dispatches;
  const halves = called.targets.map((target) => firstHalf(called, target));
  if (layer.nextCalls && !halves.some(({ cut }) => cut?.outcomes.has("next"))) return inner;
  const mayStop = halves.some(
    (half) => mayEnd(half) && (!layer.isNextOptional || mayAnswer(layout.resolver, half.target)),
  );
  // A dispatcher also stops requests that match no row, but that does not make it a guard of this route.
  const isGuard = dispatches
    ? dispatches.some(isDeniedBefore)
    : mayStop || halves.some((half) => throwsIn(called, half));
  if (isGuard) called.name = called.guardName();
  const first = [...ifTried(layer, called.op(targetsOf(halves), isGuard)), ...(mayStop ? [stop(called)] : [])];

  /** @param level The stage, counted from 1 at the outermost. Only one of a hook's functions runs, so they share it. */
  const withStage = (below: Op[], level: number): Op[] => {
    const half = (part: keyof Stage, label: string): { ops: Op[]; when: Condition | undefined } => {
      const targets = halves.flatMap(({ target, cut }) =>
        secondHalf(called, target, label, cut?.stages.at(-level)?.[part]),
      );
      const isSure = halves.length === 1 || targets.length === halves.length;
      const when = whenAll(layer.when, isSure ? undefined : words(`${called.name} goes on`));
      return { ops: onlyIf(when, called.op(targets)), when };
    };
    const [second, last] = [half("steps", "after next").ops, half("finally", "after next").ops];
    const isSeen = callsAmong([...second, ...last]).some(({ targets }) => targets.some(({ isNoise }) => !isNoise));
    const guarded = !layer.seesErrors && isSeen ? handledBy(layout, below, outer) : below;
    // If `next` is not awaited, the code after it runs as soon as the rest of the request first waits.
    const waits = !layer.signature?.nextTakesError && halves.every(({ cut }) => cut?.waitsForNext !== false);
    const isBeside = isSeen && second.length > 0 && !waits && (layout.isAsync || mayPause(inner));
    const branches = [second, last.length > 0 ? guarded : below].map((steps) => ({ label: "", steps }));
    const inTurn = second.length > 0 ? [...scoped(guarded, layout.newId()), ...second] : guarded;
    const tried: Op[] = isBeside ? [{ kind: "parallel", branches }] : inTurn;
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

function ifTried({ isTried }: Hook, ops: Op[]): Op[] {
  return isTried ? [attempt({ try: ops, catch: [] })] : ops;
}

/**
 * Lays out a hook that runs in parallel with the entry. It is a separate entry, so it is drawn only if it may refuse.
 */
function beside(layout: Layout, { when }: Hook, called: Called, inner: Op[]): Op[] {
  const refuses = (target: Target): boolean =>
    target.routine?.conduct().mayDeny === true || throwsIn(called, firstHalf(called, target));
  if (!called.targets.some(refuses)) return inner;
  const [first, second] = inner;
  const others =
    first?.kind === "parallel" && !second ? first.branches : [{ label: "", steps: scoped(inner, layout.newId()) }];
  return [
    { kind: "parallel", branches: [{ label: "", steps: onlyIf(when, called.op(called.targets, true)) }, ...others] },
  ];
}

function after(layout: Layout, layer: After): Op[] {
  const called = calledFor(layout, layer);
  return onlyIf(layer.when, called.op(called.targets.map((target) => firstHalf(called, target).target)));
}

/** Whether these steps may yield to the event loop before they finish. */
function mayPause(ops: Op[]): boolean {
  const mayHandOn = ({ routine }: Target): boolean =>
    !routine || [...routine.calls()].some((call) => call.targets.some((each) => call.handovers(each).length > 0));
  return callsAmong(ops).some(({ via, targets }) =>
    targets.some((target) => target.returnsPromise() || (via === "around" && mayHandOn(target))),
  );
}

/** Runs the outer error handlers inside a middleware whose `next` never throws, since they run before it resumes. */
function handledBy(layout: Layout, inner: Op[], outer: Layer[]): Op[] {
  const catches = outer.filter((layer) => layer.kind === "catch");
  if (catches.length === 0) return [{ ...attempt({ try: inner, catch: [] }), form: "around" }];
  return catches.reduceRight((steps, layer) => layOut(layout, layer, steps, []), inner);
}

function onlyIf(condition: Condition | undefined, ops: Op[]): Op[] {
  return condition && ops.length > 0 ? [choice({ label: printCondition(condition), condition }, ops)] : ops;
}

function stop({ guardName }: Called): Op {
  return choice<Op>(`${guardName()} stops the request`, [{ ...RETURN, refuses: true }]);
}

/** Whether a middleware may finish without calling `next`. */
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

/** Whether a call is noise, and its callbacks make only calls that are noise too. */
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
  const { resolver } = layout;
  const throws = (): boolean => called.targets.some((target) => throwsIn(called, firstHalf(called, target)));
  if (typeof refuses === "object") {
    const refusal = choice<Op>(refuses.isByAnyResult ? "it refuses" : "it gives false", [
      { ...THROW, thrown: refuses.thrown },
    ]);
    const targets = called.targets.map((target) =>
      target.routine && (refuses.isByAnyResult || mayGiveFalse(resolver, target, called.admitsAll))
        ? withBody(resolver, target, () => [...scoped(target.routine!.body(), layout.newId()), refusal])
        : target,
    );
    const givesFalse = targets.some((target, index) => target !== called.targets[index] || target.form === "unknown");
    return called.op(targets, givesFalse || throws());
  }
  const answers = refuses === "returning" ? mayAnswer : responds;
  const mayStop = refuses !== undefined && called.targets.some((target) => answers(resolver, target));
  return [...called.op(called.targets, mayStop || throws()), ...(mayStop ? [stop(called)] : [])];
}

/** Whether a hook may throw. A package's own middleware is assumed to, unless a model says otherwise. */
function throwsIn({ admitsAll, faults }: Called, { target, cut }: FirstHalf): boolean {
  return cut ? mayThrow(cut.before, admitsAll, faults) : target.form === "external" && !target.isNoise && !admitsAll;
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
  const { resolver } = layout;
  const { tracer } = resolver;
  const anywhere = runOf(layout, hook);
  const { closures, node } = anywhere;
  const found = targetsIn(resolver, onRoute(tracer, anywhere, hook.facts));
  const [origin] = hook.handler.origins();
  const written = hookName(tracer, hook, closures);
  // Ignore a name that is only that of the option, as in `{ preHandler: () => … }`.
  const own = written === hook.unnamed ? undefined : written;
  const name = own ?? hook.unnamed ?? "middleware";
  const targets = found.length > 0 ? found : [foreignHook(name, origin)];
  // The name is found without the route's facts, so that it is the same on every route.
  const guardName = once(() => own ?? nameByContent(resolver, targetsIn(resolver, anywhere)) ?? name);
  const aliases = once(() => hookAliases(hook, closures));
  const asGuard = (target: Target): Target => {
    if (!target.routine && !hook.subject) return target;
    const subject = hook.subject
      ? shownSubject(hook.subject)
      : hookSubject(tracer, guardName(), closures, found.map(resolver.frameOf));
    const label = subject ? `${guardName()} ${subject}` : guardName();
    return { ...target, label, name: target.callee === ANONYMOUS ? guardName() : target.name };
  };
  return {
    name,
    guardName,
    admitsAll: admitsAll(layout, hook),
    faults: hook.faults,
    cutting: { ...cuttingFor(layout, hook.signature), nextCalls: hook.nextCalls?.map((call) => placeOf(call).node) },
    targets: targets.map((target) => ({
      ...target,
      label: target.label ?? name,
      name: target.callee === ANONYMOUS ? name : target.name,
      lifeline: AROUND,
      writer: undefined,
      why: () => "the library runs it around the entry",
    })),
    op(shown, mayRefuse) {
      const isGuard = (hook.isAlwaysGuard ?? mayRefuse) && !shown.every(({ isNoise }) => isNoise);
      return callOp(resolver, node, name, isGuard ? shown.map(asGuard) : shown, {
        via: "around",
        converts: hook.converts,
        aliases,
        ...(isGuard === undefined && { isAfterEntry: true }),
        usesResult: false,
        ...(isGuard && { guard: true, name: guardName() }),
      });
    },
  };
}

function runOf({ at }: Layout, { handler, signature }: Hook): HookRun {
  const { values, node = at, frame } = sourceOf(handler);
  return {
    closures: values().filter((value) => value.kind === "closure"),
    node,
    frame,
    items: argumentsFor(signature),
  };
}

function targetsIn(resolver: Resolver, { closures, node, frame, items }: HookRun): Target[] {
  return closureTargets(resolver, closures, { node, frame, args: () => items });
}

function admitsAll(layout: Layout, { handler, decider }: Hook): boolean {
  const { resolver } = layout;
  const calls = (decider?.handler ?? handler).origins().flatMap((origin) => origin.calls);
  if (calls.some((call) => rowFor(call)?.row.admitsAll?.(call))) return true;
  const overrides = decider ? targetsIn(resolver, onRoute(resolver.tracer, runOf(layout, decider), decider.facts)) : [];
  return overrides.length > 0 && !overrides.some(({ routine }) => mayThrow(routine!.body()));
}

/** The target for a package's own middleware, or for one that could not be traced. */
function foreignHook(name: string, origin: PackageValue | undefined): Target {
  const made = origin?.calls.at(-1);
  const subject = made && modelledSubject(made);
  const isPlumbing =
    origin && origin.libraries.some(({ family, plumbing }) => family === "Noise" || plumbing?.test(origin.path));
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
