// Classifies a function from its own code, regardless of its callers.
import type { Traits } from "../../flow/code.js";
import type { Project } from "../../project/project.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import {
  isAccess,
  methodCall,
  isFn,
  isThis,
  isWritten,
  ownNodes,
  parametersOf,
  rootOf,
  unwrap,
  walk,
} from "../../syntax/nodes.js";

export function traitsOf(project: Project, fn: ts.Node): Traits {
  return project.ofText("traits", fn, () => {
    const traits: Traits = {
      statements: 0,
      awaits: 0,
      changesState: false,
      prints: false,
      commandsField: false,
      isGivenText: parametersOf(fn).some(
        ({ type, dotDotDotToken }) => dotDotDotToken ?? type?.kind === ts.SyntaxKind.StringKeyword,
      ),
      reportsFailure: isFn(fn) && /^\w*Error \| (undefined|null|void)$/.test(fn.type?.getText() ?? ""),
      returnsNothingNew: isFn(fn) && ts.isBlock(fn.body),
      givesConstant: givesConstant(fn),
    };
    walk(fn, (node) => {
      if (ts.isStatement(node) && !ts.isBlock(node)) traits.statements++;
      if (ts.isAwaitExpression(node)) traits.awaits++;
      traits.changesState ||= isAccess(node) && isWritten(node) && isThis(rootOf(node));
      traits.changesState ||= changesOwnList(node);
      // A statement that calls a method of a field, such as `this.queue.push(item)`, probably changes that field.
      const receiver = ts.isExpressionStatement(node) ? methodCall(node.expression)?.receiver : undefined;
      traits.commandsField ||=
        receiver !== undefined &&
        isAccess(receiver) &&
        isThis(receiver.expression) &&
        !/log/i.test(writtenName(receiver));
      traits.prints ||= ts.isIdentifier(node) && node.text === "console";
      if (ts.isReturnStatement(node) && node.expression)
        traits.returnsNothingNew &&= isKnownToCaller(unwrap(node.expression), fn);
      return true;
    });
    return traits;
  });
}

/** Whether a function always returns the same boolean literal. Code after a top-level `return` is ignored. */
function givesConstant(fn: ts.Node): boolean {
  if (!isFn(fn)) return false;
  if (!ts.isBlock(fn.body)) return /^(true|false)$/.test(fn.body.getText());
  const last = fn.body.statements.find(ts.isReturnStatement);
  const text = last?.expression?.getText() ?? "";
  const differs = ({ pos, expression }: ts.ReturnStatement): boolean =>
    pos < last!.pos && expression?.getText() !== text;
  return /^(true|false)$/.test(text) && !ownNodes(fn.body, ts.isReturnStatement).some(differs);
}

/** Whether a call mutates a list in a field, as `this.waiting.push(item)` does. */
function changesOwnList(node: ts.Node): boolean {
  const receiver = methodCall(node)?.receiver;
  if (!receiver || !isAccess(receiver) || !isThis(rootOf(receiver))) return false;
  const { adds, reorders } = builtinAsWritten(node);
  return adds?.place !== undefined || reorders === true;
}

function isKnownToCaller(node: ts.Expression, fn: ts.Node): boolean {
  const root = rootOf(node);
  if (isThis(root) || root.kind === ts.SyntaxKind.TrueKeyword) return true;
  return (
    ts.isIdentifier(root) && (fn as ts.SignatureDeclaration).parameters.some(({ name }) => name.getText() === root.text)
  );
}
