// Gives a call in a loop one run for each row of the loop's table, so that each path stays with its own handler.
import { builtinAsWritten } from "../../summary/builtins.js";
import { indexedList } from "../../summary/loops.js";
import { ts } from "../../syntax/compiler.js";
import { argumentsOf, calleeOf, isFn, isFunctionLiteral, methodCall, unwrap, wrapped } from "../../syntax/nodes.js";
import type { Fn, Invocation } from "../../syntax/nodes.js";
import { itemsOfAll } from "../values/collections.js";
import { enter, frameFor } from "../values/frames.js";
import { areEqual, truthOf } from "../values/truth.js";
import {
  closure,
  constant,
  isUnknown,
  UNKNOWN_ITEM,
  primitive,
  type Frame,
  type Item,
  type Tracer,
} from "../values/value.js";
import { readsInput } from "./inputs.js";

/** A statement that loops, or the function that a method such as `forEach` is given. */
type Loop = ts.ForOfStatement | ts.ForInStatement | ts.ForStatement | Fn;

const MOST_ROUNDS = 1000;

/** The loops around a call within its function, the outermost first. */
export function loopsAround(call: ts.Node): Loop[] {
  const loops: Loop[] = [];
  for (let node = call; node.parent && !ts.isClassLike(node); node = node.parent) {
    const { parent } = node;
    if (isFn(node) && !callOver(node)) break;
    if (isFn(node)) loops.unshift(node);
    const takesEach = ts.isForOfStatement(parent) || ts.isForInStatement(parent) || ts.isForStatement(parent);
    if (takesEach && parent.statement === node) loops.unshift(parent);
  }
  return loops;
}

/** The call that runs a function for each element of its receiver. */
function callOver(fn: ts.Node): Invocation | undefined {
  const { parent } = wrapped(fn);
  const callback = isFunctionLiteral(fn) && methodCall(parent) ? builtinAsWritten(parent).callback : undefined;
  return typeof callback === "object" && callback.when === "each" && callback.gives === "element"
    ? (parent as Invocation)
    : undefined;
}

/** Whether the call, or the list of a loop further in, is built from the loop's variable. */
function isVariedBy({ project }: Tracer, call: Invocation, loop: Loop, loops: Loop[]): boolean {
  const lists = loops.slice(loops.indexOf(loop) + 1).flatMap((inner) => listOf(inner) ?? []);
  return readsInput(project, [calleeOf(call), ...argumentsOf(call), ...lists], loop);
}

export function listOf(loop: Loop): ts.Expression | undefined {
  if (isFn(loop)) return methodCall(callOver(loop)!)!.receiver;
  return ts.isForStatement(loop) ? indexedList(loop)?.list : loop.expression;
}

/** The runs of `call` in one run of the function that holds its loops. */
export function roundsOf(tracer: Tracer, call: Invocation, run: Frame): Frame[] {
  const loops = loopsAround(call);
  return loops.reduce(
    (frames, loop) => {
      const isVaried = isVariedBy(tracer, call, loop, loops);
      return frames.flatMap((frame) =>
        roundsIn(tracer, loop, frame, isVaried ? itemsOf(tracer, loop, frame) : undefined),
      );
    },
    [run],
  );
}

/** An item for each value of the loop's variable, or undefined if none is known. */
function itemsOf(tracer: Tracer, loop: Loop, frame: Frame): Item[] | undefined {
  const list = listOf(loop);
  const object = list && (ts.isForInStatement(loop) ? list : keyedObject(unwrap(list)));
  const lists = list ? tracer.valuesOf(object ?? list, frame) : [];
  const items = object
    ? lists.flatMap((each) => tracer.properties(each)).map(({ key }): Item => ({ values: key ?? (() => []) }))
    : itemsOfAll(tracer, lists);
  const single = items.flatMap((item): Item[] => {
    const values = item.values();
    // An element with several possible values is treated as several elements.
    if (values.length === 1 && item.certain) return [{ ...item, hasUnknownCount: false }];
    return values.map((value) => ({
      values: () => [value],
      certain: () => (value.kind === "constant" ? primitive(value.value) : isUnknown(value) ? undefined : value),
    }));
  });
  if (single.length > MOST_ROUNDS || single.every((item) => item.values().every(isUnknown))) return undefined;
  if (!ts.isForStatement(loop)) return single;
  return items.map((_, index) => ({ values: () => [constant(String(index))], certain: () => primitive(index) }));
}

function keyedObject(list: ts.Expression): ts.Expression | undefined {
  return builtinAsWritten(list).listsKeys && argumentsOf(list as Invocation)[0];
}

function roundsIn(tracer: Tracer, loop: Loop, frame: Frame, items: Item[] | undefined): Frame[] {
  const call = isFn(loop) ? callOver(loop) : undefined;
  if (!items) return [call ? frameFor(tracer, { scope: loop, parent: frame }) : frame];
  const list = isFn(loop) ? undefined : loop.initializer;
  const variable = list && ts.isVariableDeclarationList(list) ? list.declarations[0] : undefined;
  return items.map((item, index) => {
    const parts = { scope: call ?? loop, parent: frame, caller: frame, round: index, loop: { variable, item } };
    const round = frameFor(tracer, parts, `row ${index}`);
    return call ? enter(tracer, closure(loop as Fn, round), call, round, () => [item, UNKNOWN_ITEM]) : round;
  });
}

/** Whether the constants of this run prevent the call. */
export function isPassedOver(tracer: Tracer, call: ts.Node, frame: Frame): boolean {
  if (!frame.loop) return tracer.isRuledOut(call, frame);
  const isNotTaken = (node: ts.Node): boolean | "quit" => {
    const { parent } = node;
    if (!parent || isFn(node)) return "quit";
    if (ts.isIfStatement(parent) && node !== parent.expression)
      return truthOf(tracer, parent.expression, frame) === (node === parent.elseStatement);
    if (!ts.isCaseClause(node)) return false;
    const { clauses, parent: statement } = node.parent;
    const ended = clauses.findLastIndex((each) => each.end <= node.pos && each.statements.length > 0);
    return clauses
      .slice(ended + 1, clauses.indexOf(node) + 1)
      .every(
        (each) => ts.isCaseClause(each) && areEqual(tracer, statement.expression, each.expression, frame) === false,
      );
  };
  return ts.findAncestor(call, isNotTaken) !== undefined;
}
