// Lowers destructuring and assignment.
import { not, type Condition } from "../flow/conditions.js";
import { choice, STORED_IN } from "../flow/model.js";
import { ts } from "../syntax/compiler.js";
import { termOf } from "../syntax/conditions.js";
import { accessedName, isAccess, isAssignment, logicalOperator, nameText, unwrap } from "../syntax/nodes.js";
import { print, printBinding, printNegated, printOperand } from "../syntax/print.js";
import { accessorSite, lowerKey } from "./chains.js";
import { choiceOn, whenTruthy, type Lowered, type Lowering, type Test, type When } from "./lowered.js";

export function lowerName(state: Lowering, name: ts.PropertyName | undefined): Lowered[] {
  return name && ts.isComputedPropertyName(name) ? state.expression(name.expression) : [];
}

function lowerDefault(
  state: Lowering,
  name: string,
  initializer: ts.Expression | undefined,
  tests?: Test[],
): Lowered[] {
  const steps = state.expression(initializer);
  return steps.length > 0 ? [{ ...choice(`no ${name} is given`, steps), tests }] : [];
}

export function lowerPattern(state: Lowering, pattern: ts.BindingName): Lowered[] {
  if (ts.isIdentifier(pattern)) return [];
  return pattern.elements.flatMap((element) => {
    if (!ts.isBindingElement(element)) return [];
    const name = ts.isObjectBindingPattern(pattern) ? nameText(element.propertyName ?? element.name) : undefined;
    return [
      ...lowerName(state, element.propertyName),
      ...accessorSite("get", element, name),
      ...lowerDefault(state, printBinding(element.name), element.initializer, [{ kind: "missing", node: element }]),
      ...lowerPattern(state, element.name),
    ];
  });
}

export function lowerDeclarations(state: Lowering, declarations: readonly ts.VariableDeclaration[]): Lowered[] {
  return declarations.flatMap((declaration) => [
    ...state.expression(declaration.initializer),
    ...lowerPattern(state, declaration.name),
  ]);
}

/** The condition under which the right side of `&&`, `||` or `??` runs. */
export function runsRightWhen(operator: string, left: ts.Expression): Required<When> {
  const truthy = whenTruthy(left);
  if (operator === "&&") return truthy;
  if (operator === "||")
    return { label: printNegated(left), condition: not(truthy.condition), test: { kind: "not", of: truthy.test } };
  const condition: Condition = { kind: "compare", left: termOf(left), operator: "==", right: { text: "null" } };
  return { label: `${printOperand(left)} == null`, condition, test: { kind: "nullish", node: left } };
}

/** Lowers an assignment to `written`. With no `assignment`, it lowers a `++` or `--`. */
export function lowerWrite(state: Lowering, written: ts.Expression, assignment?: ts.BinaryExpression): Lowered[] {
  const target = unwrap(written);
  const value = state.expression(assignment?.right);
  if (ts.isArrayLiteralExpression(target) || ts.isObjectLiteralExpression(target))
    return [...value, ...lowerTargets(state, target)];
  const access = isAccess(target) ? target : undefined;
  const place = access ? [...state.expression(access.expression), ...lowerKey(state, access)] : [];
  const site = (kind: "get" | "set"): Lowered[] => (access ? accessorSite(kind, access, accessedName(access)) : []);
  const read = assignment?.operatorToken.kind === ts.SyntaxKind.EqualsToken ? [] : site("get");
  const stored: Lowered[] =
    access && assignment
      ? [
          {
            kind: "handover",
            node: assignment.right,
            how: "callback",
            label: STORED_IN + (accessedName(access) ?? print(access)),
            isStored: true,
          },
        ]
      : [];
  const write = [...value, ...site("set"), ...stored];
  const operator = assignment && logicalOperator(assignment);
  return [...place, ...read, ...(operator ? [choiceOn(runsRightWhen(operator, target), write)] : write)];
}

/** Lowers the left side of `[a, b = c()] = …` or `({ a: this.b } = …)`. */
function lowerTargets(state: Lowering, node: ts.Node): Lowered[] {
  if (ts.isArrayLiteralExpression(node)) return node.elements.flatMap((element) => lowerTargets(state, element));
  if (ts.isObjectLiteralExpression(node)) return node.properties.flatMap((property) => lowerTargets(state, property));
  if (ts.isPropertyAssignment(node)) return [...lowerName(state, node.name), ...lowerTargets(state, node.initializer)];
  if (ts.isShorthandPropertyAssignment(node))
    return lowerDefault(state, node.name.text, node.objectAssignmentInitializer);
  if (ts.isSpreadElement(node) || ts.isSpreadAssignment(node)) return lowerTargets(state, node.expression);
  if (isAssignment(node))
    return [...lowerDefault(state, print(node.left), node.right), ...lowerTargets(state, node.left)];
  if (!isAccess(node)) return [];
  return [
    ...state.expression(node.expression),
    ...lowerKey(state, node),
    ...accessorSite("set", node, accessedName(node)),
  ];
}
