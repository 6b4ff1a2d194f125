// The traced values and the syntax behind an `Expression`, which models cannot see.
import type { Expression } from "../../libraries/code.js";
import { ts } from "../../syntax/compiler.js";
import { type Frame, type Item, type Tracer, type Values } from "../values/value.js";

/** What lies behind an expression. `node` is a declaration, or the expression where it is written out. */
export interface Source {
  values(): Values;
  node?: ts.Node;
  frame: Frame;
  /** See `Item`. */
  hasUnknownCount?: boolean;
  certain?: Item["certain"];
}

/** The source of an expression that `expression` made. */
export function sourceOf(shown: Expression): Source {
  return (shown as Expression & { source: Source }).source;
}

export function itemOf(shown: Expression): Item {
  return { values: sourceOf(shown).values };
}

/** As `itemOf`, with what is written and what is sure. */
export function itemWithNode(tracer: Tracer, shown: Expression): Item {
  const { values, frame, certain, hasUnknownCount, node: source } = sourceOf(shown);
  const node = source && ts.isExpression(source) ? source : undefined;
  return { values, node, hasUnknownCount, certain: certain ?? (() => node && tracer.certain(node, frame)) };
}
