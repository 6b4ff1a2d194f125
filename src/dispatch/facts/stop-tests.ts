// Finds, in a function's own code, the tests that make it refuse a request or that decide its result.
import { remember } from "../../base/collections.js";
import { hashOf } from "../../base/files.js";
import { OPPOSITES } from "../../flow/conditions.js";
import { CATCH, type Atom, type StopTest } from "../../flow/stop-tests.js";
import type { Project } from "../../project/project.js";
import { ts } from "../../syntax/compiler.js";
import { thrownName, writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  isAccess,
  isFn,
  isInvocation,
  isWithin,
  lastStatement,
  logicalOperator,
  ownNodes,
  returnedExpressions,
  unwrap,
  walk,
  type Invocation,
} from "../../syntax/nodes.js";
import { operandsOf, print, printNegated } from "../../syntax/print.js";
import { refusalAround, refusalIn, type Refusal } from "../../syntax/refusals.js";

/** An expression, or its negation. */
interface Part {
  node: ts.Expression;
  isNegated: boolean;
}

/** The locals of a function and of those around it, by name. */
type Locals = Map<string, ts.Node>;

/** The longest chain of locals to replace with the tests that they hold. */
const MOST_LOCALS = 3;
/** The precedence of `&&`, as `print` numbers it. */
const AND = 2;

/** What a call does to the function that ends with it. */
export interface CallEnding {
  /** Whether it never returns, as `error(401)` and `ctx.throw(403)` do. */
  throws: boolean;
  /** How it refuses, if it is a function of the project that does nothing else. */
  how?: Refusal;
}

/** How the branches of one function end. */
interface Endings {
  throws(last: ts.Statement): boolean;
  refusalOf(branch: ts.Statement): Refusal | undefined;
}

export function stopTestsOf(project: Project, fn: ts.Node, endingOf: (call: Invocation) => CallEnding): StopTest[] {
  if (!isFn(fn)) return [];
  const calls = new Map(
    project.memo("finalCalls", fn, () => finalCalls(fn.body)).map((call) => [call, endingOf(call)]),
  );
  const endingAt = (last: ts.Statement | undefined): CallEnding | undefined => calls.get(finalCall(last)!);
  const endings: Endings = {
    throws: (last) => ts.isThrowStatement(last) || endingAt(last)?.throws === true,
    refusalOf(branch) {
      const found = [refusalIn(branch), endingAt(lastStatement(branch))?.how];
      return found.includes("denial") ? "denial" : found.find(Boolean);
    },
  };
  const known = project.memo("stopTests", fn, () => new Map<string, StopTest[]>());
  return remember(known, JSON.stringify([...calls.values()]), () => {
    const locals = localsOf(fn);
    const ifs = ownNodes(fn.body, ts.isIfStatement);
    const stops = (parts: Part[], branch: ts.Statement, { expression }: ts.IfStatement): StopTest => ({
      text: parts.map((part) => printPart(part, parts.length > 1)).join(" && "),
      how: endings.refusalOf(branch)!,
      throws: endings.throws(lastStatement(branch)!),
      atoms: parts.flatMap((part) => split(part, locals, "both")).map((part) => atomOf(part, locals)),
      refusal: refusalDigest(branch),
      branch: print(expression),
      site: project.siteOf(expression),
    });
    const answers = (node: ts.Expression, branch?: string): StopTest[] =>
      split({ node, isNegated: false }, locals, "both").map((part) => ({
        text: printPart(part, false),
        how: "answer",
        throws: false,
        atoms: [atomOf(part, locals)],
        refusal: "",
        branch,
        site: project.siteOf(node),
      }));

    const { early, last } = finalRefusal(fn.body, ifs);
    const final = early.map(({ expression }) => ({ node: expression, isNegated: true }));
    const tests = ifs.flatMap((statement): StopTest[] => {
      const { expression: node, thenStatement, elseStatement } = statement;
      const refusing = [thenStatement, elseStatement].find((branch) => branch && refuses(branch, statement, endings));
      if (refusing)
        return split({ node, isNegated: refusing === elseStatement }, locals, "any").map((part) =>
          stops([part], refusing, statement),
        );
      if (!returns(thenStatement) || early.includes(statement)) return [];
      const result = (lastStatement(thenStatement) as ts.ReturnStatement).expression;
      const givesFalse = result?.kind === ts.SyntaxKind.FalseKeyword;
      return answers(node, print(node)).map((test) => ({ ...test, ...(givesFalse && { givesFalse }) }));
    });
    const isNested = early.some((each) => early.some((outer) => isWithin(each, outer.thenStatement)));
    const alternatives = final.length === 1 ? split(final[0]!, locals, "any").map((part) => [part]) : [final];
    return [
      ...tests,
      ...ownNodes(fn.body, ts.isCatchClause).flatMap((clause) => denialIn(project, clause, endings)),
      ...(last
        ? alternatives.map((parts) => ({
            ...stops(parts, last, early[0]!),
            ...(isNested && { text: printUnless(early) }),
          }))
        : []),
      ...returnedExpressions(fn)
        .filter(isAnswer)
        .flatMap((node) => answers(node)),
    ];
  });
}

/** Treats a `catch` that denies the request as a test of the calls in its `try`. Other catches only pass errors on. */
function denialIn(
  project: Project,
  { block, parent: { tryBlock } }: ts.CatchClause,
  { throws, refusalOf }: Endings,
): StopTest[] {
  const last = lastStatement(block);
  const [call] = ownNodes(tryBlock, isInvocation);
  if (!call || !last || refusalOf(block) !== "denial") return [];
  return [
    {
      text: `${writtenName(calleeOf(call))}(…) or what follows it throws`,
      how: "denial",
      throws: throws(last),
      atoms: [{ tokens: ["catch"], isNegated: false }],
      refusal: refusalDigest(block),
      branch: CATCH,
      site: project.siteOf(block),
    },
  ];
}

/** The call that is all of a statement, or all that it returns. */
function finalCall(statement: ts.Statement | undefined): Invocation | undefined {
  const isPlain = statement && (ts.isExpressionStatement(statement) || ts.isReturnStatement(statement));
  const node = isPlain && statement.expression ? bare(statement.expression) : undefined;
  return node && ts.isCallExpression(node) ? node : undefined;
}

/** The calls with which the branches of a function end, and its own last if that looks like a refusal. */
function finalCalls(body: ts.Node): Invocation[] {
  const last = ts.isBlock(body) ? body.statements.at(-1) : undefined;
  return [
    ...ownNodes(body, ts.isIfStatement).flatMap(({ thenStatement, elseStatement }) => [thenStatement, elseStatement]),
    ...ownNodes(body, ts.isCatchClause).map(({ block }) => block),
    last && refusalIn(last) && last,
  ].flatMap((branch) => (branch && finalCall(lastStatement(branch))) ?? []);
}

function returns(branch: ts.Statement): boolean {
  const last = lastStatement(branch);
  return last !== undefined && ts.isReturnStatement(last);
}

/** Whether a branch refuses and stops. One that sends an error and then continues does not count. */
function refuses(branch: ts.Statement, { elseStatement }: ts.IfStatement, { throws, refusalOf }: Endings): boolean {
  const last = lastStatement(branch);
  const ends = last && (throws(last) || ts.isReturnStatement(last) || elseStatement !== undefined);
  return ends === true && refusalOf(branch) !== undefined;
}

/** Recognises a function that returns early for every request that it admits, and ends with its refusal. */
function finalRefusal(body: ts.Node, ifs: ts.IfStatement[]): { early: ts.IfStatement[]; last?: ts.Statement } {
  const last = ts.isBlock(body) ? body.statements.at(-1) : undefined;
  const admits = ({ thenStatement }: ts.IfStatement): boolean =>
    ownNodes(thenStatement, ts.isReturnStatement).some((each) => !refusalAround(each));
  const early = last && refusalIn(last) ? ifs.filter(admits) : [];
  return early.length > 0 ? { early, last } : { early: [] };
}

function isAnswer(expression: ts.Expression): boolean {
  const node = bare(expression);
  if (!ts.isCallExpression(node)) return isTest(node) || isAccess(node);
  // Leave out calls that only pass the request on, such as `next(error)` and `super.canActivate(context)`, and
  // refusals.
  const handsOn = /^super\b/.test(node.getText()) || /^(next|done|callback|cb)$/.test(writtenName(calleeOf(node)));
  return !handsOn && !refusalAround(ts.findAncestor(node, ts.isStatement) ?? node);
}

function isTest(node: ts.Expression): boolean {
  if (ts.isPrefixUnaryExpression(node)) return node.operator === ts.SyntaxKind.ExclamationToken;
  return ts.isBinaryExpression(node) && /^(&&|\|\||[=!]==?|[<>]=?|in|instanceof)$/.test(node.operatorToken.getText());
}

function bare(expression: ts.Expression): ts.Expression {
  const node = unwrap(expression);
  return ts.isAwaitExpression(node) ? bare(node.expression) : node;
}

/**
 * Splits a test into its operands. A constant that holds a test is replaced by that test.
 * @param at With `any`, it splits only alternatives. With `both`, it splits at both `&&` and `||`.
 */
function split({ node: given, isNegated }: Part, locals: Locals, at: "any" | "both", depth = 0): Part[] {
  const node = bare(given);
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken)
    return split({ node: node.operand, isNegated: !isNegated }, locals, at, depth);
  const local = ts.isIdentifier(node) ? locals.get(node.text) : undefined;
  const isConstant = local && ts.isVariableDeclaration(local) && local.parent.flags & ts.NodeFlags.Const;
  const held = isConstant ? local.initializer : undefined;
  if (held && depth < MOST_LOCALS && isTest(bare(held))) return split({ node: held, isNegated }, locals, at, depth + 1);
  const operator = logicalOperator(node);
  const isSplit = at === "both" ? operator === "&&" || operator === "||" : operator === (isNegated ? "&&" : "||");
  if (!isSplit) return [{ node, isNegated }];
  return operandsOf(node as ts.BinaryExpression).flatMap((each) => split({ node: each, isNegated }, locals, at, depth));
}

function printPart({ node, isNegated }: Part, isOperand: boolean): string {
  return isNegated ? printNegated(node) : print(node, isOperand ? AND : -1);
}

/** Prints the condition that none of these early returns is taken. One `if` may be nested in another. */
function printUnless(early: ts.IfStatement[]): string {
  const holds = (outer: ts.IfStatement, inner: ts.IfStatement): boolean => isWithin(inner, outer.thenStatement);
  const ways = early
    .filter((each) => !early.some((inner) => holds(each, inner)))
    .map((each) => [...early.filter((outer) => holds(outer, each)), each]);
  return ways.map((way) => `!(${way.map(({ expression }) => print(expression, AND)).join(" && ")})`).join(" && ");
}

function atomOf({ node, isNegated }: Part, locals: Locals): Atom {
  const operator = ts.isBinaryExpression(node) ? node.operatorToken.getText() : "";
  if (!OPPOSITES[operator]) return { tokens: tokensOf(node, locals), isNegated };
  const { left, right } = node as ts.BinaryExpression;
  return {
    tokens: [...tokensOf(left, locals), "==", ...tokensOf(right, locals)],
    isNegated: isNegated !== operator.startsWith("!"),
  };
}

function tokensOf(root: ts.Node, locals: Locals): string[] {
  const node = ts.isExpression(root) ? bare(root) : root;
  const inner = (nodes: readonly ts.Node[]): string[] => nodes.flatMap((each) => tokensOf(each, locals));
  if (ts.isTypeNode(node) || ts.isParameter(node)) return [];
  if (ts.isIdentifier(node)) return [(locals.has(node.text) ? "?" : ".") + node.text];
  if (ts.isLiteralExpression(node)) return [`"${hashOf(node.text)}`];
  if (node.kind === ts.SyntaxKind.ThisKeyword) return ["?this"];
  if (ts.isPropertyAccessExpression(node))
    return [...(node.name.text === "length" ? inner([node.expression]) : []), `.${node.name.text}`];
  if (isInvocation(node)) {
    const callee = calleeOf(node);
    const isOwn = !isAccess(callee) || unwrap(callee.expression).kind === ts.SyntaxKind.ThisKeyword;
    return [...(isOwn ? [] : inner([callee.expression])), `${writtenName(callee)}(`, ...inner(argumentsOf(node)), ")"];
  }
  const children: ts.Node[] = [];
  ts.forEachChild(node, (child) => void children.push(child));
  const operator = ts.isPrefixUnaryExpression(node) ? node.operator : node.kind;
  return [ts.tokenToString(operator) ?? [], inner(children)].flat();
}

function localsOf(fn: ts.Node): Locals {
  const locals: Locals = new Map();
  const outermost = ts.findAncestor(fn, (each) => isFn(each) && !ts.findAncestor(each.parent, isFn))!;
  walk(outermost, (node) => {
    const isLocal = ts.isParameter(node) || ts.isVariableDeclaration(node) || ts.isBindingElement(node);
    if (isLocal && ts.isIdentifier(node.name) && (!locals.has(node.name.text) || isWithin(node, fn)))
      locals.set(node.name.text, node);
    // Skip sibling functions, since their locals are not in scope.
    return !isFn(node) || isWithin(fn, node) || isWithin(node, fn);
  });
  return locals;
}

function refusalDigest(branch: ts.Statement): string {
  const last = lastStatement(branch)!;
  const constants = ts.isThrowStatement(last) ? [thrownName(last.expression)] : [];
  walk(last, (node) => {
    if (ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node)) constants.push(node.text);
    return true;
  });
  return hashOf(JSON.stringify(constants));
}
