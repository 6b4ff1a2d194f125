// Makes the op for one call, given what its callee may be.
import { once } from "../../base/collections.js";
import type { CallOp, Target } from "../../flow/code.js";
import { declarationOf } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import { nameNode, writtenName } from "../../syntax/names.js";
import { argumentsOf, calleeOf, isAccess, unwrap } from "../../syntax/nodes.js";
import { libraryTarget } from "../libraries/targets.js";
import { lineageOf } from "../values/classes.js";
import { placeKey, type External, type Instance, type Values } from "../values/value.js";
import { declaredTarget, unknownTarget } from "./foreign.js";
import type { Resolver } from "./resolver.js";
import { closureTargets, constructorTarget, inFixedOrder, tagsOf, type Calling } from "./targets.js";

export function callOp(
  resolver: Resolver,
  at: ts.Node,
  name: string,
  targets: Target[],
  more: Partial<CallOp> = {},
): CallOp[] {
  if (targets.length === 0) return [];
  return [
    {
      kind: "call",
      name,
      site: resolver.project.siteOf(at),
      targets: inFixedOrder(targets),
      declared: () => ({ ...targets[0]!, form: "unknown", routine: undefined, declaration: undefined }),
      onSelf: false,
      awaited: true,
      usesResult: true,
      tags: {},
      firstArgument: () => "",
      handovers: () => [],
      ...more,
    },
  ];
}

/** The op for a call of `callee`, whose values are `callees`. There may be none, since built-ins are not drawn. */
export function callOf(
  resolver: Resolver,
  callee: ts.Expression,
  callees: Values,
  calling: Calling,
  more: Partial<CallOp>,
): CallOp[] {
  const { project, tracer } = resolver;
  const declared = once(() => {
    const receivers =
      isAccess(callee) && project.hasAnnotations ? tracer.valuesOf(callee.expression, calling.frame) : [];
    return declaredTarget(project, callee, receivers[0]?.participant);
  });
  const targets = closureTargets(
    resolver,
    callees.filter((value) => value.kind === "closure"),
    calling,
  );
  for (const value of callees) {
    if (value.kind === "external")
      targets.push(
        withWrapped(resolver, libraryTarget(tracer, value, callee, calling.frame, calling.isPromised), value, calling),
      );
    if (value.kind === "unknown") targets.push(unknownTarget(project, callee, value, declared()));
    if (value.kind !== "class") continue;
    const instance: Instance = {
      kind: "instance",
      key: `new ${placeKey(calling.node, calling.frame)} ${value.key}`,
      of: value,
      ...calling,
    };
    const { root } = lineageOf(tracer, value);
    const own =
      constructorTarget(resolver, instance) ??
      (root?.kind === "external" ? libraryTarget(tracer, root, callee, calling.frame) : undefined);
    if (own) targets.push(own);
  }
  // Annotations on an interface's method apply to each implementation that does not override them.
  const signature = project.hasAnnotations && isAccess(callee) ? declarationOf(project, callee) : undefined;
  const inherited = tagsOf(project, signature);
  const tagged = targets.map((target) => ({ ...target, tags: { ...inherited, ...target.tags } }));
  const at = nameNode(tagged.every(({ effect }) => effect) ? startOfChain(callee) : callee);
  return callOp(resolver, at, writtenName(callee), tagged, { declared, ...more });
}

/**
 * The callee of the first method in a chain. A query is one step, and its link should open `insert`, not `returning`.
 */
function startOfChain(callee: ts.Expression): ts.Expression {
  const before = isAccess(callee) ? unwrap(callee.expression) : undefined;
  return before && ts.isCallExpression(before) ? startOfChain(calleeOf(before)) : callee;
}

/** Treats a function that a package made from the project's functions as a wrapper of them. */
function withWrapped(resolver: Resolver, target: Target, { madeBy }: External, calling: Calling): Target {
  if (!madeBy) return target;
  const targets = (): Target[] => {
    const given = argumentsOf(madeBy.node).flatMap((node) => resolver.tracer.valuesOf(node, madeBy.frame));
    return closureTargets(
      resolver,
      given.filter((value) => value.kind === "closure"),
      calling,
    );
  };
  return { ...target, wraps: () => ({ maker: { ...target, name: writtenName(calleeOf(madeBy.node)) }, targets }) };
}
