// Distinguishes an assertion about the program's own set-up from a refusal of a request.
import { ts } from "./compiler.js";
import { thrownName } from "./names.js";
import { contains, declaredName, isFn, logicalOperator, rootOf, unwrap } from "./nodes.js";
import { refusalAround } from "./refusals.js";

const PLAIN_ERROR = /^(Type|Reference|Range)?Error$/;
/** Names that suggest state of the current request, even when a module holds it. */
const OF_REQUEST = /user|session|request|context|ctx|tenant|current|logged|signed|authenticated|allow|enabled/i;

/** Whether it throws a plain error because static or module state is missing, as in `if (!Logger.format) throw new Error()`. */
export function assertsSetUp(statement: ts.ThrowStatement): boolean {
  const branch = ts.isBlock(statement.parent) ? statement.parent : statement;
  const test = branch.parent;
  return (
    ts.isIfStatement(test) &&
    PLAIN_ERROR.test(thrownName(statement.expression) ?? "") &&
    saysMissing(test.expression, test.thenStatement === branch) &&
    refusalAround(statement) !== "denial"
  );
}

/**
 * Whether a test with this outcome means that module state is missing.
 * @param outcome The test's result on the path to the throw.
 */
function saysMissing(test: ts.Expression, outcome: boolean): boolean {
  const node = unwrap(test);
  if (ts.isPrefixUnaryExpression(node))
    return node.operator === ts.SyntaxKind.ExclamationToken && saysMissing(node.operand, !outcome);
  if (!ts.isBinaryExpression(node)) return !outcome && isModuleState(node);
  if (logicalOperator(node)) return saysMissing(node.left, outcome) && saysMissing(node.right, outcome);
  const isAbsent = (outcome ? /^===?$/ : /^!==?$/).test(node.operatorToken.getText());
  return isAbsent && /^(null|undefined)$/.test(node.right.getText()) && isModuleState(unwrap(node.left));
}

function isModuleState(node: ts.Expression): boolean {
  const root = rootOf(node);
  if (!ts.isIdentifier(root) || !/^[\w$.?#]+$/.test(node.getText()) || OF_REQUEST.test(node.getText())) return false;
  let outermost: ts.Node = node;
  for (let fn; (fn = ts.findAncestor(outermost.parent, isFn));) outermost = fn;
  return !contains(outermost, (each) => {
    const declares = ts.isVariableDeclaration(each) || ts.isParameter(each) || ts.isBindingElement(each);
    return declares && declaredName(each) === root.text;
  });
}
