// Reaching definitions: a variable that holds functions has only the values that can reach the place where it is read.
import { localSymbol, referencesTo } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import { assignmentTo, isWithin, isWritten, nameText, scopeOf } from "../../syntax/nodes.js";
import { frameOf } from "./frames.js";
import { hasRivalFunctions, memberAt } from "./overwrites.js";
import { orUnknown, type Frame, type Tracer, type Values } from "./value.js";
import { asDeclared, identifierValues, initialValues, writtenValues } from "./variables.js";

export function latestValues(tracer: Tracer, use: ts.Identifier, from: Frame): Values {
  const all = identifierValues(tracer, use, from);
  return hasRivalFunctions(all) && !isWritten(use) ? tracer.reaching(use, from) : all;
}

export function reachingValues(tracer: Tracer, use: ts.Identifier, from: Frame): Values {
  const variable = localSymbol(tracer.project, use)?.valueDeclaration;
  if (!variable) return identifierValues(tracer, use, from);
  const frame = frameOf(tracer, variable, from);
  const isLet = ts.isVariableDeclaration(variable) && variable.parent.flags & ts.NodeFlags.Let;
  const latest = ts.isBindingElement(variable)
    ? destructured(tracer, variable, frame)
    : (isLet || ts.isParameter(variable)) && assignedLast(tracer, variable, use, frame);
  return latest ? asDeclared(tracer, variable, orUnknown(latest)) : identifierValues(tracer, use, from);
}

/** `const { send } = client` takes what `client.send` is at that point. */
function destructured(tracer: Tracer, element: ts.BindingElement, frame: Frame): Values | undefined {
  const holder = element.parent.parent;
  const name = ts.isObjectBindingPattern(element.parent) ? nameText(element.propertyName ?? element.name) : undefined;
  const isConstant = ts.isVariableDeclaration(holder) && holder.initializer && holder.parent.flags & ts.NodeFlags.Const;
  if (!isConstant || name === undefined || element.initializer || element.dotDotDotToken) return undefined;
  return memberAt(tracer, tracer.declared(holder, frame), element, name, { node: holder, frame });
}

/** The values of the last write that is sure to come before `use`, and of those that may come between the two. */
function assignedLast(
  tracer: Tracer,
  variable: ts.VariableDeclaration | ts.ParameterDeclaration,
  use: ts.Identifier,
  frame: Frame,
): Values | undefined {
  const writes = referencesTo(tracer.project, variable).filter(isWritten);
  // Give up if another function reads or writes the variable, since that may happen at any time.
  if (writes.length === 0 || [use, ...writes].some((node) => scopeOf(node) !== scopeOf(variable))) return undefined;
  const last = writes.findLast((write) => isSureBefore(write, use));
  const start = last ?? variable;
  const isInSameLoop = (write: ts.Node): boolean =>
    ts.findAncestor(
      use,
      (loop) => ts.isIterationStatement(loop, false) && isWithin(write, loop) && !isWithin(start, loop.statement),
    ) !== undefined;
  const isBetween = (write: ts.Node): boolean =>
    write.pos >= start.pos && (assignmentTo(write) ?? write).end <= use.pos;
  const live = writes.filter((write) => isBetween(write) || isInSameLoop(write));
  if (last === undefined && live.length === writes.length) return undefined;
  return [...(last ? [] : initialValues(tracer, variable, frame)), ...writtenValues(tracer, live, frame)];
}

/** Whether it is a plain assignment that is an earlier statement of a block around `use`. */
function isSureBefore(write: ts.Node, use: ts.Node): boolean {
  const assignment = assignmentTo(write);
  if (assignment?.operatorToken.kind !== ts.SyntaxKind.EqualsToken) return false;
  const statement = assignment.parent;
  const isInBlock = ts.isBlock(statement.parent) || ts.isCaseOrDefaultClause(statement.parent);
  return (
    ts.isExpressionStatement(statement) && isInBlock && isWithin(use, statement.parent) && statement.end <= use.pos
  );
}
