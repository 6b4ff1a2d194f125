// Lowers chains of calls and property accesses from left to right, with arguments before their call.
import { ts } from "../syntax/compiler.js";
import {
  accessedName,
  argumentsOf,
  importedBy,
  isAccess,
  isFunctionLiteral,
  isInvocation,
  unwrap,
  type Access,
  type Invocation,
} from "../syntax/nodes.js";
import { errorGivenTo, rejectsAndEnds } from "./executors.js";
import { deferredTo, type Handover, type Invoke, type Lowered, type Lowering } from "./lowered.js";
import { annotatePart } from "./notes.js";
import { lowerLink, started } from "./promise-steps.js";
import { isPromiseMethod } from "./promises.js";

function innerOf(link: Access | Invocation): ts.Expression {
  return unwrap(ts.isTaggedTemplateExpression(link) ? link.tag : link.expression);
}

export function chainRoot(node: ts.Expression): ts.Expression {
  while (isAccess(node) || isInvocation(node)) node = innerOf(node);
  return node;
}

export function lowerChain(state: Lowering, outermost: Access | Invocation): Lowered[] {
  const links: (Access | Invocation)[] = [];
  let root: ts.Expression = outermost;
  for (; isAccess(root) || isInvocation(root); root = innerOf(root)) links.push(root);
  const all = state.expression(root);
  let steps = all;
  for (const link of links.toReversed()) {
    if ("questionDotToken" in link && link.questionDotToken) {
      const skipped: Lowered[] = [];
      steps.push({ kind: "optional", test: innerOf(link), steps: skipped });
      steps = skipped;
    }
    if (isAccess(link))
      steps.push(
        ...lowerKey(state, link),
        ...accessorSite("get", link, accessedName(link)),
        ...deferredTo(state, link),
      );
    else if (ts.isCallExpression(link) && isPromiseMethod(link)) steps.push(...lowerLink(state, link, steps.splice(0)));
    else steps.push(...annotateLink(state, link, lowerInvocation(state, link)));
  }
  return all;
}

function annotateLink(state: Lowering, call: Invocation, steps: Lowered[]): Lowered[] {
  const callee = innerOf(call);
  return ts.isPropertyAccessExpression(callee) ? annotatePart(state, callee.name, steps) : steps;
}

export function lowerKey(state: Lowering, access: Access): Lowered[] {
  return ts.isElementAccessExpression(access) ? state.expression(access.argumentExpression) : [];
}

export function accessorSite(kind: "get" | "set", node: ts.Node, name: string | undefined): Lowered[] {
  return name !== undefined ? [{ kind, node, name }] : [];
}

function lowerInvocation(state: Lowering, call: Invocation): Lowered[] {
  const given = ts.isTaggedTemplateExpression(call)
    ? state.expression(call.template)
    : argumentsOf(call).flatMap((argument) => state.expression(argument));
  const callee = innerOf(call);
  if (rejectsAndEnds(call)) return [...given, { kind: "exit", how: "throw", thrown: errorGivenTo(call) }];
  if (callee.kind === ts.SyntaxKind.SuperKeyword) return [...given, { kind: "inherit", at: call }];
  if (callee.kind === ts.SyntaxKind.ImportKeyword || importedBy(call)) return given;
  const isInPlace = isFunctionLiteral(callee) && !callee.asteriskToken;
  const start: Invoke | Handover = isInPlace
    ? { kind: "handover", node: callee, call, how: "inline", label: "" }
    : { kind: "invoke", node: call };
  return [...given, ...started(state, start, call), ...deferredTo(state, call)];
}
