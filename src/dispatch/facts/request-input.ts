// Finds the constants that code compares with a header, a cookie, the query or the body. Such a constant may be a secret.
import { takesSecret } from "../../base/secret-names.js";
import type { LibraryCall } from "../../libraries/code.js";
import { librariesOf, rowFor } from "../../libraries/rows.js";
import { declarationOf } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  isAccess,
  isInvocation,
  methodCall,
  nameText,
  parametersOf,
  returnedExpressions,
  unwrap,
  type Invocation,
} from "../../syntax/nodes.js";
import { namesSecret } from "../../syntax/secret-names.js";
import { libraryCallsAt } from "../libraries/library-call.js";
import { frameOf } from "../values/frames.js";
import type { Certain, Frame, Tracer, Value, Values } from "../values/value.js";
import { runsAt, walkNearby } from "./nearby.js";

const INPUT =
  /^(get|raw)?(headers?|cookies?|signedCookies|query|queries|querystring|searchParams|body|formData|input)$/i;
export const REQUEST = /^(req|request|ctx)$/;
const COMPARES = /equal|compare|match|^(eq|is|has|includes|indexOf|test|startsWith|endsWith)$/i;
/** The most levels of calls to search for comparisons, and the most variables to follow a value back through. */
const MOST_LEVELS = 3;
const MOST_STEPS = 8;

export function comparedWithInput(tracer: Tracer, runs: Frame[]): Set<string> {
  const found = new Set<string>();
  const visit = (node: ts.Node, frame: () => Frame): void => {
    const isKeyed = isInvocation(node) && usesKey(node) && mayTakeKey(tracer, node, frame());
    const operands = isKeyed ? argumentsOf(node) : operandsCompared(node);
    const others = operands.filter((each) => !namesSecret(each) && !isInput(tracer, each, frame(), MOST_STEPS));
    if (isKeyed || others.length < operands.length)
      for (const text of others.flatMap((other) => textsWithin(tracer, other, frame()))) found.add(text);
  };
  walkNearby(tracer, runs, { levels: MOST_LEVELS, visit });
  return found;
}

/** Whether a package's function of this name checks a signature or a password with what it is given. */
function usesKey(call: Invocation): boolean {
  const name = writtenName(calleeOf(call));
  return takesSecret(name) || /hmac/i.test(name);
}

/**
 * Whether a call may take a key. The project's functions are searched instead, and a modelled strategy's name is no
 * key.
 */
function mayTakeKey(tracer: Tracer, call: Invocation, frame: Frame): boolean {
  const namesStrategy = (each: LibraryCall): boolean =>
    Boolean(rowFor(each)?.row.admitsAll && rowFor(each)?.row.subject);
  return runsAt(tracer, call, frame).length === 0 && !libraryCallsAt(tracer, call, frame).some(namesStrategy);
}

function operandsCompared(node: ts.Node): readonly ts.Expression[] {
  if (ts.isCaseClause(node)) return [node.parent.parent.expression, node.expression];
  if (ts.isBinaryExpression(node))
    return /^[=!]==?$/.test(ts.tokenToString(node.operatorToken.kind)!) ? [node.left, node.right] : [];
  if (!ts.isCallExpression(node) || !COMPARES.test(writtenName(calleeOf(node)))) return [];
  const method = methodCall(node);
  return [...(method ? [method.receiver] : []), ...node.arguments];
}

/**
 * Whether an expression is client input, or a copy, part or digest of it. A record that is looked up with it is not.
 */
function isInput(tracer: Tracer, expression: ts.Expression, frame: Frame, steps: number): boolean {
  const node = unwrap(expression);
  const any = (...parts: ts.Expression[]): boolean => parts.some((part) => isInput(tracer, part, frame, steps));
  if (ts.isIdentifier(node)) return INPUT.test(node.text) || (steps > 0 && holdsInput(tracer, node, frame, steps - 1));
  if (isAccess(node)) return INPUT.test(writtenName(node)) || isPartOfInput(tracer, node.expression, frame, steps);
  if (ts.isAwaitExpression(node)) return any(node.expression);
  if (ts.isConditionalExpression(node)) return any(node.whenTrue, node.whenFalse);
  if (!isInvocation(node)) return any(...partsOf(node));
  const method = methodCall(node);
  if (method && /^(get|json|text)$/.test(method.name) && REQUEST.test(writtenName(method.receiver))) return true;
  // An awaited result, such as that of `db.query(…)`, counts as looked up unless it is the input itself.
  const isLookedUp =
    ts.isAwaitExpression(node.parent) && !/^(headers|cookies|formData|\w*[bB]ody)$/.test(writtenName(calleeOf(node)));
  if (!isLookedUp && (any(calleeOf(node)) || ts.isAwaitExpression(node.parent))) return true;
  const runs = steps > 0 ? runsAt(tracer, node, frame) : [];
  if (runs.length === 0) return !isLookedUp && any(...argumentsOf(node));
  return runs.some((run) => returnedExpressions(run.scope).some((result) => isInput(tracer, result, run, steps >> 1)));
}

/** Whether the members of `holder` are client input. The claims that are decoded from a token are not. */
function isPartOfInput(tracer: Tracer, holder: ts.Expression, frame: Frame, steps: number): boolean {
  const node = unwrap(holder);
  const variable = ts.isIdentifier(node) ? declarationOf(tracer.project, node) : undefined;
  const source = unwrap((variable && ts.isVariableDeclaration(variable) && variable.initializer) || node);
  const isDecoded = isInvocation(source) && /verify|decode/i.test(writtenName(calleeOf(source)));
  return !isDecoded && isInput(tracer, node, frame, steps);
}

function holdsInput(tracer: Tracer, name: ts.Identifier, from: Frame, steps: number): boolean {
  let declaration: ts.Node | undefined = declarationOf(tracer.project, name);
  if (!declaration) return false;
  const frame = frameOf(tracer, declaration, from);
  const isPart = ts.isBindingElement(declaration);
  for (; ts.isBindingElement(declaration); declaration = declaration.parent.parent)
    if (INPUT.test(nameText(declaration.propertyName ?? declaration.name) ?? "")) return true;
  const follow = isPart ? isPartOfInput : isInput;
  if (ts.isVariableDeclaration(declaration))
    return declaration.initializer !== undefined && follow(tracer, declaration.initializer, frame, steps);
  if (!ts.isParameter(declaration) || !frame.args?.isDirect) return false;
  // A shared frame has no argument nodes, so check the parameter's values.
  if (tracer.declared(declaration, frame).some(isOfRequest)) return true;
  const argument = frame.args()[parametersOf(declaration.parent).indexOf(declaration)]?.node;
  return argument !== undefined && frame.caller !== undefined && follow(tracer, argument, frame.caller, steps);
}

function isOfRequest(value: Value): boolean {
  return (
    value.kind === "external" &&
    librariesOf(value.origin.package).some(({ family }) => family === "Servers") &&
    value.path.some((link) => link.kind === "member" && (INPUT.test(link.name) || link.name === "get"))
  );
}

/** The constants that any part of an expression may be or hold. */
function textsWithin(tracer: Tracer, root: ts.Expression, frame: Frame, nesting = 0): string[] {
  const textsOf = (values: Values, isListed = false): string[] =>
    values.flatMap((value) => {
      if (value.kind === "constant") return value.value ?? [];
      const joined = value.kind === "unknown" && value.parts;
      if (joined)
        return nesting < MOST_LEVELS
          ? partsOf(joined.node).flatMap((part) => textsWithin(tracer, part, joined.frame, nesting + 1))
          : [];
      return value.kind === "collection" && !isListed
        ? tracer.items(value).flatMap((item) => textsOf(item.values(), true))
        : [];
    });
  const within = partsOf(unwrap(root)).flatMap((part) => textsWithin(tracer, part, frame, nesting));
  return [...textsOf(tracer.nearValues(root, frame)), ...certainTexts(tracer.certain(root, frame)), ...within];
}

/** The strings in a certain value. This covers a route's metadata, whose values are not traced. */
function certainTexts(value: Certain | undefined): string[] {
  if (value?.kind === "fixed") return (value.items ?? []).flatMap((item) => certainTexts(item.certain?.()));
  return value?.kind === "primitive" ? [String(value.value)] : [];
}

function partsOf(node: ts.Expression): readonly ts.Expression[] {
  if (isInvocation(node)) return [...argumentsOf(node), methodCall(node)?.receiver ?? []].flat();
  if (ts.isBinaryExpression(node)) return [node.left, node.right];
  return ts.isTemplateExpression(node) ? node.templateSpans.map((span) => span.expression) : [];
}
