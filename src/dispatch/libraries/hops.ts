// Attaches to a sending call the project's functions that it runs, or that it reaches by a key.
import { once, uniqueBy } from "../../base/collections.js";
import type { CallOp, Op, Target } from "../../flow/code.js";
import { leavesOf } from "../../flow/model.js";
import type { LibraryCall } from "../../libraries/code.js";
import { rowFor } from "../../libraries/rows.js";
import { nameNode } from "../../syntax/names.js";
import { calleeOf, type Invocation } from "../../syntax/nodes.js";
import type { Resolver } from "../resolve/resolver.js";
import type { Frame, Value, Values } from "../values/value.js";
import { configuredHop } from "./configured-hops.js";
import { libraryCall } from "./library-call.js";
import { targetsOfProcedure } from "./routes.js";
import { opsOf, type Sender } from "./scripts.js";
import { searchIn } from "./search.js";
import { sourceOf } from "./source.js";

interface Send {
  send: LibraryCall;
  /** The last call of its chain. */
  last: LibraryCall;
}

export function withHops(
  resolver: Resolver,
  calls: CallOp[],
  node: Invocation,
  frame: Frame,
  callees: Values,
): CallOp[] {
  return calls.map((call) => {
    const sender = { node: nameNode(calleeOf(node)), frame };
    const withInside = (target: Target): Target => {
      const configured = configuredHop(resolver, target, node, frame);
      if (configured) {
        const inside = once(() => opsOf(resolver, configured.script(), { ...sender, package: "" }));
        return { ...configured.target, inside };
      }
      const mayRun = !target.routine && (target.effect || (target.form === "external" && !target.isNoise));
      // If the row describes an effect but this call is not one, the call runs nothing.
      const sends = (mayRun ? sendsOf(resolver, target, node, frame, callees) : []).filter(
        ({ send }) =>
          target.effect ?? !(rowFor(send)!.row.effect ?? rowFor(send)!.row.executes ?? rowFor(send)!.row.verb),
      );
      return sends.length === 0
        ? target
        : { ...target, inside: once(() => insideOf(resolver, sends, { ...sender, target })) };
    };
    const isDetached = (callee: Value): boolean =>
      callee.kind === "external" && rowFor(libraryCall(resolver.tracer, callee, node, frame))?.row.isDetached === true;
    return {
      ...call,
      awaited: call.awaited && !callees.every(isDetached),
      targets: call.targets.flatMap(
        (target) => calledInProcess(resolver, target, node, frame, callees) ?? withInside(target),
      ),
    };
  });
}

/** The targets of a call that a package forwards to a procedure in the same process. It is a plain call, not a hop. */
function calledInProcess(
  resolver: Resolver,
  target: Target,
  node: Invocation,
  frame: Frame,
  callees: Values,
): Target[] | undefined {
  const procedures = callees.flatMap((callee) => {
    if (callee.kind !== "external" || target.routine || !target.owners.includes(callee.origin.package)) return [];
    const call = libraryCall(resolver.tracer, callee, node, frame);
    return rowFor(call)?.row.calls?.(call) ?? [];
  });
  if (procedures.length === 0) return undefined;
  const found = targetsOfProcedure(
    resolver,
    procedures.flatMap((each) => sourceOf(each).values()),
  );
  if (found.length === 0)
    return [{ ...target, form: "unknown", why: () => "its procedure was not found in the router" }];
  return found.map((each) => ({
    ...each,
    name: target.name,
    label: target.name,
    isAnonymous: false,
    returnsPromise: () => true,
  }));
}

/** The sending call in the chain that matches the target, for each possible value of the callee. */
function sendsOf({ tracer }: Resolver, target: Target, node: Invocation, frame: Frame, callees: Values): Send[] {
  return callees.flatMap((callee) => {
    if (callee.kind !== "external" || !target.owners.includes(callee.origin.package)) return [];
    const last = libraryCall(tracer, callee, node, frame);
    const isSend = (call: LibraryCall): boolean =>
      (call.name === target.name || call.name === "()") && rowFor(call)?.row.runs !== undefined;
    const send = [...last.receiver.calls, last].findLast(isSend);
    return send ? [{ send, last }] : [];
  });
}

function insideOf(resolver: Resolver, sends: Send[], sender: Omit<Sender, "package">): Op[] {
  const search = searchIn(resolver.tracer);
  const each = sends.map(({ send, last }) =>
    opsOf(resolver, rowFor(send)!.row.runs!(send, search, last), { ...sender, package: send.receiver.package }),
  );
  const branches = uniqueBy(each, (ops) =>
    targetsIn(ops)
      .map(({ id }) => id)
      .join(),
  ).map((steps) => ({
    label: targetsIn(steps)[0]?.callee ?? "something else",
    steps,
  }));
  return branches.length === 1 ? branches[0]!.steps : [{ kind: "choice", form: "dispatch", branches }];
}

function targetsIn(ops: Op[]): Target[] {
  return leavesOf(ops).flatMap((op) => (op.kind === "call" ? op.targets : []));
}
