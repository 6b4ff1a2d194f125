// The traced values and the syntax behind an `Expression`, which models cannot see.
import type { Expression } from "../../libraries/code.js";
import { ts } from "../../syntax/compiler.js";
import { type Frame, type Item, type Tracer, type Values } from "../values/value.js";

/** The values and syntax behind an `Expression`. `node` is a declaration, or the expression as it is written. */
export interface Source {
  values(): Values;
  node?: ts.Node;
  frame: Frame;
  /** See `Item`. */
  hasUnknownCount?: boolean;
  certain?: Item["certain"];
}

/** The source of an `Expression`, all of which are made in `expression.ts`. */
export function sourceOf(shown: Expression): Source {
  return (shown as Expression & { source: Source }).source;
}

export function itemOf(shown: Expression): Item {
  return { values: sourceOf(shown).values };
}

/** Like `itemOf`, but it keeps the node and the certain value. */
export function itemWithNode(tracer: Tracer, shown: Expression): Item {
  const { values, frame, certain, hasUnknownCount, node: source } = sourceOf(shown);
  const node = source && ts.isExpression(source) ? source : undefined;
  return { values, node, hasUnknownCount, certain: certain ?? (() => node && tracer.certain(node, frame)) };
}
