// Recognises walks. A walk is a function that takes one element of a list and calls itself for the next, as
// middleware's `next` does.
import { declarationOf, referencesTo } from "../../project/references.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { ts } from "../../syntax/compiler.js";
import { holderOfValue, nameOf, writtenName } from "../../syntax/names.js";
import {
  declaredName,
  invocationOf,
  isFn,
  isInLoop,
  isWithin,
  isWritten,
  methodCall,
  nameText,
  ownNodes,
  parametersOf,
  scopeOf,
  unwrap,
  walk,
  wrapped,
} from "../../syntax/nodes.js";
import { isUndefined } from "./truth.js";
import { primitive, type Certain, type Frame, type Item, type Tracer } from "./value.js";

/**
 * The recursion depth of this frame, for a local function that is called once from outside and otherwise only refers to
 * itself.
 */
function depthOf({ project }: Tracer, frame: Frame): number | undefined {
  const fn = frame.scope;
  if (!isFn(fn) || !frame.args || ts.isSourceFile(scopeOf(fn))) return undefined;
  const uses = referencesTo(project, holderOfValue(fn) ?? fn);
  const [start, ...others] = uses.filter((use) => !isWithin(use, fn));
  if (!start || others.length > 0 || uses.length === 1 || scopeOf(start) !== scopeOf(fn) || isInLoop(start))
    return undefined;
  let depth = 0;
  for (let above: Frame | undefined = frame; above; above = above.caller) {
    if (above.scope !== fn || above.parent !== frame.parent) continue;
    if (above.call === invocationOf(start)) return depth;
    depth++;
  }
  return undefined;
}

function isIncrement(node: ts.Node): boolean {
  if (ts.isBinaryExpression(node))
    return node.operatorToken.kind === ts.SyntaxKind.PlusEqualsToken && nameText(node.right) === "1";
  return (
    (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) &&
    node.operator === ts.SyntaxKind.PlusPlusToken
  );
}

/** The value of `index`, `index++` or `++index`, where each run of a walking function adds one to it. */
export function counterValue(tracer: Tracer, node: ts.Expression, frame: Frame): Certain | undefined {
  const name = isIncrement(node) ? unwrap((node as ts.PostfixUnaryExpression).operand) : node;
  const counter = ts.isIdentifier(name) ? declarationOf(tracer.project, name) : undefined;
  if (!counter || !ts.isVariableDeclaration(counter) || !counter.initializer || !frame.args) return undefined;
  if (scopeOf(counter) !== frame.parent?.scope || frame.parent === tracer.top) return undefined;
  const start = tracer.certain(counter.initializer, frame.parent);
  if (start?.kind !== "primitive" || typeof start.value !== "number") return undefined;
  const [step, ...others] = referencesTo(tracer.project, counter)
    .filter(isWritten)
    .map((use) => wrapped(use).parent);
  if (!step || others.length > 0 || !isIncrement(step) || scopeOf(step) !== frame.scope || isInLoop(step))
    return undefined;
  const depth = depthOf(tracer, frame);
  const isCounted = node === step ? ts.isPrefixUnaryExpression(node) : node.pos >= step.end;
  return depth === undefined ? undefined : primitive(start.value + depth + Number(isCounted));
}

/** The list that `read` takes an element of, and that element's index, if both are known. */
export function stepAt(
  tracer: Tracer,
  read: ts.Node,
  frame: Frame,
  position?: Certain,
): { items: readonly Item[]; index: number } | undefined {
  const list = ts.isElementAccessExpression(read) ? read.expression : methodCall(read)!.receiver;
  if (ts.isElementAccessExpression(read)) position ??= tracer.certain(read.argumentExpression, frame);
  else if (!isInLoop(read)) position = primitive(depthOf(tracer, frame));
  if (position?.kind !== "primitive" || typeof position.value !== "number") return undefined;
  const lists = tracer.valuesOf(list, frame);
  // A queue that outlives one walk may already be drained, so it must be made by the enclosing call.
  const isFresh =
    ts.isElementAccessExpression(read) || lists.every((each) => "frame" in each && each.frame === frame.parent);
  const items = isFresh ? tracer.sequence(lists, { node: unwrap(list), frame }) : undefined;
  return items && !items.some(({ isOptional }) => isOptional) ? { items, index: position.value } : undefined;
}

function isRead(node: ts.Node): node is ts.Expression {
  if (ts.isElementAccessExpression(node)) return !ts.isLiteralExpression(node.argumentExpression);
  return methodCall(node) !== undefined && builtinAsWritten(node).result === "firstElement";
}

export function isWalking(tracer: Tracer, frame: Frame): boolean {
  const { project } = tracer;
  if (parametersOf(frame.scope).some((parameter) => isGivenOwnTail(tracer, parameter, frame))) return true;
  return project
    .memo("elementReads", frame.scope, () => ownNodes(frame.scope, isRead))
    .some((read) => {
      const index = ts.isElementAccessExpression(read) ? unwrap(read.argumentExpression) : undefined;
      const parameter = index && ts.isIdentifier(index) ? declarationOf(project, index) : undefined;
      const isParameter = parameter && ts.isParameter(parameter) && parameter.parent === frame.scope;
      if (
        isParameter
          ? !countedNames(tracer, frame.scope).has(declaredName(parameter))
          : depthOf(tracer, frame) === undefined
      )
        return false;
      const supplied = isParameter ? tracer.supplied(parameter, frame) : undefined;
      const isDefault = isParameter && parameter.initializer && supplied && isUndefined(supplied);
      const step = stepAt(tracer, read, frame, isDefault ? tracer.certain(parameter.initializer!, frame) : supplied);
      return step !== undefined && step.index >= -1 && step.index <= step.items.length;
    });
}

/** Whether a function is given the rest of a known list that it was itself given. */
function isGivenOwnTail(tracer: Tracer, parameter: ts.ParameterDeclaration, frame: Frame): boolean {
  const list = frame.call && isWithin(frame.call, frame.scope) ? tracer.supplied(parameter, frame) : undefined;
  if (list?.kind !== "collection" || list.frame.scope !== frame.scope || list.frame === frame) return false;
  const length = (value: Certain | undefined): number | undefined =>
    value?.kind === "collection" ? tracer.sequence([value], { node: parameter, frame })?.length : undefined;
  const [now, before] = [length(list), length(tracer.supplied(parameter, list.frame))];
  return now !== undefined && before !== undefined && now < before;
}

/** The names that a function counts up or down, as in `attempt + 1`, or passes to itself inside a template literal. */
function countedNames({ project }: Tracer, fn: ts.Node): Set<string | undefined> {
  return project.memo("countedNames", fn, () => {
    const names = new Set<string | undefined>();
    walk(fn, (node) => {
      const isSum = ts.isBinaryExpression(node) && /^[+-]$/.test(ts.tokenToString(node.operatorToken.kind)!);
      if (isSum && ts.isIdentifier(node.left) && !ts.isElementAccessExpression(node.parent)) names.add(node.left.text);
      const isPassedOn =
        ts.isTemplateSpan(node) &&
        ts.isCallExpression(node.parent.parent) &&
        writtenName(node.parent.parent.expression) === nameOf(fn)?.name;
      if (isPassedOn) names.add(nameText(node.expression));
      return true;
    });
    return names;
  });
}

/**
 * Whether a parameter is a counter such as `attempt`, whose first value must not be taken as constant. An index into a
 * known list is not one.
 */
export function isCounted(tracer: Tracer, parameter: ts.Node, frame: Frame): boolean {
  return countedNames(tracer, frame.scope).has(declaredName(parameter)) && !tracer.isWalking(frame);
}
