import { attempt, block, otherwise, reworded, type Exit } from "../flow/model.js";
import { ts } from "../syntax/compiler.js";
import { conditionOf } from "../syntax/conditions.js";
import { codeField, returnedCodeField } from "../syntax/error-codes.js";
import { thrownName } from "../syntax/names.js";
import { print } from "../syntax/print.js";
import { refusalAround, statusAround } from "../syntax/refusals.js";
import { assertsSetUp } from "../syntax/set-up.js";
import { lowerLoop } from "./loops.js";
import { requireNesting, type Lowered, type Lowering } from "./lowered.js";
import { annotate, lowerBody, wordsFor } from "./notes.js";
import { lowerDeclarations, lowerPattern } from "./patterns.js";
import { lowerSwitch } from "./switches.js";

export function lowerStatements(state: Lowering, nodes: readonly ts.Statement[]): Lowered[] {
  const steps: Lowered[] = [];
  for (const [index, node] of nodes.entries()) {
    for (const step of state.statement(node)) steps.push(step);
    if (steps.at(-1)?.kind === "exit") break;
    const disposals = disposalsOf(state, node);
    if (disposals.length > 0)
      return [...steps, attempt({ try: state.statements(nodes.slice(index + 1)), finally: disposals })];
  }
  return steps;
}

/** The dispose calls that a `using` statement makes when its block is left. */
function disposalsOf(state: Lowering, node: ts.Statement): Lowered[] {
  if (!ts.isVariableStatement(node) || !(node.declarationList.flags & ts.NodeFlags.Using)) return [];
  const isAsync = (node.declarationList.flags & ts.NodeFlags.AwaitUsing) === ts.NodeFlags.AwaitUsing;
  const names = [...(isAsync ? ["[Symbol.asyncDispose]"] : []), "[Symbol.dispose]"];
  return node.declarationList.declarations
    .toReversed()
    .flatMap(({ name, initializer }) =>
      initializer ? [{ kind: "implicit", receiver: initializer, names, at: name } as const] : [],
    );
}

export function lowerStatement(state: Lowering, node: ts.Statement): Lowered[] {
  const isElseIf = ts.isIfStatement(node.parent) && node.parent.elseStatement === node;
  const level = Number(!isElseIf && !(ts.isBlock(node) && !ts.isBlock(node.parent)));
  state.nesting += level;
  requireNesting(state, node);
  const steps = annotate(state, node, lowerBare(state, node));
  state.nesting -= level;
  return steps;
}

function statusField(node: ts.Statement): { status?: string } {
  const status = statusAround(node);
  return status ? { status } : {};
}

function lowerBare(state: Lowering, node: ts.Statement): Lowered[] {
  if (ts.isExpressionStatement(node)) return [...state.expression(node.expression), { kind: "mark", node }];
  if (ts.isVariableStatement(node)) return lowerDeclarations(state, node.declarationList.declarations);
  if (ts.isReturnStatement(node))
    return [
      ...state.expression(node.expression),
      { kind: "mark", node },
      {
        kind: "exit",
        how: "return",
        ...(refusalAround(node) && { refuses: true, ...statusField(node) }),
        ...returnedCodeField(node.expression),
      },
    ];
  if (ts.isThrowStatement(node))
    return [
      ...state.expression(node.expression),
      {
        kind: "exit",
        how: "throw",
        thrown: thrownName(node.expression),
        ...codeField(node.expression),
        ...(assertsSetUp(node) && { assertsSetUp: true }),
      },
    ];
  if (ts.isBlock(node)) return lowerBody(state, node);
  if (ts.isIfStatement(node)) return lowerIf(state, node);
  if (ts.isIterationStatement(node, false)) return lowerLoop(state, node);
  if (ts.isSwitchStatement(node)) return lowerSwitch(state, node);
  if (ts.isBreakOrContinueStatement(node)) return [jump(state, node)];
  if (ts.isLabeledStatement(node)) {
    const id = state.newId();
    state.exits.set(node, { break: id });
    return [block("scope", "", state.statement(node.statement), id)];
  }
  if (!ts.isTryStatement(node)) return [];
  const { tryBlock, catchClause, finallyBlock } = node;
  const caught = catchClause?.variableDeclaration ? lowerPattern(state, catchClause.variableDeclaration.name) : [];
  return [
    attempt({
      try: state.statement(tryBlock),
      catch: catchClause && [...caught, ...state.statement(catchClause.block)],
      finally: finallyBlock && state.statement(finallyBlock),
    }),
  ];
}

function lowerIf(state: Lowering, { expression, thenStatement, elseStatement }: ts.IfStatement): Lowered[] {
  const wordsOn = (node: ts.Node | undefined): string | undefined =>
    node && !ts.isIfStatement(node) && !ts.isIterationStatement(node, false) ? wordsFor(state, node) : undefined;
  const test = state.expression(expression);
  const branches = [
    reworded(
      { label: print(expression), condition: conditionOf(expression), steps: state.statement(thenStatement) },
      wordsOn(thenStatement),
    ),
    reworded(otherwise(state.statement(elseStatement)), wordsOn(elseStatement)),
  ];
  return [...test, { kind: "choice", branches, tests: [{ kind: "truthy", node: expression }] }];
}

function jump(state: Lowering, node: ts.BreakOrContinueStatement): Exit {
  const isBreak = ts.isBreakStatement(node);
  let target = ts.findAncestor(node, (outer) =>
    node.label
      ? ts.isLabeledStatement(outer) && outer.label.text === node.label.text
      : ts.isIterationStatement(outer, false) || (isBreak && ts.isSwitchStatement(outer)),
  );
  if (!isBreak) while (target && ts.isLabeledStatement(target)) target = target.statement;
  const exits = target && state.exits.get(target);
  if (!isBreak && exits?.continue) return { kind: "exit", how: "break", target: exits.continue, written: "continue" };
  return { kind: "exit", how: isBreak ? "break" : "continue", ...(exits && { target: exits.break }) };
}
