// The one value that an expression is sure to have in a frame. Where there is any doubt, there is none.
import { declarationOf } from "../../project/references.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { makesPromise } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import {
  accessedName,
  calleeOf,
  declaredName,
  invocationOf,
  isAccess,
  isAssignment,
  isAsync,
  isFunctionLiteral,
  isParameterBinding,
  isStatic,
  isThis,
  logicalOperator,
  methodCall,
  nameText,
  rootOf,
  wrapped,
  type Access,
} from "../../syntax/nodes.js";
import { calleesOf } from "./callees.js";
import { beforeAssignment, certainMember, keepsProperty } from "./certain-storage.js";
import { certainElements, decided, parsedAddress, patternValue, testResult } from "./certain-tests.js";
import { lineageOf } from "./classes.js";
import { directArguments } from "./collections.js";
import { joinedValue } from "./fixed.js";
import { enter, frameFor, thisIn } from "./frames.js";
import { givenFor, givenMember } from "./given.js";
import { matchedPath } from "./matched-paths.js";
import { liveReturns } from "./reachable-returns.js";
import { areEqual, isNullish, isUndefined, negated, runsRight, truthOf } from "./truth.js";
import {
  certainItem,
  placeKey,
  primitive,
  UNKNOWN_ITEM,
  type Certain,
  type Fixed,
  type Frame,
  type Tracer,
} from "./value.js";
import { counterValue, stepAt } from "./walks.js";

const KEYWORDS = new Map([
  [ts.SyntaxKind.TrueKeyword, true],
  [ts.SyntaxKind.FalseKeyword, false],
  [ts.SyntaxKind.NullKeyword, null],
]);

const NUMERIC: Record<string, (a: number, b: number) => number | boolean> = {
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
};

export function certainValue(tracer: Tracer, node: ts.Expression, frame: Frame): Certain | undefined {
  const given = givenFor(tracer, node, frame);
  if (!given) return computed(tracer, node, frame);
  // A caller's constant argument says more than a name that the view happens to share with it.
  const declaration = ts.isIdentifier(rootOf(node)) ? declarationOf(tracer.project, rootOf(node)) : undefined;
  return (declaration && isParameterBinding(declaration) && computed(tracer, node, frame)) || given;
}

function computed(tracer: Tracer, node: ts.Expression, frame: Frame): Certain | undefined {
  const of = (inner: ts.Expression): Certain | undefined => tracer.certain(inner, frame);
  if (ts.isStringLiteralLike(node)) return primitive(node.text);
  if (ts.isRegularExpressionLiteral(node)) return patternValue(node.text);
  if (ts.isNumericLiteral(node)) return primitive(Number(node.text));
  if (KEYWORDS.has(node.kind)) return primitive(KEYWORDS.get(node.kind));
  if (ts.isVoidExpression(node) || nameText(node) === "undefined") return primitive(undefined);
  if (ts.isIdentifier(node)) {
    const declaration = declarationOf(tracer.project, node);
    if (!declaration) return undefined;
    return (
      tracer.certainDeclared(declaration, frame) ??
      counterValue(tracer, node, frame) ??
      beforeAssignment(tracer, node, declaration, frame)
    );
  }
  if (isAccess(node)) return accessed(tracer, node, frame);
  if (node.kind === ts.SyntaxKind.ThisKeyword) {
    const [self, ...others] = thisIn(tracer, frame);
    const isExact = self?.kind === "instance" ? self.args : self?.kind === "class" && frame.self;
    return others.length === 0 && isExact && !self!.byType ? self : undefined;
  }
  if (isFunctionLiteral(node) || ts.isObjectLiteralExpression(node) || ts.isArrayLiteralExpression(node))
    return tracer.valuesOf(node, frame)[0];
  if (ts.isNewExpression(node)) {
    const isAddress = builtinAsWritten(node).result === "address" && node.arguments?.[0];
    const address = isAddress && parsedAddress(of(isAddress));
    if (address) return address;
    const made = of(node.expression)?.kind === "class" ? tracer.valuesOf(node, frame) : [];
    return made.length === 1 && made[0]!.kind === "instance" ? made[0] : { kind: "opaque", key: placeKey(node, frame) };
  }
  if (ts.isCallExpression(node)) return result(tracer, node, frame);
  if (ts.isAwaitExpression(node)) {
    const value = of(node.expression);
    return value?.kind === "primitive" ? value : undefined;
  }
  if (ts.isConditionalExpression(node)) {
    const truth = truthOf(tracer, node.condition, frame);
    return truth === undefined ? undefined : of(truth ? node.whenTrue : node.whenFalse);
  }
  if (ts.isTemplateExpression(node)) {
    const spans = node.templateSpans.flatMap(({ expression, literal }) => [of(expression), primitive(literal.text)]);
    return joinedValue([primitive(node.head.text), ...spans]);
  }
  if (ts.isTypeOfExpression(node)) return typeName(of(node.expression));
  if (ts.isPostfixUnaryExpression(node)) return counterValue(tracer, node, frame);
  if (ts.isPrefixUnaryExpression(node)) {
    if (node.operator === ts.SyntaxKind.ExclamationToken) return decided(negated(truthOf(tracer, node.operand, frame)));
    const isNegative = node.operator === ts.SyntaxKind.MinusToken && ts.isNumericLiteral(node.operand);
    return isNegative ? primitive(-Number(nameText(node.operand))) : counterValue(tracer, node, frame);
  }
  return ts.isBinaryExpression(node) && !isAssignment(node as ts.Node) ? binary(tracer, node, frame) : undefined;
}

function typeName(value: Certain | undefined): Certain | undefined {
  if (value?.kind === "primitive") return primitive(typeof value.value);
  if (value?.kind === "path") return primitive("string");
  if (value?.kind === "closure" || value?.kind === "class") return primitive("function");
  return value && "node" in value ? primitive("object") : undefined;
}

function binary(tracer: Tracer, node: ts.BinaryExpression, frame: Frame): Certain | undefined {
  const operator = ts.tokenToString(node.operatorToken.kind)!;
  if (logicalOperator(node)) {
    const isRight = runsRight(tracer, node, frame);
    return isRight === undefined ? undefined : tracer.certain(isRight ? node.right : node.left, frame);
  }
  const [left, right] = [tracer.certain(node.left, frame), tracer.certain(node.right, frame)];
  if (/^[=!]==?$/.test(operator)) {
    let equal = areEqual(tracer, node.left, node.right, frame);
    // `==` converts, so it is decided only for one type, or against `null`.
    if (operator.length === 2 && equal === false) {
      if (isNullish(left) || isNullish(right)) equal = isNullish(left) && isNullish(right);
      else if (typeName(left)?.key !== typeName(right)?.key) equal = undefined;
    }
    return decided(operator.startsWith("!") ? negated(equal) : equal);
  }
  if (operator === "instanceof" && right?.kind === "class") {
    if (left?.kind !== "instance") return left?.kind === "primitive" ? primitive(false) : undefined;
    const { classes, root } = lineageOf(tracer, left.of);
    return decided(classes.some((each) => each.node === right.node) || (root ? undefined : false));
  }
  if (operator === "in" && left?.kind === "primitive" && right?.kind === "object") {
    if (keepsProperty(tracer, right, String(left.value))) return primitive(true);
    const member = certainMember(tracer, right, String(left.value));
    const isWritten = right.node.properties.some((each) => (declaredName(each) ?? left.value) === left.value);
    return decided(member && (!isUndefined(member) || (isWritten ? undefined : false)));
  }
  if (operator === "+" && (left?.kind === "path" || right?.kind === "path")) return joinedValue([left, right]);
  if (left?.kind !== "primitive" || right?.kind !== "primitive") return undefined;
  if (operator === "+" && typeof left.value === "string") return primitive(left.value + right.value);
  const isNumeric = typeof left.value === "number" && typeof right.value === "number" && operator in NUMERIC;
  return isNumeric ? primitive(NUMERIC[operator]!(left.value as number, right.value as number)) : undefined;
}

function accessed(tracer: Tracer, node: Access, frame: Frame): Certain | undefined {
  if (isThis(node.expression) && accessedName(node) === "constructor") {
    const [self, other] = thisIn(tracer, frame);
    return self?.kind === "instance" && !self.byType && !other ? self.of : undefined;
  }
  const receiver = tracer.certain(node.expression, frame);
  if (receiver && isNullish(receiver)) return ts.isOptionalChain(node) ? primitive(undefined) : undefined;
  const key = ts.isElementAccessExpression(node) ? tracer.certain(node.argumentExpression, frame) : undefined;
  const name = accessedName(node) ?? (key?.kind === "primitive" ? String(key.value) : undefined);
  if (name === undefined) return undefined;
  if (receiver?.kind === "given") return givenMember(tracer, receiver.path, name, node.expression, { node, frame });
  if (receiver?.kind !== "collection") return receiver && certainMember(tracer, receiver, name);
  const items = certainElements(tracer, node.expression, frame);
  if (name === "length") return items && primitive(items.length);
  if (!items || !/^\d+$/.test(name)) return undefined;
  return Number(name) < items.length ? certainItem(items[Number(name)]!) : primitive(undefined);
}

function result(tracer: Tracer, call: ts.CallExpression, frame: Frame): Certain | undefined {
  const [first] = call.arguments;
  const step =
    methodCall(call) && builtinAsWritten(call).result === "firstElement" ? stepAt(tracer, call, frame) : undefined;
  if (step) return step.index < step.items.length ? certainItem(step.items[step.index]!) : primitive(undefined);
  let own = tracer.certain(calleeOf(call), frame);
  if (ts.isOptionalChain(call) && isNullish(own)) return primitive(undefined);
  own ??= requestReader(tracer, call, frame);
  if (own?.kind === "fixed") return own.member("()");
  const target = own ? undefined : metadataTarget(tracer, call, frame);
  if (target) return target.read!(call, frame);
  own ??= routeReader(tracer, call, frame);
  if (own?.kind !== "closure") return builtinResult(tracer, call, frame) ?? matchedPath(tracer, call, frame);
  if (own.node.asteriskToken || (isAsync(own.node) && !ts.isAwaitExpression(wrapped(call).parent))) return undefined;
  const args = directArguments(tracer, call.arguments, frame);
  const isNamedConstant = isStatic(own.node) && !first;
  // An object that is made to be passed on, as an action's creator makes one, is as good as one written in its place.
  const isCreator = ts.isCallExpression(wrapped(call).parent) && !invocationOf(call);
  if (!isNamedConstant && !isCreator && !args().some((item) => !item.hasUnknownCount && certainItem(item)))
    return undefined;
  const run = enter(tracer, own, call, frame, args);
  const value = run.args && returnedBy(tracer, run);
  if (isCreator && value?.kind === "object") return value;
  if (!value || isNamedConstant)
    return value?.kind === "primitive" && typeof value.value !== "string" ? undefined : value;
  // What a function gives whatever its arguments are is most often a stand-in, and its callers' checks are meant.
  return returnedBy(tracer, frameFor(tracer, { ...run, args: () => [UNKNOWN_ITEM] }, "any arguments"))
    ? undefined
    : value;
}

function builtinResult(tracer: Tracer, call: ts.CallExpression, frame: Frame): Certain | undefined {
  const { result: kind, changes, computes, decides } = builtinAsWritten(call);
  const given = (): (Certain | undefined)[] => call.arguments.map((each) => tracer.certain(each, frame));
  if (kind === "first") return changes || makesPromise(call) ? undefined : given()[0];
  if (kind === "isFirstList") {
    const [value] = given();
    if (value?.kind === "fixed") return value.items && primitive(true);
    return value && ["collection", "primitive", "object"].includes(value.kind)
      ? primitive(value.kind === "collection")
      : undefined;
  }
  const method = methodCall(call);
  const receiver = method && (computes || kind === "copy") ? tracer.certain(method.receiver, frame) : undefined;
  if (receiver?.kind === "primitive" && typeof receiver.value === "string") {
    const texts = given().flatMap((each) =>
      each?.kind === "primitive" && typeof each.value === "string" ? [each.value] : [],
    );
    return computes && texts.length === call.arguments.length
      ? primitive(computes(receiver.value, ...texts))
      : undefined;
  }
  if (decides) return testResult(tracer, call, frame, decides);
  const isCopy = receiver?.kind === "collection" && kind === "copy";
  return isCopy ? tracer.valuesOf(call, frame).find((value) => value.kind === "collection") : undefined;
}

function returnedBy(tracer: Tracer, run: Frame): Certain | undefined {
  const [value, ...others] = liveReturns(tracer, run).map((each) =>
    each ? tracer.certain(each, run) : primitive(undefined),
  );
  return others.every((other) => other?.key === value?.key) ? value : undefined;
}

/** The class or method of a route that a call such as `reflector.get(key, handler)` is given, or the first of a list. */
export function metadataTarget(tracer: Tracer, call: ts.CallExpression, frame: Frame): Fixed | undefined {
  const given = methodCall(call) && call.arguments.length === 2 ? tracer.certain(call.arguments[1]!, frame) : undefined;
  const first = given?.kind === "collection" ? given.initial()[0]?.certain?.() : given;
  const isTarget = first?.kind === "fixed" && first.read;
  return isTarget && !calleesOf(tracer, calleeOf(call), frame).some(({ kind }) => kind === "closure")
    ? first
    : undefined;
}

/** A package's function that reads the request, as `getMethod(event)` does, counts as a method of the request. */
function requestReader(tracer: Tracer, call: ts.CallExpression, frame: Frame): Certain | undefined {
  const [given] = call.arguments;
  if (!ts.isIdentifier(call.expression) || !given || !ts.isIdentifier(given)) return undefined;
  const request = tracer.certain(given, frame);
  const reader = request?.kind === "fixed" ? request.member(call.expression.text) : undefined;
  return reader?.kind === "fixed" ? reader : undefined;
}

/** The one method that a call may run, where it is given what is fixed for a route. A framework makes the receivers of such. */
function routeReader(tracer: Tracer, call: ts.CallExpression, frame: Frame): Certain | undefined {
  const isOfRoute = (each: ts.Expression): boolean =>
    ["fixed", "path"].includes(tracer.certain(each, frame)?.kind ?? "");
  const isGiven = methodCall(call) && call.arguments.some((each) => !ts.isSpreadElement(each) && isOfRoute(each));
  const [only, other] = isGiven ? calleesOf(tracer, calleeOf(call), frame) : [];
  return other ? undefined : only;
}
