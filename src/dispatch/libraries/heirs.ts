// Code in a base class runs once for each heir, and a package's base class is built with what its heir gives it.
import { declaredHeirs, isConcrete } from "../../project/heritage.js";
import { ts } from "../../syntax/compiler.js";
import { isStatic, ownNodes, scopeOf } from "../../syntax/nodes.js";
import { constructorFrames } from "../values/classes.js";
import { argumentItems } from "../values/collections.js";
import { frameAt, framesAt } from "../values/frames.js";
import { anyInstance, classValue, type Frame, type Instance, type Item, type Tracer } from "../values/value.js";

/** As `framesAt`, but in a member of a class that has heirs, each of them runs it with its own fields. */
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

/** What the constructor of the package's class that `instance` extends is given. */
export function baseArgumentsOf(tracer: Tracer, instance: Instance): Item[] {
  const frame = constructorFrames(tracer, instance).at(-1)!;
  if (!ts.isConstructorDeclaration(frame.scope)) return frame.args?.() ?? [];
  const call = ownNodes(frame.scope, ts.isCallExpression).find(
    ({ expression }) => expression.kind === ts.SyntaxKind.SuperKeyword,
  );
  return argumentItems(tracer, call?.arguments ?? [], frame);
}
