// A decorator of the project's own may put a wrapper in its method's place. Those of packages are taken to add metadata.
import { ts } from "../../syntax/compiler.js";
import { declarationOf } from "../../project/references.js";
import { accessedName, isAccess, isAssignment, ownNodes, parametersOf, unwrap } from "../../syntax/nodes.js";
import { enter } from "./frames.js";
import { keyOf, UNKNOWN_ITEM, type Arguments, type Closure, type Tracer, type Values } from "./value.js";

export function decorated(tracer: Tracer, method: Closure): Values {
  const decorators = (ts.canHaveDecorators(method.node) && ts.getDecorators(method.node)) || [];
  return decorators.reduceRight<Values>(
    (inner, { expression }) => {
      const own = tracer.valuesOf(expression, method.frame).filter((value) => value.kind === "closure");
      const wrappers = own.flatMap((decorator) => replacements(tracer, decorator, expression, method, inner));
      return wrappers.length > 0 ? wrappers : inner;
    },
    [method],
  );
}

function replacements(tracer: Tracer, decorator: Closure, at: ts.Node, { frame }: Closure, inner: Values): Closure[] {
  const descriptor = parametersOf(decorator.node)[2];
  const isFunction = (value: Values[number]): value is Closure => value.kind === "closure";
  if (!descriptor)
    return tracer.returned(decorator, at, frame, () => [{ values: () => inner }, UNKNOWN_ITEM]).filter(isFunction);

  // With `experimentalDecorators`, the wrapper is assigned to the descriptor's `value`.
  const args: Arguments = () => [
    { values: UNKNOWN_ITEM.values },
    { values: UNKNOWN_ITEM.values },
    { values: () => [{ kind: "descriptor", key: `descriptor ${keyOf(inner)}`, method: inner }] },
  ];
  const run = enter(tracer, decorator, at, frame, args);
  return ownNodes(decorator.node.body, isAssignment)
    .filter(
      ({ left }) =>
        isAccess(left) &&
        accessedName(left) === "value" &&
        declarationOf(tracer.project, unwrap(left.expression)) === descriptor,
    )
    .flatMap(({ right }) => tracer.valuesOf(right, run))
    .filter(isFunction);
}
