// Applies the project's own decorators, which may replace a method with a wrapper. Packages' decorators are assumed
// only to add metadata.
import { HOOKS } from "../../libraries/language/objects.js";
import { declarationOf } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import {
  accessedName,
  declaredName,
  decoratorsOf,
  isAccess,
  isAssignment,
  ownNodes,
  parametersOf,
  unwrap,
} from "../../syntax/nodes.js";
import { describedValues } from "./collections.js";
import { enter } from "./frames.js";
import {
  constant,
  record,
  UNKNOWN,
  UNKNOWN_ITEM,
  type Arguments,
  type Closure,
  type Tracer,
  type Values,
} from "./value.js";

export function decorated(tracer: Tracer, method: Closure): Values {
  const decorators = decoratorsOf(method.node);
  return decorators.reduceRight<Values>(
    (inner, { expression }) => {
      const own = tracer.valuesOf(expression, method.frame).filter((value) => value.kind === "closure");
      const wrappers = own.flatMap((decorator) => replacements(tracer, decorator, expression, method, inner));
      return wrappers.length > 0
        ? wrappers.map((fn) => (inner.includes(fn) ? fn : { ...fn, replacesMethod: true }))
        : inner;
    },
    [method],
  );
}

function replacements(
  tracer: Tracer,
  decorator: Closure,
  at: ts.Node,
  { frame, node }: Closure,
  inner: Values,
): Closure[] {
  const descriptor = parametersOf(decorator.node)[2];
  const isFunction = (value: Values[number]): value is Closure => value.kind === "closure";
  if (!descriptor)
    return tracer.returned(decorator, at, frame, () => [{ values: () => inner }, UNKNOWN_ITEM]).filter(isFunction);

  // With `experimentalDecorators`, the wrapper is the `value` of the returned descriptor, or is assigned to
  // `descriptor.value`.
  const name = declaredName(node);
  const args: Arguments = () => [
    { values: UNKNOWN_ITEM.values },
    { values: () => [name === undefined ? UNKNOWN : constant(name)] },
    { values: () => [record({ [HOOKS.value]: inner }, [])] },
  ];
  const returned = tracer.returned(decorator, at, frame, args).filter(({ kind }) => kind === "object");
  const given = describedValues(tracer, returned).filter(isFunction);
  if (given.some((fn) => !inner.includes(fn))) return given;
  const run = enter(tracer, decorator, at, frame, args);
  return ownNodes(decorator.node.body, isAssignment)
    .filter(
      ({ left }) =>
        isAccess(left) &&
        accessedName(left) === HOOKS.value &&
        declarationOf(tracer.project, unwrap(left.expression)) === descriptor,
    )
    .flatMap(({ right }) => tracer.valuesOf(right, run))
    .filter(isFunction);
}
