import { mapBranches } from "../flow/model.js";
import { ts } from "../syntax/compiler.js";
import { baseExpression, isFn, isStatic, parametersOf } from "../syntax/nodes.js";
import { printBinding } from "../syntax/print.js";
import { lowerExpression } from "./expressions.js";
import type { Annotated, Lowered, Lowering } from "./lowered.js";
import { annotatePart } from "./notes.js";
import { lowerPattern } from "./patterns.js";
import { lowerStatement, lowerStatements } from "./statements.js";

export interface LoweredFunction {
  parameters: { name: string; whenMissing: Lowered[]; pattern: Lowered[] }[];
  body: Lowered[];
}

/**
 * Lowers a function's parameters and body.
 * @param scope A function, or a class with no constructor of its own.
 */
export function lowerFunction(project: Annotated, scope: ts.Node): LoweredFunction {
  return project.ofText("lowered", scope, () => {
    project.requireValidSyntax(scope.getSourceFile());
    const state = startLowering(project);
    const parameters = parametersOf(scope).map(({ name, initializer }) => ({
      name: printBinding(name),
      whenMissing: state.expression(initializer),
      pattern: lowerPattern(state, name),
    }));
    const body = !isFn(scope)
      ? []
      : ts.isBlock(scope.body)
        ? state.statement(scope.body)
        : state.expression(scope.body);
    const type = ts.isConstructorDeclaration(scope) ? scope.parent : scope;
    return { parameters, body: ts.isClassLike(type) ? withFields(state, type, isFn(scope) ? body : undefined) : body };
  });
}

/** Lowers an expression that is outside any function. */
export function lowerValue(project: Annotated, node: ts.Expression): Lowered[] {
  return startLowering(project).expression(node);
}

/** Fields are initialised when the base's constructor returns, or first if there is no base. */
function withFields(state: Lowering, type: ts.ClassLikeDeclaration, body: Lowered[] | undefined): Lowered[] {
  const fields = type.members
    .filter(ts.isPropertyDeclaration)
    .flatMap((field) => (isStatic(field) ? [] : state.expression(field.initializer)));
  const base = baseExpression(type);
  if (!base) return [...fields, ...(body ?? [])];
  const afterBase = (steps: Lowered[]): Lowered[] =>
    steps.flatMap((step): Lowered[] => {
      if (step.kind === "inherit") return [step, ...fields];
      if (step.kind === "tagged") return [{ ...step, steps: afterBase(step.steps) }];
      return "branches" in step ? [mapBranches(step, afterBase)] : [step];
    });
  return afterBase(body ?? [{ kind: "inherit", at: base }]);
}

function startLowering(project: Annotated): Lowering {
  let ids = 0;
  const state: Lowering = {
    project,
    nesting: 0,
    exits: new Map(),
    deferred: new Map(),
    newId: () => `b${++ids}`,
    expression: (node) => (node ? annotatePart(state, node, lowerExpression(state, node)) : []),
    statement: (node) => (node ? lowerStatement(state, node) : []),
    statements: (nodes) => lowerStatements(state, nodes),
  };
  return state;
}
