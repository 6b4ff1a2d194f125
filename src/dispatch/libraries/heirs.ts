// Handles inheritance: a base class's code runs once for each subclass, with the arguments that the subclass passes.
import { declaredHeirs, isConcrete } from "../../project/heritage.js";
import { ts } from "../../syntax/compiler.js";
import { isStatic, ownNodes, scopeOf } from "../../syntax/nodes.js";
import { constructorFrames } from "../values/classes.js";
import { argumentItems } from "../values/collections.js";
import { frameAt, framesAt } from "../values/frames.js";
import { anyInstance, classValue, type Frame, type Instance, type Item, type Tracer } from "../values/value.js";

/** Like `framesAt`, but in a member of a class with subclasses it gives a frame for each, with its own fields. */
export function framesPerHeir(tracer: Tracer, node: ts.Node): readonly Frame[] {
  const { project } = tracer;
  const scope = scopeOf(node);
  const type = ts.isClassElement(scope) && !isStatic(scope) && ts.isClassLike(scope.parent) ? scope.parent : undefined;
  const heirs = type ? declaredHeirs(project, type).filter((heir) => isConcrete(project, heir)) : [];
  if (heirs.every((heir) => heir === type)) return framesAt(tracer, node);
  return heirs.flatMap((heir) => {
    const instance = anyInstance(classValue(heir, frameAt(tracer, heir)));
    return ts.isConstructorDeclaration(scope)
      ? constructorFrames(tracer, instance).filter((frame) => frame.scope === scope)
      : framesAt(tracer, node, undefined, [instance]);
  });
}

/** The arguments that `instance` passes to the constructor of the package's class that it extends. */
export function baseArgumentsOf(tracer: Tracer, instance: Instance): Item[] {
  const frame = constructorFrames(tracer, instance).at(-1)!;
  if (!ts.isConstructorDeclaration(frame.scope)) return frame.args?.() ?? [];
  const call = ownNodes(frame.scope, ts.isCallExpression).find(
    ({ expression }) => expression.kind === ts.SyntaxKind.SuperKeyword,
  );
  return argumentItems(tracer, call?.arguments ?? [], frame);
}
