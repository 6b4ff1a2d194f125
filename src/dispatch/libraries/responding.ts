// Places the hooks that start when the response is sent, in a handler that continues after sending it.
import { callsAmong, type CallOp, type Op, type Target } from "../../flow/code.js";
import { block, CLIENT, mapBranches } from "../../flow/model.js";
import type { Resolver } from "../resolve/resolver.js";
import { withBody } from "./next-call.js";

/** The ops of a hook that starts when the response is sent. */
export interface Started {
  ops: Op[];
  /** Whether it waits until the response has been fully sent. */
  isLate: boolean;
}

interface Placing {
  resolver: Resolver;
  hooks: Started[];
  /** How many of the hooks, from the first, have been placed at a call that sends the response. */
  placed: number;
}

/** The most levels of helpers to search for the call that sends the response. */
const MOST_DEPTH = 2;

export function isResponse({ effect }: Target): boolean {
  return effect?.system === CLIENT && effect.subject === undefined;
}

function sendsResponse(target: Target, depth: number): boolean {
  if (!target.routine) return isResponse(target);
  const calls = depth > 0 ? [...target.routine.calls()] : [];
  return calls.some(({ targets }) => targets.some((each) => sendsResponse(each, depth - 1)));
}

/** @param hooks The hooks, in the order in which they run. */
export function withHooksAtResponse(resolver: Resolver, body: Op[], hooks: Started[]): { ops: Op[]; placed: number } {
  const placing: Placing = { resolver, hooks, placed: 0 };
  const ops = hooks.length > 0 ? place(placing, body, [], [], MOST_DEPTH) : body;
  return { ops: placing.placed > 0 ? ops : body, placed: placing.placed };
}

function isDrawn({ targets }: CallOp): boolean {
  return targets.some(({ isNoise, isLink }) => !isNoise && !isLink);
}

function givesPromise({ targets }: CallOp): boolean {
  return targets.some((target) => target.returnsPromise());
}

/**
 * @param later The calls that may follow these ops.
 * @param outside Those that follow even if their function returns.
 */
function place(placing: Placing, ops: Op[], later: CallOp[], outside: CallOp[], depth: number): Op[] {
  return ops.flatMap((op, index): Op[] => {
    const rest = ops.slice(index + 1);
    const returns = rest.some((each) => each.kind === "exit" && each.how === "return");
    const following = [...callsAmong(rest), ...(returns ? outside : later)].filter(isDrawn);
    if ("branches" in op) return [mapBranches(op, (inner) => place(placing, inner, following, outside, depth))];
    if (op.kind !== "call" || !op.targets.some((target) => sendsResponse(target, depth))) return [op];
    if (op.targets.some(isResponse)) return following.length > 0 ? [op, ...hooksAt(placing, op, following)] : [op];
    const targets = op.targets.map((target) => {
      const body = target.routine && place(placing, target.routine.body(), following, following, depth - 1);
      return body ? withBody(placing.resolver, target, () => body) : target;
    });
    return [{ ...op, targets }];
  });
}

/**
 * The hooks run within the call, up to the first that is async, or all through if the call is awaited. The others run
 * once the handler waits, or has ended.
 */
function hooksAt(placing: Placing, send: CallOp, following: CallOp[]): Op[] {
  const { hooks } = placing;
  const followsAsync = (at: number): boolean => callsAmong(hooks[at - 1]?.ops ?? []).some(givesPromise);
  const firstLate = hooks.findIndex(({ isLate }, at) => isLate || (!send.awaited && followsAsync(at)));
  const count = firstLate < 0 ? hooks.length : firstLate;
  const waits = send.awaited || following.some((call) => call.awaited && givesPromise(call));
  placing.placed = Math.max(placing.placed, waits ? hooks.length : count);
  const first = hooks.slice(0, count).flatMap(({ ops }) => ops);
  const others = waits ? hooks.slice(count).flatMap(({ ops }) => ops) : [];
  const meanwhile = others.length > 0 ? [block("callback", "while the handler waits", others)] : [];
  return [...(send.awaited ? first : unawaited(first)), ...meanwhile];
}

function unawaited(ops: Op[]): Op[] {
  return ops.map((op) =>
    "branches" in op ? mapBranches(op, unawaited) : op.kind === "call" ? { ...op, awaited: false } : op,
  );
}
