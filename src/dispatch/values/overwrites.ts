// Flow-sensitive reads of properties. A property has every value that is written to it, unless the order of the writes
// and the read is known.
import { ts } from "../../syntax/compiler.js";
import { isAccess, isAssignment, isFn, isWithin, ownNodes, type Access } from "../../syntax/nodes.js";
import { print } from "../../syntax/print.js";
import { memberOf } from "./members.js";
import { compareMoments, frequencyOf, inOrderOfMoments, isTied, type Frequency } from "./moments.js";
import { possibleMembers } from "./possible.js";
import { isNothing, union, type Frame, type Moment, type Tracer, type Values } from "./value.js";
import { boundTo, writesTo, type Write } from "./writes.js";

/** The values of `receiver.name` at this point, without the functions that an earlier write is sure to have replaced. */
export function latestMember(tracer: Tracer, receivers: Values, node: Access, name: string, frame: Frame): Values {
  return builderBefore(tracer, receivers, node, name) ?? memberAt(tracer, receivers, node, name, { node, frame });
}

/** Whether there are several values and one is a function. Only then is it worth ordering the writes. */
export function hasRivalFunctions(values: Values): boolean {
  return values.some(({ kind }) => kind === "closure") && values.filter((value) => !isNothing(value)).length > 1;
}

/** @param node The access or the pattern that reads it. */
export function memberAt(tracer: Tracer, receivers: Values, node: ts.Node, name: string, at: Moment): Values {
  const all = tracer.read(receivers, name, node);
  const [owner, other] = receivers;
  if (other || (owner?.kind !== "object" && owner?.kind !== "instance") || !hasRivalFunctions(all)) return all;
  const isBefore = (a: Moment, b: Moment): boolean => (compareMoments(a, b) ?? 0) < 0;
  const frequency = ({ moment }: Write): Frequency | undefined => frequencyOf(moment, at) ?? frequencyOf(moment, owner);
  const isPast = (write: Write, moment: Moment): boolean =>
    frequency(write) === "once" && isBefore(write.moment, moment);
  // In `const original = client.send; client.send = wrapper`, the write comes after the read and does not count.
  const isToCome = ({ moment }: Pick<Write, "moment">): boolean =>
    isBefore(at, moment) &&
    isTied(at, moment) &&
    frequencyOf(at, moment) !== "repeatedly" &&
    (at.frame === tracer.top || isTied(at, owner));
  const writes = writesTo(tracer, owner, name);
  const last = inOrderOfMoments(
    writes.filter((write) => !tracer.project.isInTest(write.moment.node) && write.isExact() && isPast(write, at)),
  )?.at(-1);
  const valuesOf = (some: Write[]): Values =>
    boundTo(
      some.flatMap((write) => write.values()),
      owner,
    );
  if (last) return valuesOf(writes.filter((write) => !isPast(write, last.moment) && !isToCome(write)));
  if (!writes.some(isToCome)) return all;
  return union(possibleMembers(memberOf(tracer, owner, name, (moment) => !isToCome({ moment }))));
}

/**
 * Resolves the inner `this.query` of `this.query = this.query.where(…)` to the package's builder that the other writes
 * assign.
 */
function builderBefore(tracer: Tracer, receivers: Values, node: Access, name: string): Values | undefined {
  const write = ts.findAncestor(node, (outer) => (ts.isStatement(outer) || isFn(outer) ? "quit" : isAssignment(outer)));
  if (!write || !rebuilds(write, node) || isWithin(node, write.left)) return undefined;
  const isOther = ({ node: other }: Moment): boolean => !rebuilds(other);
  const values = receivers.flatMap((receiver) => memberOf(tracer, receiver, name, isOther));
  const builders = values.filter((value) => !isNothing(value));
  return builders.length > 0 && builders.every(({ kind }) => kind === "external") ? builders : undefined;
}

/** Whether an assignment reads the property that it writes. */
function rebuilds(write: ts.Node, read?: Access): write is ts.BinaryExpression {
  if (!isAssignment(write) || !isAccess(write.left)) return false;
  return (read ? [read] : ownNodes(write.right, isAccess)).some((each) => print(each) === print(write.left));
}
