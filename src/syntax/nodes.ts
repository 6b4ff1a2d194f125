// Small questions about syntax that need no checker.
import { ts } from "./compiler.js";

export type Fn = ts.FunctionLikeDeclaration & { body: ts.ConciseBody };
export type Literal = ts.ArrowFunction | ts.FunctionExpression;
export type Access = ts.PropertyAccessExpression | ts.ElementAccessExpression;
export type Invocation = ts.CallExpression | ts.NewExpression | ts.TaggedTemplateExpression;

export function isFn(node: ts.Node): node is Fn {
  return ts.isFunctionLike(node) && (node as Fn).body !== undefined;
}

export function isFunctionLiteral(node: ts.Node): node is Literal {
  return ts.isArrowFunction(node) || ts.isFunctionExpression(node);
}

export function isAccess(node: ts.Node): node is Access {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
}

export function isInvocation(node: ts.Node): node is Invocation {
  return ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isTaggedTemplateExpression(node);
}

/** Whether a node has no effect at run time, as with parentheses and casts. */
function isWrapper(node: ts.Node): node is ts.Node & { expression: ts.Expression } {
  switch (node.kind) {
    case ts.SyntaxKind.ParenthesizedExpression:
    case ts.SyntaxKind.AsExpression:
    case ts.SyntaxKind.SatisfiesExpression:
    case ts.SyntaxKind.NonNullExpression:
    case ts.SyntaxKind.TypeAssertionExpression:
    case ts.SyntaxKind.ExpressionWithTypeArguments:
      return true;
    default:
      return false;
  }
}

export function unwrap(node: ts.Expression): ts.Expression {
  while (isWrapper(node)) node = node.expression;
  return node;
}

/** The node with the parentheses and casts around it. */
export function wrapped(node: ts.Node): ts.Node {
  while (node.parent && isWrapper(node.parent) && node.parent.expression === node) node = node.parent;
  return node;
}

/** The expression that holds a call's result: the `await` around it, or else the call. */
export function resultOf(call: ts.Node): ts.Node {
  const { parent } = wrapped(call);
  return ts.isAwaitExpression(parent) ? parent : call;
}

export function isDiscarded(value: ts.Node): boolean {
  const { parent } = wrapped(value);
  return ts.isExpressionStatement(parent) || ts.isVoidExpression(parent);
}

export function calleeOf(call: Invocation): ts.Expression {
  return unwrap(ts.isTaggedTemplateExpression(call) ? call.tag : call.expression);
}

export function argumentsOf(call: Invocation): readonly ts.Expression[] {
  if (!ts.isTaggedTemplateExpression(call)) return call.arguments ?? [];
  const holes = ts.isTemplateExpression(call.template) ? call.template.templateSpans : [];
  return [call.template, ...holes.map(({ expression }) => expression)];
}

/** The call whose callee is `node`. */
export function invocationOf(node: ts.Node): Invocation | undefined {
  const { parent } = wrapped(node);
  return isInvocation(parent) && calleeOf(parent) === unwrap(node as ts.Expression) ? parent : undefined;
}

/** The call of a method of `node`. */
export function callOn(node: ts.Node): Invocation | undefined {
  const access = accessOn(node);
  return access && invocationOf(access);
}

/** The access whose receiver is `node`. */
export function accessOn(node: ts.Node): Access | undefined {
  const outer = wrapped(node);
  return isAccess(outer.parent) && outer.parent.expression === outer ? outer.parent : undefined;
}

/** The text of a name that is constant in the source. A well-known symbol gives, for example, `[Symbol.dispose]`. */
export function nameText(name: ts.Node | undefined): string | undefined {
  if (!name) return undefined;
  if (ts.isMemberName(name) || ts.isStringLiteralLike(name) || ts.isNumericLiteral(name)) return name.text;
  return ts.isComputedPropertyName(name) ? keyText(name.expression) : undefined;
}

function keyText(key: ts.Expression): string | undefined {
  const inner = unwrap(key);
  if (ts.isStringLiteralLike(inner) || ts.isNumericLiteral(inner)) return inner.text;
  const isWellKnown = ts.isPropertyAccessExpression(inner) && nameText(inner.expression) === "Symbol";
  return isWellKnown ? `[Symbol.${inner.name.text}]` : undefined;
}

export function accessedName(access: Access): string | undefined {
  return ts.isPropertyAccessExpression(access) ? access.name.text : keyText(access.argumentExpression);
}

/** The name of a declaration. A class or type member that is keyed by one of the project's symbols gives `[name]`. */
export function declaredName(node: ts.Node): string | undefined {
  const { name } = node as ts.NamedDeclaration;
  const isKeyed =
    name &&
    ts.isComputedPropertyName(name) &&
    ts.isIdentifier(name.expression) &&
    !ts.isObjectLiteralExpression(node.parent);
  return isKeyed ? `[${(name.expression as ts.Identifier).text}]` : nameText(name);
}

/** Splits a call of the form `receiver.name(…)` into its parts. */
export function methodCall(node: ts.Node): { name: string; receiver: ts.Expression; access: Access } | undefined {
  const access = ts.isCallExpression(node) ? calleeOf(node) : undefined;
  const name = access && isAccess(access) ? accessedName(access) : undefined;
  return name === undefined ? undefined : { name, receiver: (access as Access).expression, access: access as Access };
}

export function isAssignment(node: ts.Node): node is ts.BinaryExpression {
  if (!ts.isBinaryExpression(node)) return false;
  const { kind } = node.operatorToken;
  return kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;
}

/** The assignment whose left side is `node`. */
export function assignmentTo(node: ts.Node): ts.BinaryExpression | undefined {
  const outer = wrapped(node);
  return isAssignment(outer.parent) && outer.parent.left === outer ? outer.parent : undefined;
}

/** The operator of a `&&`, `||` or `??` expression, or of its assignment form. */
export function logicalOperator(node: ts.Node): "&&" | "||" | "??" | undefined {
  const text = ts.isBinaryExpression(node) ? ts.tokenToString(node.operatorToken.kind)?.replace("=", "") : undefined;
  return text === "&&" || text === "||" || text === "??" ? text : undefined;
}

export function hasModifier(node: ts.Node, kind: ts.ModifierSyntaxKind): boolean {
  return ts.canHaveModifiers(node) && (ts.getModifiers(node)?.some((modifier) => modifier.kind === kind) ?? false);
}

export function isStatic(member: ts.Node): boolean {
  return ts.isClassStaticBlockDeclaration(member) || hasModifier(member, ts.SyntaxKind.StaticKeyword);
}

export function isAsync(fn: ts.Node): boolean {
  return hasModifier(fn, ts.SyntaxKind.AsyncKeyword);
}

export function isThis(node: ts.Expression): boolean {
  const { kind } = unwrap(node);
  return kind === ts.SyntaxKind.ThisKeyword || kind === ts.SyntaxKind.SuperKeyword;
}

export function constructorOf(type: ts.ClassLikeDeclaration): (Fn & ts.ConstructorDeclaration) | undefined {
  return type.members.find(
    (member): member is Fn & ts.ConstructorDeclaration => ts.isConstructorDeclaration(member) && isFn(member),
  );
}

export function baseExpression(type: ts.ClassLikeDeclaration): ts.Expression | undefined {
  return type.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0]?.expression;
}

export function isParameterProperty(node: ts.Node): node is ts.ParameterDeclaration {
  return ts.isParameter(node) && ts.isParameterPropertyDeclaration(node, node.parent);
}

/** The class, interface or object literal that declares a member. For `module.exports` it is the file itself. */
export function holderOf(member: ts.Node): ts.Node {
  return isParameterProperty(member) ? member.parent.parent : (member.parent ?? member);
}

export function parametersOf(scope: ts.Node): readonly ts.ParameterDeclaration[] {
  const all = isFn(scope) ? scope.parameters : [];
  return all[0] && declaredName(all[0]) === "this" ? all.slice(1) : all;
}

/** The scope that runs `node`: a function, a constructor (or its class), a static member or a file. */
export function scopeOf(node: ts.Node): ts.Node {
  for (let inner = node, outer = node.parent; outer; inner = outer, outer = outer.parent) {
    if (inner === (outer as ts.NamedDeclaration).name && ts.isComputedPropertyName(inner)) continue;
    if (isFn(outer) || ts.isClassStaticBlockDeclaration(outer) || ts.isSourceFile(outer)) return outer;
    if (ts.isPropertyDeclaration(outer)) return isStatic(outer) ? outer : (constructorOf(outer.parent) ?? outer.parent);
  }
  return node;
}

/** The nodes under `root` that pass `accept`, except those inside nested functions and classes. */
export function ownNodes<T extends ts.Node>(root: ts.Node, accept: (node: ts.Node) => node is T): T[] {
  const found: T[] = [];
  walk(root, (node) => {
    if (accept(node)) found.push(node);
    return node === root || !(isFn(node) || ts.isClassLike(node));
  });
  return found;
}

/** Visits in source order, without recursion. `visit` returns whether to go inside. */
export function walk(root: ts.Node, visit: (node: ts.Node) => boolean): void {
  const pending = [root];
  const children: ts.Node[] = [];
  const collect = (child: ts.Node): void => void children.push(child);
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (!visit(node)) continue;
    ts.forEachChild(node, collect);
    while (children.length > 0) pending.push(children.pop()!);
  }
}

/** Whether a declaration is a parameter, or a name in a parameter's pattern. */
export function isParameterBinding(declaration: ts.Node): boolean {
  return ts.isParameter(
    ts.isBindingElement(declaration) ? ts.walkUpBindingElementsAndPatterns(declaration) : declaration,
  );
}

/** Whether `target` is deleted, or assigned to: plainly, by `++`, in a pattern, or as a loop's variable. */
export function isWritten(target: ts.Node): boolean {
  let node = wrapped(target);
  const { parent } = node;
  if (ts.isDeleteExpression(parent)) return true;
  if (ts.isPrefixUnaryExpression(parent) || ts.isPostfixUnaryExpression(parent)) {
    return parent.operator === ts.SyntaxKind.PlusPlusToken || parent.operator === ts.SyntaxKind.MinusMinusToken;
  }
  const isPatternPart = (part: ts.Node): boolean =>
    ts.isArrayLiteralExpression(part) ||
    ts.isObjectLiteralExpression(part) ||
    ts.isObjectLiteralElement(part) ||
    ts.isSpreadElement(part);
  while (isPatternPart(node.parent)) node = node.parent;
  const isLoopVariable =
    (ts.isForOfStatement(node.parent) || ts.isForInStatement(node.parent)) && node.parent.initializer === node;
  return isLoopVariable || assignmentTo(node) !== undefined;
}

/** Whether a node may be skipped, or may not run to its end, when its parent runs. */
export function isSkippable(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isIfStatement(parent)) return node !== parent.expression;
  if (ts.isConditionalExpression(parent)) return node !== parent.condition;
  if (ts.isIterationStatement(parent, false)) return node === parent.statement;
  if (logicalOperator(parent)) return node === (parent as ts.BinaryExpression).right;
  return ts.isCaseBlock(parent) || ts.isTryStatement(parent) || ts.isOptionalChain(node);
}

export function isWithin(node: ts.Node, outer: ts.Node): boolean {
  return ts.findAncestor(node, (each) => each === outer) !== undefined;
}

/** Whether a node is `import(…)` or `require(…)`. */
export function isImport(node: ts.Node): boolean {
  return (
    ts.isCallExpression(node) &&
    (node.expression.kind === ts.SyntaxKind.ImportKeyword || nameText(node.expression) === "require")
  );
}

/** The specifier of `import("…")` or `require("…")`. */
export function importedBy(node: ts.Node): ts.StringLiteralLike | undefined {
  const [specifier] = isImport(node) ? (node as ts.CallExpression).arguments : [];
  return specifier && ts.isStringLiteralLike(specifier) ? specifier : undefined;
}

/** The root of a chain of accesses, such as `a` in `a.b[c].d`. */
export function rootOf(node: ts.Expression): ts.Expression {
  while (isAccess(node)) node = unwrap(node.expression);
  return node;
}

export function returnedExpressions(fn: ts.Node): ts.Expression[] {
  if (!isFn(fn)) return [];
  return ts.isBlock(fn.body)
    ? ownNodes(fn.body, ts.isReturnStatement).flatMap(({ expression }) => expression ?? [])
    : [fn.body];
}

export function isReturned(expression: ts.Node): boolean {
  const { parent } = wrapped(expression);
  return parent !== undefined && (ts.isReturnStatement(parent) || ts.isArrowFunction(parent));
}

/** Whether a node is inside a loop of its own function. */
export function isInLoop(node: ts.Node): boolean {
  const outer = ts.findAncestor(node, (each) => isFn(each) || ts.isIterationStatement(each, false));
  return outer !== undefined && !isFn(outer);
}

/** Whether `root`, or any node under it, passes `test`. */
export function contains(root: ts.Node, test: (node: ts.Node) => boolean): boolean {
  let isFound = false;
  walk(root, (node) => !(isFound ||= test(node)));
  return isFound;
}

/** Whether a node, or an ancestor in the same function, passes `test`. */
export function isUnder(node: ts.Node, test: (outer: ts.Node) => boolean): boolean {
  return ts.findAncestor(node, (outer) => (isFn(outer) ? "quit" : test(outer))) !== undefined;
}

export function decoratorsOf(node: ts.Node): readonly ts.Decorator[] {
  return (ts.canHaveDecorators(node) && ts.getDecorators(node)) || [];
}

/** The last statement of a block, or else the branch itself. */
export function lastStatement(branch: ts.Statement): ts.Statement | undefined {
  return ts.isBlock(branch) ? branch.statements.at(-1) : branch;
}
