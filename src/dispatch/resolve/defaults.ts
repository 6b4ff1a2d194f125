// Lowers the default arguments that run before a function's body.
import { alternativesOf } from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { lowerFunction } from "../../summary/functions.js";
import { choiceOn, type Lowered, type Test } from "../../summary/lowered.js";
import { ts } from "../../syntax/compiler.js";
import { isFn, parametersOf } from "../../syntax/nodes.js";
import type { Frame, Item } from "../values/value.js";

/** The steps of a function's defaults and parameter patterns. A default is skipped if its argument is surely given. */
export function defaultsOf(project: Project, scope: ts.Node, frame: () => Frame): Lowered[] {
  const hasCode = (node: ts.ParameterDeclaration): boolean =>
    node.initializer !== undefined || !ts.isIdentifier(node.name);
  if (!isFn(scope) || !scope.parameters.some(hasCode)) return [];
  return lowerFunction(project, scope).parameters.flatMap(({ name, whenMissing, pattern }, index) => {
    if (whenMissing.length === 0 || isSurelyGiven(project, frame().args?.() ?? [], index)) return pattern;
    const test: Test = { kind: "missing", node: parametersOf(scope)[index]! };
    return [choiceOn({ label: `no ${name} is given`, test }, whenMissing), ...pattern];
  });
}

/** Whether the type of an argument says that it is not `undefined`. */
export function isSurelyGiven(project: Project, all: Item[], index: number): boolean {
  const items = all.slice(0, index + 1);
  const { node, isDefined = false } = items.some(({ hasUnknownCount }) => hasUnknownCount) ? {} : (items[index] ?? {});
  if (!node) return isDefined;
  const mayBeMissing = ts.TypeFlags.Undefined | ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.TypeParameter;
  return !alternativesOf(project.checker.getTypeAtLocation(node)).some(({ flags }) => flags & mayBeMissing);
}
