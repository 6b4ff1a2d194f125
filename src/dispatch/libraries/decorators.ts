// Finds the packages' decorators that a declaration has, directly or through composed decorators.
import type { Expression, LibraryCall } from "../../libraries/code.js";
import { rowFor } from "../../libraries/rows.js";
import { ts } from "../../syntax/compiler.js";
import {
  calleeOf,
  decoratorsOf,
  isAccess,
  isSkippable,
  ownNodes,
  parametersOf,
  rootOf,
  unwrap,
} from "../../syntax/nodes.js";
import { mayMention } from "../facts/mentions.js";
import { enter } from "../values/frames.js";
import {
  isNothing,
  UNKNOWN_ITEM,
  type Closure,
  type External,
  type Item,
  type Tracer,
  type Values,
} from "../values/value.js";
import { itemWithNode } from "./source.js";

interface Applied {
  /** Absent for an unknown decorator, which may do anything with its target. */
  value?: External;
  isSure: boolean;
}

/** Returns the decorators that a package's decorator composes, or undefined if it is not a composing one. */
type Composed = (value: External) => readonly Item[] | undefined;

export function appliedDecorators(
  tracer: Tracer,
  declarations: ts.Node[],
): ReturnType<Expression["appliedDecorators"]> {
  const callOf = (value: External): LibraryCall => tracer.packageValue(value).calls.at(-1)!;
  const composed = (value: External): Item[] | undefined =>
    rowFor(callOf(value))?.row.composes && callOf(value).arguments.map((each) => itemWithNode(tracer, each));
  return declarations.flatMap(decoratorsOf).flatMap((decorator) => {
    const { project } = tracer;
    const mayUse = (names: RegExp): boolean =>
      project.memo(`mayUse ${names.source}`, decorator, () => mayMention(project, decorator.expression, names));
    const applied = appliedBy(tracer, tracer.valuesOf(decorator.expression, tracer.top), decorator, composed);
    return applied.map(({ value, isSure }) => ({ call: value && callOf(value), isSure, mayUse }));
  });
}

/** The packages' decorators that `decorators` are, or apply, top first. */
function appliedBy(tracer: Tracer, decorators: Values, at: ts.Node, composed: Composed): Applied[] {
  const applied = decorators.flatMap((value): Applied[] => {
    if (value.kind === "closure") return appliedByOwn(tracer, value, at, composed);
    if (value.kind !== "external") return isNothing(value) ? [] : [{ isSure: false }];
    if (value.path.at(-1)?.kind !== "call") return [];
    // Written decorators apply from the bottom up, but a list applies from its start, so reverse the list.
    const parts = composed(value)?.toReversed();
    if (!parts) return [{ value, isSure: true }];
    return parts.flatMap((part) => markedUnsure(appliedBy(tracer, part.values(), at, composed), part.hasUnknownCount));
  });
  return markedUnsure(applied, decorators.length > 1);
}

/**
 * The decorators that one of the project's own applies by calling them, as in
 * `UseGuards(Guard)(target, key, descriptor)`.
 */
function appliedByOwn(tracer: Tracer, fn: Closure, at: ts.Node, composed: Composed): Applied[] {
  const frame = enter(tracer, fn, at, tracer.top, () => [UNKNOWN_ITEM]);
  const parameters = parametersOf(fn.node).map(({ name }) => name.getText());
  const isGivenTarget = (call: ts.CallExpression): boolean =>
    call.arguments.some((each) => ts.isSpreadElement(each) || parameters.includes(rootOf(unwrap(each)).getText()));
  return ownNodes(fn.node.body, ts.isCallExpression)
    .filter((call) => call.arguments.length > 0)
    .toReversed()
    .flatMap((call) => {
      const callees = isAccess(calleeOf(call)) ? [] : tracer.valuesOf(calleeOf(call), frame);
      const foreign = callees.filter(({ kind }) => kind === "external");
      if (foreign.length === 0) return isGivenTarget(call) ? [{ isSure: false }] : [];
      const maySkip = ts.findAncestor(call, (node) => (node === fn.node ? "quit" : isSkippable(node))) !== undefined;
      return markedUnsure(appliedBy(tracer, foreign, at, composed), maySkip || foreign.length < callees.length);
    });
}

function markedUnsure(applied: Applied[], isInDoubt: boolean | undefined): Applied[] {
  return isInDoubt ? applied.map((each) => ({ ...each, isSure: false })) : applied;
}
