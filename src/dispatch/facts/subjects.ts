// Finds the subject of a call of the project's own function: a constant argument that becomes an effect's subject, or
// that is a key into the function's own registry.
import { remember } from "../../base/collections.js";
import { shownText } from "../../base/secrets.js";
import type { Target } from "../../flow/code.js";
import { describeChain } from "../../libraries/describe.js";
import { ts } from "../../syntax/compiler.js";
import {
  argumentsOf,
  declaredName,
  isAccess,
  isDiscarded,
  isFn,
  isInvocation,
  isWritten,
  methodCall,
  parametersOf,
  resultOf,
  unwrap,
  walk,
  wrapped,
  type Invocation,
} from "../../syntax/nodes.js";
import { writtenName } from "../../syntax/names.js";
import { libraryCall } from "../libraries/library-call.js";
import { searchIn } from "../libraries/search.js";
import type { Resolver } from "../resolve/resolver.js";
import { planCall } from "../values/callees.js";
import { enter, frameAt } from "../values/frames.js";
import { templateOf } from "../values/texts.js";
import type { Closure, Frame, Tracer, Values } from "../values/value.js";

const MOST_LEVELS = 4;
/** Matches a key or an address, but not a sentence. */
const KEY = /^(?=.*\p{L})[\p{L}\p{N}_./:@-]{1,60}$/u;
/** An option of one of these names says which event is sent. */
const EVENT_OPTION = /^(event(Name|Type)?|topic|jobName)$/;

interface Search {
  tracer: Tracer;
  text: string;
  /** Whether the caller discards the result, as when it sends a command to a bus. */
  isCommand: boolean;
}

export function passedSubject(
  { tracer, project }: Resolver,
  call: Invocation,
  frame: Frame,
  target: Target,
): string | undefined {
  if (!target.routine || ts.isNewExpression(call)) return undefined;
  const known = project.memo("subjects", frame, () => new Map<ts.Node, string | undefined>());
  return remember(known, call, () => subjectOf(tracer, call, frame));
}

function subjectOf(tracer: Tracer, call: Invocation, frame: Frame): string | undefined {
  const isCommand = isDiscarded(resultOf(call));
  const [only, second] = argumentsOf(call);
  // If a bus is given only a new event, the subject is the event's class.
  if (isCommand && methodCall(call) && only && !second && ts.isNewExpression(only) && isEventClass(tracer, only, frame))
    return writtenName(only.expression);
  for (const [index, argument] of argumentsOf(call).entries()) {
    const node = unwrap(argument);
    const parts = ts.isObjectLiteralExpression(node)
      ? node.properties
          .filter(ts.isPropertyAssignment)
          .map((each) => ({ option: declaredName(each), value: each.initializer }))
      : [{ option: undefined, value: node }];
    for (const { option, value } of parts) {
      const text = mayBeKey(unwrap(value)) ? textOf(tracer, tracer.nearValues(value, frame), value) : undefined;
      if (!text || !KEY.test(text) || shownText(text, option) !== text) continue;
      if (isCommand && EVENT_OPTION.test(option ?? "")) return text;
      if (passesOn({ tracer, text, isCommand }, call, frame, [index], MOST_LEVELS)) return text;
    }
  }
  return undefined;
}

function isEventClass(tracer: Tracer, made: ts.NewExpression, frame: Frame): boolean {
  const isOwn = tracer.valuesOf(made.expression, frame).some(({ kind }) => kind === "class");
  return isOwn && /(Event|Command|Message|Job)$/.test(writtenName(made.expression));
}

/** Whether an expression looks like a constant, and so is worth tracing: a string, or a capitalised name. */
function mayBeKey(node: ts.Expression): boolean {
  if (ts.isStringLiteralLike(node) || ts.isTemplateExpression(node)) return true;
  if (ts.isIdentifier(node)) return /^[A-Z]/.test(node.text);
  const inner = ts.isCallExpression(node) && node.arguments.length === 0 ? node.expression : node;
  return isAccess(inner) && !ts.isStringLiteralLike(inner.expression) && mayBeKey(inner.expression);
}

/** The text of a constant. A member of a package's enum gives its name. */
function textOf(tracer: Tracer, values: Values, read?: ts.Node): string | undefined {
  const [value, other] = values;
  const last =
    value?.kind === "external" && !other && value.origin.package !== "node:process" ? value.path.at(-1) : undefined;
  return last?.kind === "member" && /^[A-Z][A-Z\d_]+$/.test(last.name)
    ? last.name
    : templateOf(tracer, values, read)?.text;
}

/**
 * Whether a call uses the text as a subject or a key.
 * @param positions The arguments of `call` that hold the text.
 */
function passesOn(search: Search, call: Invocation, frame: Frame, positions: number[], levels: number): boolean {
  const { tracer, text } = search;
  const { callees, args } = planCall(tracer, call, frame);
  return callees.some((callee) => {
    if (callee.kind === "external") {
      const { subject } = describeChain([libraryCall(tracer, callee, call, frame)], searchIn(tracer));
      return subject === text || (text.includes("/") && subject?.endsWith(text) === true);
    }
    return (
      callee.kind === "closure" &&
      levels > 0 &&
      usesAsKey(search, callee, enter(tracer, callee, call, frame, args), positions, levels)
    );
  });
}

function usesAsKey(search: Search, { node: fn }: Closure, frame: Frame, positions: number[], levels: number): boolean {
  const { tracer, text, isCommand } = search;
  const holders = new Set(positions.flatMap((at) => namesIn(parametersOf(fn)[at]?.name)));
  const mentions = (node: ts.Node): boolean => namesIn(node).some((name) => holders.has(name));
  const valuesAt = (node: ts.Expression): Values => tracer.nearValues(node, frameAt(tracer, node, frame));
  const isTheKey = (node: ts.Expression): boolean => mentions(node) && textOf(tracer, valuesAt(node)) === text;
  const findsFunctions = (node: ts.Expression): boolean =>
    valuesAt(node).some(
      (value) =>
        value.kind === "closure" ||
        (isCommand && (value.kind === "collection" || value.kind === "object" || value.kind === "instance")),
    );
  let isFound = false;
  walk(fn.body, (node) => {
    if (
      ts.isVariableDeclaration(node) &&
      node.initializer &&
      !isFn(node.initializer) &&
      mentions(node.initializer) &&
      !isInvocation(node.initializer)
    )
      for (const name of namesIn(node.name)) holders.add(name);
    if (ts.isElementAccessExpression(node))
      isFound ||= !isWritten(node) && isTheKey(node.argumentExpression) && findsFunctions(node);
    else if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsEqualsEqualsToken)
      isFound ||= isCommand && picksFromList(node) && [node.left, node.right].some(isTheKey);
    else if (isInvocation(node) && !isFound) {
      const given = argumentsOf(node);
      const holding = given.flatMap((argument, at) => (!isFn(argument) && mentions(argument) ? [at] : []));
      const isLookUp =
        methodCall(node) !== undefined && given.length === 1 && holding.length === 1 && isTheKey(given[0]!);
      isFound =
        holding.length > 0 &&
        ((isLookUp && findsFunctions(node)) ||
          passesOn(search, node, frameAt(tracer, node, frame), holding, levels - 1));
    }
    return !isFound;
  });
  return isFound;
}

/** Whether a comparison is the whole of a callback, as in `jobs.filter((job) => job.name === name)`. */
function picksFromList(comparison: ts.Node): boolean {
  const { parent } = wrapped(comparison);
  return ts.isArrowFunction(parent) && isInvocation(parent.parent);
}

export function namesIn(root: ts.Node | undefined): string[] {
  const names: string[] = [];
  if (root)
    walk(root, (node) => {
      if (ts.isIdentifier(node) && !(ts.isPropertyAccessExpression(node.parent) && node.parent.name === node))
        names.push(node.text);
      return true;
    });
  return names;
}
