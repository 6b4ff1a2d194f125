// The one mechanism for dispatch: `valuesOf(expression, frame)`.
import { idOf, type ts } from "../compiler.js";
import type { Project } from "../project/project.js";
import { unwrap } from "../syntax/nodes.js";
import { runsOf } from "./callers.js";
import { returnedValues } from "./calls.js";
import { iteratedItems } from "./collections.js";
import { accessedValues, evaluate } from "./expressions.js";
import { frameOf } from "./frames.js";
import { memberOf, propertiesOf } from "./members.js";
import { knownReceivers } from "./types.js";
import { placeKey, union, UNKNOWN, UNKNOWN_ITEM, type Tracer, type Values } from "./value.js";
import { declaredValues } from "./variables.js";

/** The work that one question may take before the rest of its answer is "unknown". */
const MOST_STEPS = 4000;
const MOST_STEPS_FOR_RECEIVER = 600;
const MOST_DEPTH = 400;
/** How many callers deep a value is followed backwards, when the flow does not say who calls. */
const MOST_CALLER_HOPS = 5;

export function createTracer(project: Project): Tracer {
  const answers = new Map<string, readonly unknown[]>();
  let working = new Map<string, readonly unknown[]>();
  let allowance = MOST_STEPS;
  let depth = 0;
  let hops = 0;

  // Only whole answers outlive a question. Partial ones would make an answer depend on what was asked before it.
  function query<T>(key: string, compute: () => readonly T[], giveUp: readonly T[]): readonly T[] {
    const known = (depth === 0 ? answers : working).get(key);
    if (known) return known as readonly T[];
    if (depth === 0)
      [working, allowance] = [new Map(), key.startsWith("receivers") ? MOST_STEPS_FOR_RECEIVER : MOST_STEPS];
    if (working.size >= allowance || depth >= MOST_DEPTH) return giveUp;
    working.set(key, []);
    depth++;
    try {
      const answer = compute();
      (depth === 1 ? answers : working).set(key, answer);
      return answer;
    } finally {
      depth--;
    }
  }
  const values = (key: string, compute: () => Values): Values => query(key, () => union(compute()), [UNKNOWN]);

  function followingCallers(compute: () => Values): Values {
    if (hops >= MOST_CALLER_HOPS) return [UNKNOWN];
    hops++;
    try {
      return compute();
    } finally {
      hops--;
    }
  }

  const tracer: Tracer = {
    project,
    top: { id: 0, scope: project.files[0] as ts.Node, args: () => [] },
    frames: new Map(),
    query,
    valuesOf: (node, frame) => values(placeKey(unwrap(node), frame), () => evaluate(tracer, unwrap(node), frame)),
    receivers: (node, frame) =>
      depth > 0
        ? tracer.valuesOf(node, frame)
        : values(`receivers ${placeKey(node, frame)}`, () => tracer.valuesOf(node, frame)),
    accessed: (node, frame) =>
      depth === 0 ? union(accessedValues(tracer, node, frame)) : tracer.valuesOf(node, frame),
    declared(declaration, from) {
      const frame = frameOf(tracer, declaration, from);
      const compute = (): Values => declaredValues(tracer, declaration, frame);
      const asksCallers = !frame.args && declaration.parent === frame.scope;
      return values(
        `declared ${placeKey(declaration, frame)}`,
        asksCallers ? () => followingCallers(compute) : compute,
      );
    },
    read(receivers, name, at) {
      const known = at ? knownReceivers(tracer, receivers, name, at) : receivers;
      return known.flatMap((value) =>
        values(`member ${name} of ${value.key} ${value.byType}`, () => memberOf(tracer, value, name)),
      );
    },
    returned: (fn, call, frame, args) =>
      values(`result ${fn.key} ${idOf(call)} ${frame.id}`, () => returnedValues(tracer, fn, call, frame, args)),
    items: (value) => query(`items ${value.key}`, () => iteratedItems(tracer, value), [UNKNOWN_ITEM]),
    properties: (value) => query(`properties ${value.key}`, () => propertiesOf(tracer, value), [UNKNOWN_ITEM]),
    runsOf: (frame) => query(`runs ${frame.id}`, () => runsOf(tracer, frame), [frame]),
  };
  return tracer;
}
