// What a function does with the result of a call.
import type { Usage } from "../../flow/code.js";
import { isPromised } from "../../summary/promises.js";
import { idOf, ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  isAccess,
  isFn,
  isInvocation,
  methodCall,
  resultOf,
  unwrap,
  wrapped,
  type Invocation,
} from "../../syntax/nodes.js";
import { namesIn } from "./subjects.js";

export function usageOf(call: Invocation): Usage {
  const given = argumentsOf(call);
  const usage: Usage = {
    id: idOf(call),
    argumentOf: [],
    isPrinted: false,
    isThrown: false,
    hasOnlyLiterals: given.length > 0 && given.every((each) => ts.isLiteralExpression(unwrap(each))),
    isPromised: isPromised(call),
    isTested: isTested(call),
    receiver: receiverOf(call),
  };
  let inner: ts.Node = call;
  for (; !ts.isStatement(inner) && !isFn(inner) && inner.parent; inner = inner.parent) {
    const { parent } = inner;
    if (!isInvocation(parent) || inner.pos <= parent.pos) continue;
    usage.argumentOf.push(idOf(parent));
    usage.isPrinted ||= isConsoleCall(parent);
  }
  return { ...usage, isThrown: ts.isThrowStatement(inner) };
}

function isConsoleCall(call: Invocation): boolean {
  const callee = calleeOf(call);
  return isAccess(callee) && ts.isIdentifier(callee.expression) && callee.expression.text === "console";
}

function receiverOf(call: Invocation): string | undefined {
  const written = methodCall(call)?.receiver;
  const receiver = written && unwrap(written);
  return receiver && (ts.isIdentifier(receiver) || ts.isPropertyAccessExpression(receiver))
    ? writtenName(receiver).replace(/^[#_]/, "")
    : undefined;
}

function isTested(call: Invocation): boolean {
  const statement = ts.findAncestor(call, (outer) => ts.isStatement(outer) || isFn(outer));
  if (!statement || !ts.isVariableStatement(statement)) return statement !== undefined && ts.isIfStatement(statement);
  const holder = wrapped(resultOf(call)).parent;
  const statements: readonly ts.Statement[] = (statement.parent as ts.Block).statements ?? [];
  const next = statements[statements.indexOf(statement) + 1];
  if (!ts.isVariableDeclaration(holder) || !next || !ts.isIfStatement(next)) return false;
  const held = namesIn(holder.name);
  return namesIn(next.expression).some((name) => held.includes(name));
}
