// The one mechanism for dispatch: `valuesOf(expression, frame)`.
import type { Project } from "../../project/project.js";
import { idOf, ts } from "../../syntax/compiler.js";
import { isFn, unwrap } from "../../syntax/nodes.js";
import { orProvided } from "../libraries/provided.js";
import { orAnnotated } from "./annotated.js";
import { returnedValues } from "./callees.js";
import { runsOf } from "./callers.js";
import { suppliedValue } from "./certain-storage.js";
import { certainValue } from "./certain.js";
import { iteratedItems } from "./collections.js";
import { accessedValues, evaluate } from "./expressions.js";
import { frameOf } from "./frames.js";
import { memberOf } from "./members.js";
import { propertiesOf } from "./objects.js";
import { createQueries } from "./queries.js";
import { ruledOutStatements } from "./reachable.js";
import { sequenceOf } from "./sequences.js";
import { knownReceivers } from "./types.js";
import { keyOf, placeKey, union, UNKNOWN, UNKNOWN_ITEM, type Given, type Tracer, type Values } from "./value.js";
import { declaredValues } from "./variables.js";
import { isWalking } from "./walks.js";

const MOST_STEPS_FOR_RECEIVER = 1200;
/** Where its type leaves one target, a receiver is traced only to tell which object it is. */
const MOST_STEPS_FOR_IDENTITY = 300;
/** A constant is near at hand or not at all, and most expressions are none. */
const MOST_STEPS_FOR_CONSTANT = 400;
const MOST_STEPS_FOR_SEQUENCE = 1200;
/** How many callers deep a value is followed backwards, when the flow does not say who calls. */
const MOST_CALLER_HOPS = 5;

export function createTracer(project: Project, given: Given = { values: {}, used: new Set() }): Tracer {
  const { query, isOutermost, hops, afterHops } = createQueries();
  const values = (key: string, compute: () => Values): Values => query(key, () => union(compute()), [UNKNOWN]);

  /** A question that may have no answer, as it has none in a cycle or past the limit. */
  function maybe<T>(key: string, compute: () => T | undefined, steps = MOST_STEPS_FOR_CONSTANT): T | undefined {
    return query(key, () => [compute()], [], steps)[0];
  }

  const tracer: Tracer = {
    project,
    top: { id: 0, scope: project.globalScope, args: () => [] },
    frames: new Map(),
    given,
    query,
    valuesOf: (node, frame) => values(placeKey(unwrap(node), frame), () => evaluate(tracer, unwrap(node), frame)),
    receivers(node, frame, isTypeEnough) {
      const compute = (): Values => tracer.valuesOf(node, frame);
      const steps = isTypeEnough ? MOST_STEPS_FOR_IDENTITY : MOST_STEPS_FOR_RECEIVER;
      const traced = !isOutermost()
        ? compute()
        : query(`receivers ${placeKey(node, frame)} ${steps}`, compute, [UNKNOWN], steps);
      return orAnnotated(tracer, node, traced);
    },
    nearValues: (node, frame) =>
      query(`near ${placeKey(node, frame)}`, () => tracer.valuesOf(node, frame), [UNKNOWN], MOST_STEPS_FOR_CONSTANT),
    fromNearestCallers: (compute) => afterHops(MOST_CALLER_HOPS, compute),
    accessed: (node, frame) =>
      isOutermost() ? union(accessedValues(tracer, node, frame)) : tracer.valuesOf(node, frame),
    declared(declaration, from) {
      const frame = frameOf(tracer, declaration, from);
      const compute = (): Values => declaredValues(tracer, declaration, frame);
      const asksCallers = !frame.args && declaration.parent === frame.scope;
      return values(
        `declared ${placeKey(declaration, frame)}`,
        asksCallers ? () => (hops() < MOST_CALLER_HOPS ? afterHops(1, compute) : [UNKNOWN]) : compute,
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
    certain: (node, frame) =>
      maybe(`certain ${placeKey(unwrap(node), frame)}`, () => certainValue(tracer, unwrap(node), frame)),
    supplied: (node, frame) => maybe(`supplied ${placeKey(node, frame)}`, () => suppliedValue(tracer, node, frame)),
    isRuledOut(node, frame) {
      const statement = ts.findAncestor(node, (outer) => ts.isStatement(outer) || isFn(outer));
      if (!statement || !isFn(frame.scope) || (frame.scope.body as ts.Block).statements?.[0] === statement)
        return false;
      return maybe(`ruled out ${frame.id}`, () => new Set(ruledOutStatements(tracer, frame)))?.has(statement) ?? false;
    },
    isWalking: (frame) => maybe(`walking ${frame.id}`, () => frame.args && isWalking(tracer, frame)) ?? false,
    sequence: (lists, at) =>
      maybe(
        `sequence ${keyOf(lists)} ${placeKey(at.node, at.frame)}`,
        () => sequenceOf(tracer, lists, at),
        MOST_STEPS_FOR_SEQUENCE,
      ),
    orProvided: (declaration, known) => orProvided(tracer, declaration, known),
    items: (value) => query(`items ${value.key}`, () => iteratedItems(tracer, value), [UNKNOWN_ITEM]),
    properties: (value) => query(`properties ${value.key}`, () => propertiesOf(tracer, value), [UNKNOWN_ITEM]),
    runsOf: (frame) => query(`runs ${frame.id}`, () => runsOf(tracer, frame), [frame]),
  };
  return tracer;
}
