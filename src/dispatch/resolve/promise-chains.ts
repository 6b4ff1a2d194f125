// Places the callbacks of promise chains, and immediately invoked async functions, by when they are waited for.
import type { Op, RunOp, Target } from "../../flow/code.js";
import { attempt, block, leavesOf } from "../../flow/model.js";
import { passingOn } from "../../flow/rejections.js";
import { isSureAfter, nodesBetween } from "../../summary/kept.js";
import {
  allLowered,
  type CallSite,
  type Chain,
  type Handover,
  type Link,
  type Lowered,
  type Waited,
} from "../../summary/lowered.js";
import { makesPromise, pathOf, triesAround } from "../../summary/promises.js";
import { idOf, ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import { calleeOf, isAsync, isInvocation, methodCall, ownNodes, unwrap, type Invocation } from "../../syntax/nodes.js";
import type { Frame } from "../values/value.js";
import { rejectionOf } from "./endings.js";
import { isOwnMethod, resolveHandover } from "./handovers.js";
import type { Resolver } from "./resolver.js";
import { caughtBy, describeWait, waitFields, waitOf } from "./waits.js";

export function resolveChain(
  resolver: Resolver,
  chain: Chain,
  frame: Frame,
  resolve: (steps: Lowered[]) => Op[],
): Op[] {
  const from = startOfPromise(resolver, chain, frame);
  return [
    ...resolve(chain.steps.slice(0, from)),
    ...withLinks(resolver, chain, resolve(chain.steps.slice(from)), frame),
  ];
}

/** The index of the first step whose failure the chain's handlers see. They do not see that of `b` in `a(b()).catch(c)`. */
function startOfPromise({ tracer }: Resolver, { steps, links }: Chain, frame: Frame): number {
  const promise = unwrap(methodCall(links[0]!.call)!.receiver);
  if (!ts.isCallExpression(promise) || makesPromise(promise)) return 0;
  const holds = (fits: (step: Lowered) => boolean) => (step: Lowered) => allLowered([step]).some(fits);
  const start = steps.findIndex(holds((step) => step.kind === "invoke" && step.node === promise));
  const isWaitedFor = (given: ts.Node): boolean => isInvocation(given) && waitOf(tracer, given, frame).when === "now";
  if (start < 0 || promise.arguments.map(unwrap).some(isWaitedFor)) return 0;
  // The earlier calls of a builder chain count as part of the promise.
  const isApart = (step: Lowered): boolean =>
    step.kind === "implicit" || ("node" in step && step.node.pos !== promise.pos);
  return steps.slice(0, start).findLastIndex(holds(isApart)) + 1;
}

function withLinks(resolver: Resolver, chain: Chain, made: Op[], frame: Frame): Op[] {
  const { node, isStart, ifNotWaited } = chain;
  const links = chain.links.filter(({ call }) => !isOwnMethod(resolver.project, call));
  const inLine = (): Op[] =>
    links.reduce((ops, link) => withLink(resolver, ops, link, frame, synchronousThrower(resolver, made)), made);
  const wait = waitOf(resolver.tracer, node, frame);
  if (wait.when === "now") return isStart ? caughtBy(node, wait, inLine()) : [];
  if (ifNotWaited !== "callbacks") return ifNotWaited === "in line" ? inLine() : made;
  const runs = links.flatMap(({ callbacks }) => callbacks).flatMap((each) => resolveHandover(resolver, each, frame));
  return [...made, ...runs.map((run) => ({ ...run, call: { ...run.call, rejects: true } }))];
}

/** The name of the call that starts a chain, if its function is not async and so may throw before it has a promise. */
function synchronousThrower({ scopeOf }: Resolver, made: Op[]): string | undefined {
  const call = made.find((op) => op.kind === "call");
  const throwsAtOnce = (target: Target): boolean =>
    target.routine?.isAsync === false &&
    ownNodes(scopeOf(target), ts.isThrowStatement).some((each) => triesAround(each).length === 0);
  return call?.targets.some(throwsAtOnce) ? call.name : undefined;
}

function withLink(resolver: Resolver, tried: Op[], link: Link, frame: Frame, throwsAtOnce?: string): Op[] {
  const { settles, callbacks, id } = link;
  const catching = (handler: Op[]): Op => {
    const caught = attempt({ try: tried, catch: handler });
    return throwsAtOnce ? passingOn(caught, `${throwsAtOnce} itself`) : caught;
  };
  const [first, second] = callbacks.map((each) => resolveHandover(resolver, { ...each, how: "inline" }, frame));
  if (!first) return tried;
  if (settles !== "then") return [settles === "catch" ? catching(first) : attempt({ try: tried, finally: first })];
  if (!second) return [...tried, ...first];
  const leave: Op = { kind: "exit", how: "break", target: id, written: "return" };
  return [block<Op>("scope", "", [catching([...second, leave]), ...first], id)];
}

/** Resolves an immediately invoked function literal. */
export function resolveInPlace(resolver: Resolver, site: Handover, call: Invocation, frame: Frame): Op[] {
  const runs = resolveHandover(resolver, site, frame);
  if (!isAsync(site.node)) return runs;
  const wait = waitOf(resolver.tracer, call, frame);
  if (wait.when === "now") return caughtBy(call, wait, runs);
  const label = describeWait(call, wait, "in the background");
  return runs.map((run): RunOp => ({
    ...run,
    how: "callback",
    label,
    call: { ...run.call, ...waitFields(call, wait) },
  }));
}

function isLazyQuery([op]: Op[]): boolean {
  return op?.kind === "call" && op.targets.every(({ isLazy, isLink }) => isLazy && !isLink);
}

/** Boxes a lazy query that is kept for a batch, if its function may leave before the batch sends it. */
export function untilBatch(site: CallSite, ops: Op[]): Op[] {
  if (site.kind !== "invoke" || !isLazyQuery(ops)) return ops;
  const { legs, end, carrier } = pathOf(site.node);
  if (end !== "given" || legs.length !== 2 || !legs[1]!.isListed) return ops;
  const leaves = (node: ts.Node): boolean => ts.isThrowStatement(node) || ts.isReturnStatement(node);
  if (!nodesBetween(site.node, legs[1]!.from).own.some(leaves)) return ops;
  return [block("callback", `given to ${writtenName(calleeOf(carrier.parent as Invocation))}`, ops)];
}

/** Whether a call builds a lazy query that is stored under a name, and that every run sends by awaiting that name. */
export function isSentAtWait(site: CallSite, ops: Op[]): boolean {
  if (site.kind !== "invoke" || !isLazyQuery(ops)) return false;
  const { legs, end } = pathOf(site.node);
  const use = legs[1]?.from;
  if (!use || legs.length > 2 || end !== "awaited" || legs[0].calls.length > 0) return false;
  const isSure = isSureAfter(site.node, use) && isSureAfter(use, site.node);
  return isSure && !nodesBetween(site.node, use).own.some(ts.isReturnStatement);
}

/**
 * The ops at the place where an earlier promise is waited for.
 * @param started The ops of the step that started the promise.
 */
export function resolveWaited({ start }: Waited, started: Op[]): Op[] {
  if (isSentAtWait(start, started)) return started.map((op) => (op.kind === "call" ? { ...op, awaited: true } : op));
  const call = start.kind === "invoke" ? start.node : start.call!;
  const promise = idOf(call);
  const calls = leavesOf(started).flatMap((op) => (op.kind === "run" ? [op.call] : op.kind === "call" ? [op] : []));
  if (!calls.some((each) => each.promise === promise)) return [];
  const own = rejectionOf(call, true);
  if (own.length > 0) return own;
  const name = writtenName((pathOf(call).holder as ts.Expression | undefined) ?? calleeOf(call));
  return [{ kind: "rejection", promise, label: `${name} fails` }];
}
