// Decides conditions from certain values. `undefined` means that either outcome may happen.
import { equalsText } from "../../libraries/servers/path-texts.js";
import type { Test } from "../../summary/lowered.js";
import { ts } from "../../syntax/compiler.js";
import { isAccess, isAssignment, logicalOperator, unwrap } from "../../syntax/nodes.js";
import { operandsOf, print } from "../../syntax/print.js";
import { givenFor } from "./given.js";
import type { Certain, Frame, Tracer } from "./value.js";

export type Truth = boolean | undefined;

export function negated(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}

export function joined(kind: "all" | "any", truths: Truth[]): Truth {
  const decisive = kind === "any";
  if (truths.includes(decisive)) return decisive;
  return truths.includes(undefined) ? undefined : !decisive;
}

export function holds(tracer: Tracer, test: Test, frame: Frame): Truth {
  switch (test.kind) {
    case "truthy":
      return truthOf(tracer, test.node, frame);
    case "nullish":
      return isNullish(tracer.certain(test.node, frame));
    case "equal":
      return areEqual(tracer, test.left, test.right, frame);
    case "missing": {
      const supplied = tracer.supplied(test.node, frame);
      return supplied && isUndefined(supplied);
    }
    case "not":
      return negated(holds(tracer, test.of, frame));
    default:
      return joined(
        test.kind,
        test.of.map((each) => holds(tracer, each, frame)),
      );
  }
}

export function truthOf(tracer: Tracer, expression: ts.Expression, frame: Frame): Truth {
  const node = unwrap(expression);
  const value = tracer.certain(node, frame);
  if (value) return isTruthy(value);
  // `unknown && false` has no certain value, but is never true.
  const operator = isAssignment(node) ? undefined : logicalOperator(node);
  if (operator !== "&&" && operator !== "||") return undefined;
  const operands = operandsOf(node as ts.BinaryExpression);
  return joined(
    operator === "&&" ? "all" : "any",
    operands.map((each) => truthOf(tracer, each, frame)),
  );
}

export function isTruthy(value: Certain): boolean {
  return value.kind !== "primitive" || Boolean(value.value);
}

export function isUndefined(value: Certain): boolean {
  return value.kind === "primitive" && value.value === undefined;
}

export function isNullish(value: Certain | undefined): Truth {
  return value && value.kind === "primitive" && value.value == null;
}

/** Whether the right side of `&&`, `||` or `??` runs. */
export function runsRight(tracer: Tracer, node: ts.BinaryExpression, frame: Frame): Truth {
  const operator = logicalOperator(node);
  if (operator === "??") return isNullish(tracer.certain(node.left, frame));
  const truth = truthOf(tracer, node.left, frame);
  return operator === "&&" ? truth : negated(truth);
}

/** `left === right`. */
export function areEqual(tracer: Tracer, left: ts.Expression, right: ts.Expression, frame: Frame): Truth {
  const [a, b] = [tracer.certain(left, frame), tracer.certain(right, frame)];
  // A view may name an enum's member as the source does.
  if (
    a?.kind === "primitive" &&
    isAccess(unwrap(right)) &&
    a.value === print(right) &&
    givenFor(tracer, unwrap(left), frame)
  )
    return true;
  return areSame(tracer, a, b);
}

export function areSame(tracer: Tracer, a: Certain | undefined, b: Certain | undefined): Truth {
  if (!a || !b) return undefined;
  if (a.kind === "path" && b.kind === "primitive") return typeof b.value === "string" && equalsText(a, b.value);
  if (a.kind === "primitive" && b.kind === "path") return areSame(tracer, b, a);
  if (a.kind === "primitive" || b.kind === "primitive") return a.key === b.key;
  if (!("node" in a && "node" in b)) return undefined;
  if (a.node !== b.node) return false;
  return (a.frame === tracer.top && b.frame === tracer.top) || undefined;
}
