// A property has all the values that are ever written to it, unless the order of the writes and the read is known.
import { ts } from "../../syntax/compiler.js";
import { isWithin } from "../../syntax/nodes.js";
import { compareMoments, frequencyOf, inOrderOfMoments, isTied, type Frequency } from "./moments.js";
import type { Frame, Moment, Tracer, Values } from "./value.js";
import { boundTo, writesTo, type Write } from "./writes.js";

/** What `receiver.name` may be at this point, where a write that is sure to come before it has replaced a function. */
export function latestMember(
  tracer: Tracer,
  receivers: Values,
  node: ts.PropertyAccessExpression,
  frame: Frame,
): Values {
  const all = tracer.read(receivers, node.name.text, node);
  const [owner, other] = receivers;
  if (
    other ||
    (owner?.kind !== "object" && owner?.kind !== "instance") ||
    all.filter(({ kind }) => kind === "closure").length < 2
  )
    return all;
  const at = { node, frame };
  const isBefore = (a: Moment, b: Moment): boolean => (compareMoments(a, b) ?? 0) < 0;
  const frequency = ({ moment }: Write): Frequency | undefined => frequencyOf(moment, at) ?? frequencyOf(moment, owner);
  const isPast = (write: Write, moment: Moment): boolean =>
    frequency(write) === "once" && isBefore(write.moment, moment);
  // In `const original = client.send; client.send = wrapper`, the write is too late for the read.
  const isToCome = ({ moment }: Write): boolean =>
    isBefore(at, moment) &&
    isTied(at, moment) &&
    frequencyOf(at, moment) !== "repeatedly" &&
    (frame === tracer.top || isTied(at, owner));
  const writes = writesTo(tracer, owner, node.name.text);
  const last = inOrderOfMoments(
    writes.filter((write) => !tracer.project.isInTest(write.moment.node) && write.isExact() && isPast(write, at)),
  )?.at(-1);
  const valuesOf = (some: Write[]): Values =>
    boundTo(
      some.flatMap((write) => write.values()),
      owner,
    );
  if (last) return valuesOf(writes.filter((write) => !isPast(write, last.moment) && !isToCome(write)));
  const later = writes.filter(isToCome);
  return all.filter(
    (value) => value.kind !== "closure" || !later.some(({ moment }) => isWithin(value.node, moment.node)),
  );
}
