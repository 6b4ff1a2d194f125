// Creates the tracer, a demand-driven points-to analysis. Its main query is `valuesOf(expression, frame)`.
import { remember } from "../../base/collections.js";
import type { Project } from "../../project/project.js";
import { idOf, ts } from "../../syntax/compiler.js";
import { isFn, unwrap } from "../../syntax/nodes.js";
import { autoImported } from "../libraries/auto-imports.js";
import { packageValue } from "../libraries/library-call.js";
import { orProvided } from "../libraries/provided.js";
import { orAnnotated } from "./annotated.js";
import { returnedValues } from "./callees.js";
import { runsOf, unseenArgument } from "./callers.js";
import { certainDeclared, suppliedValue } from "./certain-storage.js";
import { certainValue } from "./certain.js";
import { entriesOf, iteratedItems } from "./collections.js";
import { accessedValues, evaluate } from "./expressions.js";
import { frameOf } from "./frames.js";
import { memberOf } from "./members.js";
import { propertiesOf } from "./objects.js";
import { possibleMembers } from "./possible.js";
import { createQueries, type Ask } from "./queries.js";
import { ruledOutStatements } from "./reachable.js";
import { reachingValues } from "./reassigned.js";
import { sequenceOf } from "./sequences.js";
import { knownReceivers } from "./types.js";
import { ANY_ARGUMENT, PAST_CALLER_DEPTH, PAST_STEPS } from "./unknowns.js";
import {
  keyOf,
  placeKey,
  union,
  type Certain,
  type Frame,
  type Given,
  type Item,
  type Tracer,
  type Value,
  type Values,
} from "./value.js";
import { declaredValues, elementsOf } from "./variables.js";
import { isWalking } from "./walks.js";

const MOST_STEPS_FOR_RECEIVER = 1200;
/** The budget for a receiver whose type leaves one target. It is traced only to tell which object it is. */
const MOST_STEPS_FOR_IDENTITY = 300;
/** This budget is small, since most expressions are not constant, and a constant is found in a few steps. */
const MOST_STEPS_FOR_CONSTANT = 400;
const MOST_STEPS_FOR_KEY = 800;
const MOST_STEPS_FOR_SEQUENCE = 1200;
/** Finding callers searches the whole project, so it is charged as many steps. */
const STEPS_TO_FIND_CALLERS = 60;
/** How many callers deep a value is followed backwards, when the flow does not say who calls. */
const MOST_CALLER_DEPTH = 5;

/** As `placeKey`, but a number is much quicker to make and to look up. */
function keyAt(node: ts.Node, frame: Frame): number {
  return idOf(node) * 2 ** 26 + frame.id;
}

export function createTracer(project: Project, given: Given = { values: {}, used: new Set() }): Tracer {
  const { kind, isOutermost, outsideQueries, callerDepth, deeperInCallers } = createQueries();
  const values = (steps?: number, keepsNear = true): Ask<Value> => kind<Value>([PAST_STEPS], { steps, keepsNear });
  const items = (): Ask<Item> =>
    kind<Item>([{ values: () => [PAST_STEPS], hasUnknownCount: true }], { keepsNear: true });

  /** A kind of query with at most one answer. It gives `undefined` in a cycle or past the limit. */
  function maybe<T>(
    steps = MOST_STEPS_FOR_CONSTANT,
  ): (key: string | number, compute: () => T | undefined) => T | undefined {
    const ask = kind<T | undefined>([], { steps });
    return (key, compute) => ask(key, () => [compute()])[0];
  }

  const members = new Map<string, Ask<Value>>();
  const ask = {
    values: values(),
    receivers: values(MOST_STEPS_FOR_RECEIVER),
    identity: values(MOST_STEPS_FOR_IDENTITY, false),
    near: values(MOST_STEPS_FOR_KEY, false),
    argument: values(MOST_STEPS_FOR_IDENTITY, false),
    declared: values(),
    reaching: values(),
    member: (name: string) => remember(members, name, () => values()),
    result: values(),
    certain: maybe<Certain>(),
    certainDeclared: maybe<Certain>(),
    supplied: maybe<Certain>(),
    ruledOut: maybe<Set<ts.Node>>(),
    walking: maybe<boolean>(),
    sequence: maybe<readonly Item[]>(MOST_STEPS_FOR_SEQUENCE),
    elements: values(),
    entries: items(),
    items: items(),
    properties: items(),
    runs: kind<Frame>([], { fee: STEPS_TO_FIND_CALLERS }),
  };

  const tracer: Tracer = {
    project,
    top: { id: 0, scope: project.globalScope, args: () => [] },
    frames: new Map(),
    given,
    valuesOf(expression, frame) {
      const node = unwrap(expression);
      if (isLeaf(node)) return evaluate(tracer, node, frame);
      return ask.values(keyAt(node, frame), () => union(evaluate(tracer, node, frame)));
    },
    receivers(node, frame, isTypeEnough) {
      const compute = (): Values => tracer.valuesOf(node, frame);
      const within = isTypeEnough ? ask.identity : ask.receivers;
      return orAnnotated(tracer, node, isOutermost() ? within(keyAt(node, frame), compute) : compute());
    },
    nearValues: (node, frame) => ask.near(keyAt(node, frame), () => tracer.valuesOf(node, frame)),
    nearArgument: (frame, index) => ask.argument(`${frame.id} ${index}`, () => frame.args!()[index]!.values()),
    outsideQueries,
    fromNearestCallers: (compute) => deeperInCallers(MOST_CALLER_DEPTH, compute),
    accessed: (node, frame) =>
      isOutermost() ? union(accessedValues(tracer, node, frame)) : tracer.valuesOf(node, frame),
    declared(declaration, from) {
      const frame = frameOf(tracer, declaration, from);
      const compute = (): Values => union(declaredValues(tracer, declaration, frame));
      const asksCallers = !frame.args && declaration.parent === frame.scope;
      return ask.declared(
        keyAt(declaration, frame),
        asksCallers
          ? () => (callerDepth() < MOST_CALLER_DEPTH ? deeperInCallers(1, compute) : [PAST_CALLER_DEPTH])
          : compute,
      );
    },
    reaching: (use, frame) => ask.reaching(keyAt(use, frame), () => union(reachingValues(tracer, use, frame))),
    read(receivers, name, at) {
      const known = at ? knownReceivers(tracer, receivers, name, at) : receivers;
      const member = (value: Value): Values =>
        ask.member(name)(value.byType ? `typed ${value.key}` : value.key, () => union(memberOf(tracer, value, name)));
      if (known.length === 1) return possibleMembers(member(known[0]!));
      // Unseen callers are assumed to pass values like those that the known callers pass.
      return possibleMembers(known.flatMap((value) => (value === ANY_ARGUMENT ? [value] : member(value))));
    },
    returned: (fn, call, frame, args) =>
      ask.result(`${fn.key} ${placeKey(call, frame)}`, () => union(returnedValues(tracer, fn, call, frame, args))),
    certain(expression, frame) {
      const node = unwrap(expression);
      if (isLeaf(node)) return certainValue(tracer, node, frame);
      return ask.certain(keyAt(node, frame), () => certainValue(tracer, node, frame));
    },
    certainDeclared(declaration, from) {
      if (!project.isOwn(declaration)) return undefined;
      const frame = frameOf(tracer, declaration, from);
      return ask.certainDeclared(keyAt(declaration, frame), () => certainDeclared(tracer, declaration, frame));
    },
    supplied: (node, frame) => ask.supplied(keyAt(node, frame), () => suppliedValue(tracer, node, frame)),
    isRuledOut(node, frame) {
      const statement = ts.findAncestor(node, (outer) => ts.isStatement(outer) || isFn(outer));
      if (!statement || !isFn(frame.scope) || (frame.scope.body as ts.Block).statements?.[0] === statement)
        return false;
      return ask.ruledOut(frame.id, () => new Set(ruledOutStatements(tracer, frame)))?.has(statement) ?? false;
    },
    isWalking: (frame) => ask.walking(frame.id, () => frame.args && isWalking(tracer, frame)) ?? false,
    sequence: (lists, at) =>
      ask.sequence(`${keyOf(lists)} ${placeKey(at.node, at.frame)}`, () => sequenceOf(tracer, lists, at)),
    autoImported: (name, imported) => autoImported(tracer, name, imported),
    packageValue: (value) => packageValue(tracer, value),
    orProvided: (declaration, known) => orProvided(tracer, declaration, known),
    entries: (list) => ask.entries(list.key, () => entriesOf(tracer, list)),
    elements: (list) => ask.elements(list.key, () => union(elementsOf(tracer, [list]))),
    items: (value) => ask.items(value.key, () => iteratedItems(tracer, value)),
    properties: (value) => ask.properties(value.key, () => propertiesOf(tracer, value)),
    unseenArgument: (frame) => unseenArgument(tracer, frame),
    runsOf: (frame, isStoring = false) =>
      ask.runs(frame.id * 2 + Number(isStoring), () => runsOf(tracer, frame, isStoring), [frame]),
  };
  return tracer;
}

/** Whether a node needs no query of its own: it is a literal or a keyword, or a name whose declaration has a query. */
function isLeaf(node: ts.Expression): boolean {
  return node.kind <= ts.SyntaxKind.LastToken && !(ts.isIdentifier(node) && node.text === "exports");
}
