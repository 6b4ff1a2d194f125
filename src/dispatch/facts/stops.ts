// Judges from syntax whether a call or a function is there to stop a flow.
import type { Conduct, Stop } from "../../flow/code.js";
import type { Project } from "../../project/project.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  isAccess,
  isAssignment,
  isFn,
  isInvocation,
  isWithin,
  isWritten,
  lastStatement,
  methodCall,
  ownNodes,
  parametersOf,
  resultOf,
  rootOf,
  unwrap,
  wrapped,
  type Invocation,
} from "../../syntax/nodes.js";
import { lastDenial, mayDeny, refusalAround, refusalIn } from "../../syntax/refusals.js";

/** These only say how another call went, as in `result.isFailed()`. */
const OUTCOME_TEST = /^is(Fail(ed|ure)?|Success(ful)?|Ok|Err(or)?|Left|Right|None|Some)$/;

/** These methods give a response, and do not throw. */
const SENDS = /^(json|send|end|sendStatus)$/;

/** Whether a function only tests its argument, as `isNil(user)` does. The test then belongs to the argument. */
function isValueTest(name: string): boolean {
  return /^is(Not)?(Nil|Null\w*|Undefined|Defined|Empty|String|Number|Array|(Plain)?Object|Function|Equal)$/.test(name);
}

/** The `if` whose test depends on a value. */
function ifTesting(value: ts.Node): ts.IfStatement | undefined {
  const node = wrapped(value);
  const { parent } = node;
  if (ts.isIfStatement(parent)) return parent.expression === node ? parent : undefined;
  const isOperand =
    ts.isPrefixUnaryExpression(parent) ||
    ts.isTypeOfExpression(parent) ||
    (ts.isCallExpression(parent) && isValueTest(writtenName(parent.expression))) ||
    (ts.isBinaryExpression(parent) && /^(&&|\|\||[=!]==?|instanceof|in)$/.test(parent.operatorToken.getText())) ||
    (isAccess(parent) && !isInvocation(parent.parent));
  return isOperand ? ifTesting(parent) : undefined;
}

/** The denial that a failed test falls through to, as in `if (isValid) return signIn(); reply.status(401);`. */
function fallsToDenial(test: ts.IfStatement): Omit<Stop, "isOnlyUse"> | undefined {
  let outer: ts.Node = test;
  for (let around; (around = ts.findAncestor(outer.parent, (each) => !ts.isBlock(each))); outer = around)
    if (!ts.isIfStatement(around) || lastStatement(around.thenStatement) !== outer) break;
  const body = outer.parent;
  const last = ts.isBlock(body) && isFn(body.parent) ? lastDenial(body) : [];
  const passes = !test.elseStatement && ts.isReturnStatement(lastStatement(test.thenStatement) ?? test);
  return passes && last[0]?.pos === outer.end ? { how: "denial", throws: last.some(ts.isThrowStatement) } : undefined;
}

/** `headers.get("x-key")` and `env("KEY")` only fetch an operand of the test. */
function isLookUpByKey(call: Invocation): boolean {
  const [key, other] = argumentsOf(call);
  const isKey = key !== undefined && !other && ts.isStringLiteralLike(key);
  return isKey && /^(get|header|env|getEnv)$/.test(writtenName(calleeOf(call)));
}

/** As in `if (!allowed) res.status(403).end(); next();`, where a `return` is missing. */
function sendsAndGoesOn(test: ts.IfStatement): boolean {
  const last = lastStatement(test.thenStatement);
  if (test.elseStatement || !last || !ts.isExpressionStatement(last)) return false;
  const call = unwrap(last.expression);
  const sends = ts.isCallExpression(call) && isAccess(call.expression) && SENDS.test(writtenName(call.expression));
  return sends && ts.isBlock(test.parent) && test.parent.statements.at(-1) !== test;
}

function stopOf(test: ts.IfStatement): Omit<Stop, "isOnlyUse"> | undefined {
  const { thenStatement, elseStatement } = test;
  const stops = [thenStatement, ...(elseStatement ? [elseStatement] : [])].map((branch): ReturnType<typeof stopOf> => {
    const last = lastStatement(branch);
    const refusal = sendsAndGoesOn(test) ? undefined : refusalIn(branch);
    if (refusal) return { how: refusal, throws: ts.isThrowStatement(last!) };
    return last && ts.isReturnStatement(last) && !last.expression ? { how: "return", throws: false } : undefined;
  });
  const own = stops.find(Boolean);
  return own && own.how !== "return" ? own : (fallsToDenial(test) ?? own);
}

/** The later uses, in the same block, of the names that a declaration or an assignment gives to a value. */
function usesOfHeld(project: Project, holder: ts.Node): ts.Node[] | undefined {
  const isAssigned = isAssignment(holder) && ts.isExpressionStatement(holder.parent) && ts.isIdentifier(holder.left);
  const names = ts.isVariableDeclaration(holder) ? holder.name : isAssigned ? holder.left : undefined;
  const block = isAssigned ? holder.parent.parent : holder.parent.parent?.parent;
  return (
    names &&
    ownNodes(names, ts.isIdentifier)
      .flatMap(({ text }) => project.identifiersIn(block, text))
      .filter((use) => use.pos >= holder.end)
  );
}

/** How the caller stops on a call's result, and whether it has no other use for that. */
export function stopOnResult(project: Project, call: Invocation): Stop | undefined {
  const name = writtenName(calleeOf(call));
  if (isValueTest(name) || OUTCOME_TEST.test(name) || isLookUpByKey(call)) return undefined;
  const result = resultOf(call);
  const holder = wrapped(result).parent;
  const uses = usesOfHeld(project, holder) ?? [result];
  const tests = uses.flatMap((use) => ifTesting(use) ?? []).filter(stopOf);
  // Uses inside the refusing branch still count, since the refusal may quote the result as its reason.
  const isOnlyUse = uses.every((use) =>
    tests.some((test) => isWithin(use, test.elseStatement ? test.expression : test)),
  );
  // An assigned variable is declared further out, so it may have other uses there.
  if (tests[0]) return { ...stopOf(tests[0])!, isOnlyUse: isOnlyUse && !isAssignment(holder) };
  // A result that is tested and then returned may be a refusal that the call made, or just a value that it found.
  const isPassedOn = uses.some((use) => uses.some((other) => returnsOnly(ifTesting(use)?.thenStatement, other)));
  return isPassedOn ? { how: "return", throws: false, isOnlyUse: false } : undefined;
}

export function leavesResultUnread(project: Project, call: Invocation): boolean {
  const holder = wrapped(resultOf(call)).parent;
  if (!ts.isVariableDeclaration(holder)) return false;
  const uses = usesOfHeld(project, holder)!;
  const names = ts.isIdentifier(holder.name)
    ? [holder.name]
    : ownNodes(holder.name, ts.isBindingElement).map(({ name }) => name);
  return names.some((name) => !uses.some((use) => use.getText() === name.getText())) && !uses.some(ifTesting);
}

function returnsOnly(branch: ts.Statement | undefined, use: ts.Node): boolean {
  const last = branch && lastStatement(branch);
  return last !== undefined && ts.isReturnStatement(last) && !!last.expression && rootOf(last.expression) === use;
}

export function isInRefusal(call: Invocation): boolean {
  const statement = ts.findAncestor(call, (outer) => ts.isStatement(outer) || isFn(outer));
  return statement !== undefined && !isFn(statement) && refusalAround(statement) !== undefined;
}

/** Matches the properties in which frameworks keep the caller's identity. */
const CALLER = /^(req(uest)?|ctx|context|event|locals|state)\.(user|currentUser|session|auth)$/;

function refusesByCaller(test: ts.Node): boolean {
  if (!ts.isIfStatement(test)) return false;
  const readsCaller = ownNodes(test.expression, ts.isPropertyAccessExpression).some(({ expression, name }) =>
    CALLER.test(`${writtenName(unwrap(expression))}.${name.text}`),
  );
  return readsCaller && ownNodes(test, ts.isStatement).some((statement) => refusalAround(statement));
}

export function conductOf(project: Project, fn: ts.Node): Conduct {
  return project.ofText("conduct", fn, () => {
    const nodes = ownNodes(fn, (_node): _node is ts.Node => true);
    const parameters = new Set<ts.Node>(parametersOf(fn));
    const locals = new Set(
      nodes
        .filter((node) => (ts.isVariableDeclaration(node) || ts.isBindingElement(node)) && !parameters.has(node.parent))
        .map((node) => (node as ts.VariableDeclaration).name.getText()),
    );
    const isOutside = (target: ts.Expression): boolean => !locals.has(rootOf(target).getText());
    const isCount = ({ parent }: ts.Node): boolean =>
      !ts.isBinaryExpression(parent) || parent.operatorToken.kind === ts.SyntaxKind.PlusEqualsToken;
    const changesState = nodes.some((node) => {
      if (isAccess(node)) return isWritten(node) && !isCount(wrapped(node)) && isOutside(node);
      const receiver = methodCall(node)?.receiver;
      return receiver !== undefined && builtinAsWritten(node).adds !== undefined && isOutside(receiver);
    });
    return { mayDeny: mayDeny(fn), mayRefuseCaller: nodes.some(refusesByCaller), changesState };
  });
}
