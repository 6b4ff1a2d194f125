// Splits a middleware at its call of `next`, so that the rest of the request can be drawn between the halves.
import { callsAmong, withoutCalls, type CallOp, type Op, type RunOp, type Target } from "../../flow/code.js";
import {
  attempt,
  block,
  choice,
  leavesOf,
  mapBranches,
  otherwise,
  type Block,
  type Branch,
  type Exit,
} from "../../flow/model.js";
import type { LibraryCall } from "../../libraries/code.js";
import { rowFor } from "../../libraries/rows.js";
import { ts } from "../../syntax/compiler.js";
import { nameNode, thrownName, writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  declaredName,
  isInvocation,
  isWithin,
  ownNodes,
  scopeOf,
  unwrap,
  type Invocation,
} from "../../syntax/nodes.js";
import type { Resolver } from "../resolve/resolver.js";
import type { Frame, Value } from "../values/value.js";
import { stepsTowards } from "./dispatcher-steps.js";
import { libraryCallsAt } from "./library-call.js";
import { skipsRoute } from "./passing.js";

/**
 * How some steps may end: by calling `next`, by an exit before that, by falling through (`on`), or by leaving `next` to
 * a callback (`pending`).
 */
export type Outcome = "next" | "return" | "throw" | "on" | "pending";

/** The steps that run after `next` finishes, and the handlers of the `try` that contains both. */
export interface Stage {
  steps: Op[];
  catch?: Op[];
  finally?: Op[];
}

export interface Halves {
  before: Op[];
  outcomes: Set<Outcome>;
  /** One stage for each `try`, innermost first. The last has no handlers. */
  stages: Stage[];
  /** Whether those stages wait for the rest of the request. */
  waitsForNext: boolean;
}

/** How the function resumes after one of its calls of `next`. */
interface Resumption {
  /** The branch that makes this call. */
  head?: Omit<Branch<Op>, "steps">;
  stages: Stage[];
  isAwaited: boolean;
}

interface Cut {
  before: Op[];
  outcomes: Set<Outcome>;
  resumptions: Resumption[];
}

export interface Cutting {
  resolver: Resolver;
  /** The parameter that is `next`, or holds it. */
  next?: Value;
  nextName?: string;
  /** Other calls that count as `next`. */
  nextCalls?: Invocation[];
  nextTakesError?: boolean;
  skips?: string[];
  /** See `Layer`. */
  dispatches?: ts.Node[];
  newId(): string;
}

interface Position extends Cutting {
  /** The frames of the current call stack, starting with the middleware. */
  frames: Frame[];
  /** Whether this point was reached through a test or a `catch`. */
  isInBranch: boolean;
  /** Whether the function's own `catch` would stop a `throw` here from reaching the library. */
  isCaught?: boolean;
}

const MOST_DEPTH = 6;
export const RETURN: Exit = { kind: "exit", how: "return" };
export const THROW: Exit = { kind: "exit", how: "throw" };

export function cutAtNext(cutting: Cutting, target: Target): Halves {
  const frames = [cutting.resolver.frameOf(target)];
  const { before, outcomes, resumptions } = cutBody({ ...cutting, frames, isInBranch: false }, target);
  const { stages = [{ steps: [] }], isAwaited = true } = merged(resumptions) ?? {};
  return { before, outcomes, stages, waitsForNext: isAwaited };
}

/** A copy of a target with its body replaced. */
export function withBody(resolver: Resolver, target: Target, body: () => Op[]): Target {
  const routine = resolver.routine(resolver.scopeOf(target), () => resolver.frameOf(target));
  const changes = {
    body,
    calls: () => callsAmong(body()),
    shared: () => routine,
    withoutData: () => routine,
    merged: () => routine,
    isExpression: false,
  };
  return { ...target, routine: Object.assign(routine, changes) };
}

/** Wraps steps in a scope, so that a `return` leaves only that scope. */
export function scoped(ops: Op[], id: string): Op[] {
  const change = (steps: Op[]): Op[] =>
    steps.map((op) => {
      if (op.kind === "exit" && op.how === "return") return { ...op, how: "break", target: id, written: "return" };
      return "branches" in op ? mapBranches(op, change) : op;
    });
  return hasExit(ops, "return") ? [block("scope", "", change(ops), id)] : ops;
}

function hasExit(ops: Op[], how: Exit["how"]): boolean {
  return leavesOf(ops).some((op) => op.kind === "exit" && op.how === how);
}

export function doesSomething(ops: Op[] = []): boolean {
  return callsAmong(ops).length > 0 || hasExit(ops, "throw");
}

function endsInExit(ops: Op[]): boolean {
  return ops.some(({ kind }) => kind === "exit");
}

function cutBody(at: Position, target: Target): Cut {
  const body = target.routine!.body();
  const leadsOn = (call: CallOp): boolean => writtenAs(at, call).some((node) => at.dispatches!.includes(node));
  return cutSteps(at, at.dispatches ? stepsTowards(body, leadsOn) : body);
}

function cutSteps(at: Position, ops: Op[]): Cut {
  const all: Cut = { before: [], outcomes: new Set(), resumptions: [] };
  for (const [index, op] of ops.entries()) {
    const { before, outcomes, resumptions } = cutOp(at, op, ops[index + 1]);
    const rest = resumptions.length > 0 ? withoutNext(ops.slice(index + 1)) : [];
    all.before.push(...before);
    all.resumptions.push(...resumptions.map((each) => followedBy(each, rest)));
    if (outcomes.delete("pending")) {
      all.before.push(...ops.slice(index + 1));
      return { ...all, outcomes: new Set([...all.outcomes, ...outcomes]) };
    }
    for (const outcome of outcomes) if (outcome !== "on") all.outcomes.add(outcome);
    if (!outcomes.has("on")) return all;
  }
  all.outcomes.add("on");
  return all;
}

function withoutNext(ops: Op[]): Op[] {
  return withoutCalls(ops, ({ targets }) => targets.every(({ isNext }) => isNext));
}

function followedBy(resumption: Resumption, rest: Op[]): Resumption {
  const stages = resumption.stages.map((stage) => ({ ...stage }));
  // If a `try` block returns, the rest runs only after its `catch`.
  const returning = stages.findIndex(({ steps }) => endsInExit(steps));
  const open = returning < 0 ? stages.at(-1)! : stages.slice(returning).findLast((stage) => stage.catch);
  if (returning >= 0 && open?.catch && !endsInExit(open.catch)) open.catch = [...open.catch, ...rest];
  if (returning < 0 && rest.length > 0) {
    const mayHaveLeft = stages
      .slice(0, -1)
      .some((stage) => hasExit([...stage.steps, ...(stage.catch ?? [])], "return"));
    open!.steps = [
      ...open!.steps,
      ...(mayHaveLeft && !open!.steps.length ? [choice("it has not returned", rest)] : rest),
    ];
  }
  return { ...resumption, stages };
}

function plain(op: Op, ...outcomes: Outcome[]): Cut {
  return { before: [op], outcomes: new Set(outcomes), resumptions: [] };
}

function cutOp(at: Position, op: Op, following: Op | undefined): Cut {
  if (op.kind === "exit") return plain(op, op.how === "return" || op.how === "throw" ? op.how : "on");
  if (op.kind === "call" && at.dispatches && writtenAs(at, op).some((node) => node === at.dispatches!.at(-1)))
    return cutNext(at, { ...op, hasArguments: false }, following);
  if (op.kind === "call" && runsNextAtOnce(at, op)) {
    const { before, ...passed } = cutNext(at, { ...op, hasArguments: false }, following);
    return { ...passed, before: [op, ...before] };
  }
  if (op.kind === "call")
    return op.targets.some(({ isNext }) => isNext) || isNextCall(at, op) ? cutNext(at, op, following) : cutCall(at, op);
  if (op.kind === "run") {
    // This handles `next` passed by name, as in `.catch(next)`.
    if (op.how === "inline" && isNextByName(at, op.call.name)) return cutNext(at, op.call, following);
    const inner = cutRun(at, op);
    return inner ? afterCall(inner.run, [inner], op.how === "inline") : plain(op, "on");
  }
  if (!("branches" in op)) return plain(op, "on");
  return op.kind === "try" ? cutTry(at, op) : cutBlock(at, op);
}

/**
 * Whether a package's call runs `next` at once, as in `storage.run(store, next)` or
 * `helmet()(request, response, next)`.
 */
function runsNextAtOnce(at: Position, op: CallOp): boolean {
  const { tracer } = at.resolver;
  const frame = at.frames.at(-1)!;
  const runsAtOnce = (call: LibraryCall): boolean =>
    rowFor(call)?.row.callback === "now" || (call.name === "()" && rowFor(call)?.library.family === "Noise");
  return writtenAs(at, op)
    .filter((node) => libraryCallsAt(tracer, node, frame).some(runsAtOnce))
    .some((node) => node.arguments.some((given) => namesNext(at, given)));
}

/** The call expressions in the source that an op may come from. */
function writtenAs({ resolver, frames }: Position, { name, site }: CallOp): ts.CallExpression[] {
  return ownNodes(frames.at(-1)!.scope, ts.isCallExpression).filter(
    (node) =>
      writtenName(calleeOf(node)) === name && resolver.project.siteOf(nameNode(calleeOf(node))).line === site.line,
  );
}

function namesNext({ resolver, frames, next }: Position, node: ts.Expression): boolean {
  return ts.isIdentifier(node) && resolver.tracer.valuesOf(node, frames.at(-1)!).some(({ key }) => key === next?.key);
}

function isNextCall(at: Position, op: CallOp): boolean {
  return at.nextCalls !== undefined && writtenAs(at, op).some((node) => at.nextCalls!.includes(node));
}

function isNextByName(at: Position, name: string): boolean {
  return ownNodes(at.frames.at(-1)!.scope, ts.isCallExpression)
    .flatMap((call) => call.arguments)
    .some((given) => writtenName(given) === name && namesNext(at, given));
}

function cutNext(at: Position, call: CallOp, following: Op | undefined): Cut {
  const passed = {
    before: [RETURN],
    resumptions: [{ stages: [{ steps: [] }], isAwaited: call.awaited && !call.skipsCatch }],
  };
  if (!at.nextTakesError || call.hasArguments === false) return { ...passed, outcomes: new Set(["next"]) };
  const withArguments = at.skips ? writtenAs(at, call).filter((node) => node.arguments.length > 0) : [];
  if (withArguments.length > 0 && withArguments.every((node) => skipsRoute(node, at)))
    return { before: [], outcomes: new Set(["on"]), resumptions: [] };
  // Keep it as a call if a `catch` is around it, since `next(error)` skips the `catch` and a `throw` would not. Also
  // keep it if it names a status, since it is then drawn as that response.
  if (at.isCaught || (following?.kind === "exit" && following.status)) return plain(call, "on");
  const isLast = following === undefined || following.kind === "exit";
  if (at.isInBranch && isLast) return plain(throwOf(at, call), "throw");
  // The argument may be either an error or undefined, so draw both.
  const maybe = choice<Op>("it passes an error", [THROW]);
  return isLast
    ? { ...passed, before: [maybe, RETURN], outcomes: new Set(["throw", "next"]) }
    : plain(maybe, "throw", "on");
}

/** The throw that is equivalent to `next(error)`. If the error is created in place, it has its name and status. */
function throwOf(at: Position, call: CallOp): Exit {
  const [error] = writtenAs(at, call).flatMap((node) => node.arguments.map(unwrap));
  if (!error || !isInvocation(error)) return THROW;
  const status = argumentsOf(error)
    .filter(ts.isNumericLiteral)
    .find(({ text }) => /^[45]\d\d$/.test(text));
  return { ...THROW, thrown: [thrownName(error), status?.text].filter(Boolean).join(" ") || undefined };
}

function cutBlock(at: Position, source: Block<Op>): Cut {
  const isChoice = source.kind === "choice";
  const cuts = source.branches.map(({ steps }) => cutSteps({ ...at, isInBranch: at.isInBranch || isChoice }, steps));
  const outcomes = new Set(cuts.flatMap((cut) => [...cut.outcomes]));
  // Every branch of `Promise.race([next(), timer])` starts, so `next` is called if any branch is sure to call it.
  const isPassed = source.kind === "parallel" && cuts.some((cut) => [...cut.outcomes].join() === "next");
  if (isPassed) outcomes.delete("on");
  else if (!isChoice && source.kind !== "scope") outcomes.add("on");
  const resumptions = source.branches.flatMap(({ steps: _steps, ...head }, index) =>
    cuts[index]!.resumptions.map((each) => (isChoice && head.role !== "otherwise" ? { ...each, head } : each)),
  );
  const branches = source.branches.map((branch, index) => ({ ...branch, steps: cuts[index]!.before }));
  // The steps after `next` may break out of this block, so recreate it around them.
  const inBlock = (steps: Op[]): Op[] =>
    source.id && hasExit(steps, "break") ? [block("scope", "", steps, source.id)] : steps;
  const kept = resumptions.map((each) => ({
    ...each,
    stages: each.stages.map((stage) => ({ ...stage, steps: inBlock(stage.steps) })),
  }));
  return { before: [{ ...source, branches }], outcomes, resumptions: kept };
}

function cutTry(at: Position, source: Block<Op>): Cut {
  const part = (role: Branch["role"]): Op[] | undefined => source.branches.find((each) => each.role === role)?.steps;
  const [caught, last] = [part("catch"), part("finally")];
  const handled = caught && cutSteps({ ...at, isInBranch: true }, caught);
  const swallows = handled && [...handled.outcomes].join() !== "throw";
  const tried = cutSteps({ ...at, isCaught: at.isCaught || swallows }, part("try")!);
  const closing = last && cutSteps(at, last);
  const outcomes = new Set([...tried.outcomes].filter((each) => each !== "throw" || !handled));
  const inside = merged(tried.resumptions);
  const mayFail = !inside || doesSomething(tried.before);
  for (const outcome of (mayFail && handled?.outcomes) || []) outcomes.add(outcome);
  if (closing?.resumptions.length) {
    const before = [attempt({ try: tried.before, catch: handled?.before, finally: closing.before })];
    return { ...closing, before };
  }
  const resumptions = (handled?.resumptions ?? []).map((each) => followedBy(each, last ?? []));
  if (inside) {
    const handlers = { catch: inside.isAwaited && caught ? withoutNext(caught) : undefined, finally: last };
    const stages = [...inside.stages.slice(0, -1), { ...inside.stages.at(-1)!, ...handlers }, { steps: [] }];
    resumptions.unshift({ ...inside, stages });
  }
  const unpassed = resumptions.length > 0 && last ? [choice("it has not called next", last)] : last;
  const mayLeave = mayFail || outcomes.size > 1;
  const before = mayLeave ? [attempt({ try: tried.before, catch: handled?.before, finally: unpassed })] : tried.before;
  return { before, outcomes, resumptions };
}

/** Merges several resumptions into one, which has a choice among them at each stage. */
function merged(all: Resumption[]): Resumption | undefined {
  if (all.length <= 1) return all[0];
  const depth = Math.max(...all.map(({ stages }) => stages.length));
  const stages = Array.from({ length: depth }, (_, index): Stage => {
    const each = all.map(({ stages: own }) => own[index - depth + own.length]);
    const slot = (key: keyof Stage, absent: Op[]): Op[] | undefined => {
      const lists = each.map((stage) => stage?.[key]);
      const some = lists.filter((steps) => steps !== undefined);
      if (some.length === 0 || (key === "steps" && !some.some(doesSomething)))
        return some.find(endsInExit) && some.every(endsInExit) ? [RETURN] : undefined;
      const [first] = lists;
      if (first && lists.every((steps) => steps?.length === first.length && steps.every((op, at) => op === first[at])))
        return first;
      const branches = all.map(({ head }, at): Branch<Op> => {
        const steps = lists[at] ?? absent;
        return at === all.length - 1 ? otherwise(steps) : { label: "it called next early", ...head, steps };
      });
      return [{ kind: "choice", branches }];
    };
    return { steps: slot("steps", []) ?? [], catch: slot("catch", [THROW]), finally: slot("finally", []) };
  });
  return { stages, isAwaited: all.some(({ isAwaited }) => isAwaited) };
}

/** Whether a function can reach `next`: as an argument, through its closure, or through a callback that can. */
function canReachNext(at: Position, frame: Frame): boolean {
  const isInside = (inner: Frame | undefined): boolean =>
    inner !== undefined && (at.frames.includes(inner) || isInside(inner.parent));
  const { next, nextName = "next", resolver } = at;
  const isNext = ({ key }: Value): boolean => key === next?.key || key === `${next?.key}.${nextName}`;
  const isWrittenWithNext = (value: Value): boolean =>
    value.kind === "object" &&
    value.node.properties.some((each) => declaredName(each) === nextName || ts.isSpreadAssignment(each)) &&
    resolver.tracer.read([value], nextName).some(isNext);
  const holdsNext = (value: Value): boolean =>
    value.kind === "closure" ? isInside(value.frame) : isNext(value) || isWrittenWithNext(value);
  if (at.dispatches) return at.dispatches.some((call) => scopeOf(call) === frame.scope);
  if (!next && !at.nextCalls) return false;
  if (at.nextCalls?.some((node) => isWithin(node, frame.scope))) return true;
  return isInside(frame.parent) || (frame.args?.() ?? []).some((item) => item.values().some(holdsNext));
}

interface Inner extends Omit<Cut, "before"> {
  target: Target;
}

/** Splits a function that the middleware calls, if that function calls `next`. */
function cutTarget(at: Position, target: Target): Inner | undefined {
  if (!target.routine || at.frames.length > MOST_DEPTH) return undefined;
  const frame = at.resolver.frameOf(target);
  if (at.frames.some(({ scope }) => scope === frame.scope) || !canReachNext(at, frame)) return undefined;
  const { before, outcomes, resumptions } = cutBody({ ...at, frames: [...at.frames, frame] }, target);
  const inside = merged(resumptions);
  if (!inside && !(at.nextTakesError && outcomes.has("throw"))) return undefined;
  // Its second half is inlined in the middleware's, so wrap it in a scope for its `return`.
  const own = (steps: Op[] | undefined): Op[] | undefined => steps && scoped(steps, at.newId());
  const stages = inside?.stages.map((stage) => ({
    steps: own(stage.steps)!,
    catch: own(stage.catch),
    finally: own(stage.finally),
  }));
  return {
    target: withBody(at.resolver, target, () => before),
    outcomes: new Set([...outcomes].map((each) => (each === "return" ? "on" : each))),
    resumptions: inside ? [{ ...inside, head: undefined, stages: stages! }] : [],
  };
}

function cutRun(at: Position, run: RunOp): (Omit<Cut, "before"> & { run: RunOp }) | undefined {
  const { call } = run;
  const cuts = call.targets.map((target) => cutTarget(at, target));
  const inner = cuts.find(Boolean);
  const targets = call.targets.map((target, index) => cuts[index]?.target ?? target);
  return inner && { ...inner, run: { ...run, call: { ...call, targets } } };
}

function cutCall(at: Position, call: CallOp): Cut {
  const cuts = call.targets.map((target) => {
    const runs = call.handovers(target).map((run) => ({ run, cut: cutRun(at, run) }));
    const own = cutTarget(at, target);
    const handed = runs.find(({ cut }) => cut?.resumptions.length);
    const waits = own !== undefined || call.awaited || handed?.run.how === "inline";
    const isChanged = own !== undefined || runs.some(({ cut }) => cut);
    return { target: own?.target ?? target, runs, inner: own ?? handed?.cut, waits, isChanged };
  });
  if (!cuts.some(({ isChanged }) => isChanged)) return plain(call, "on");
  const changed: CallOp = {
    ...call,
    targets: cuts.map(({ target }) => target),
    handovers: ({ id }) =>
      cuts.find(({ target }) => target.id === id)?.runs.map(({ run, cut }) => cut?.run ?? run) ?? [],
  };
  const inners = cuts.map(({ inner }) => inner ?? plain(call, "on"));
  return afterCall(
    changed,
    inners,
    cuts.some(({ waits }) => waits),
  );
}

/** @param waits Whether the following steps wait for the call. If not, they run before `next` does. */
function afterCall(op: Op, inners: Omit<Cut, "before">[], waits: boolean): Cut {
  const outcomes = new Set(inners.flatMap((inner) => [...inner.outcomes]));
  const resumptions = inners.flatMap((inner) => inner.resumptions);
  if (resumptions.length === 0) return { before: [op], outcomes: outcomes.add("on"), resumptions };
  if (waits) {
    const exit = outcomes.has("on") ? choice<Op>("it has called next", [RETURN]) : RETURN;
    return { before: [op, exit], outcomes, resumptions };
  }
  const ended = resumptions.map((each) => followedBy(each, [RETURN]));
  return { before: [op], outcomes: outcomes.has("on") ? outcomes : outcomes.add("pending"), resumptions: ended };
}
