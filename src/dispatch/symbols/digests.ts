// Digests of code, for the fingerprints of code links. They are made of tokens, so that no formatter, comment or
// release of the compiler changes one, and they leave out the bodies of functions.
import { hashOf } from "../../base/files.js";
import type { LinkedValue } from "../../flow/analysis.js";
import type { Project } from "../../project/project.js";
import { ts } from "../../syntax/compiler.js";
import { argumentsOf, isAssignment, isFn, logicalOperator, unwrap, type Invocation } from "../../syntax/nodes.js";
import { definitionOf, isCode } from "./definitions.js";

/** Tokens to ignore. Formatters add and remove the punctuation, and the modifiers do not affect a value. */
const IGNORED_TOKENS = new Set(["(", ")", ",", ";", "export", "declare"]);

/** The deepest chain of constants to follow. */
const MOST_DEPTH = 100;

type Parts = string | readonly (ts.Node | string)[];

/** The digest of a constant, a type, an enum or a member of one. Functions, classes and routes have none. */
export function valueDigest(project: Project, node: ts.Node): LinkedValue | undefined {
  const held = isAssignment(node)
    ? node.right
    : ts.isExportAssignment(node)
      ? node.expression
      : (node as ts.VariableDeclaration).initializer;
  if (isCode(node) || ts.isCallExpression(node) || ts.isModuleDeclaration(node) || (held && isCode(unwrap(held))))
    return undefined;
  return {
    digest: digestOf(withImpliedValue(node), withDefinitions(project)),
    asWritten: digestOf([node]),
    lastLine: node.getSourceFile().getLineAndCharacterOfPosition(node.end).line + 1,
  };
}

/**
 * Like `partsOf`, but it replaces each constant's name with its value, so that renaming the constant changes nothing.
 */
function withDefinitions(project: Project): (node: ts.Node) => Parts {
  const digests = new Map<ts.Node, string>();
  let depth = 0;

  function digestOfDefinition(definition: ts.Node): string {
    if (!digests.has(definition)) {
      digests.set(definition, "cycle");
      if (++depth < MOST_DEPTH) digests.set(definition, digestOf(withImpliedValue(definition), parts));
      depth--;
    }
    return digests.get(definition)!;
  }

  function parts(node: ts.Node): Parts {
    const definition = definitionOf(project, node);
    if (!definition) return partsOf(node);
    const isLiteral = ts.isLiteralExpression(definition) || (ts.isToken(definition) && !ts.isIdentifier(definition));
    const value = isLiteral ? definition : digestOfDefinition(definition);
    return ts.isShorthandPropertyAssignment(node.parent) ? [partsOf(node) as string, ":", value] : [value];
  }
  return parts;
}

/** Adds the implied value of an enum member with no initializer, which counts on from the last member that has one. */
function withImpliedValue(node: ts.Node): (ts.Node | string)[] {
  if (!ts.isEnumMember(node) || node.initializer) return [node];
  const before = node.parent.members.slice(0, node.parent.members.indexOf(node));
  const at = before.findLastIndex(({ initializer }) => initializer);
  return [node, before[at]?.initializer ?? "", `+${before.length - at}`];
}

export function callDigests(call: Invocation): { given: string; condition: string } {
  return { given: digestOf(argumentsOf(call)), condition: conditionAround(call) };
}

function conditionAround(call: ts.Node): string {
  for (let node = call; node.parent && !isFn(node); node = node.parent) {
    const { parent } = node;
    if (ts.isIfStatement(parent) && node !== parent.expression)
      return `${node === parent.thenStatement} ${digestOf([parent.expression])}`;
    if (ts.isCaseClause(parent)) return digestOf([parent.expression]);
    if (ts.isCatchClause(parent)) return "catch";
    if (ts.isIterationStatement(parent, false)) return "loop";
  }
  return "";
}

function digestOf(nodes: readonly (ts.Node | string)[], partsOfNode = partsOf): string {
  const tokens: string[] = [];
  const pending: (ts.Node | string)[] = nodes.toReversed();
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const parts = typeof next === "string" ? next : partsOfNode(next);
    if (typeof parts !== "string") for (const part of parts.toReversed()) pending.push(part);
    else if (!IGNORED_TOKENS.has(parts)) tokens.push(parts);
  }
  return hashOf(tokens.join(" "));
}

function partsOf(node: ts.Node): Parts {
  if (ts.isJSDoc(node)) return [];
  if (isFn(node) || ts.isClassLike(node)) return node.name ? [node.name] : "function";
  const isKey = (node.parent as ts.NamedDeclaration).name === node;
  if (ts.isMemberName(node) || (isKey && ts.isLiteralExpression(node))) return `.${node.text}`;
  if (ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node)) return JSON.stringify(node.text);
  if (ts.isJsxText(node)) return node.text.split(/\s+/).filter(Boolean);
  if (ts.isRegularExpressionLiteral(node)) return node.text.replace(/\w+$/, (flags) => [...flags].toSorted().join(""));
  if (ts.isLiteralExpression(node)) return node.text;
  // Ignore the leading `|` that formatters add to a long union.
  if (ts.isUnionTypeNode(node) && node.types.length === 1) return node.types;
  if (ts.isUnionTypeNode(node)) return ["{|", ...node.types, "|}"];
  if (ts.isToken(node)) return ts.tokenToString(node.kind) ?? "";
  return isGroup(node) ? ["{(", ...node.getChildren(), ")}"] : node.getChildren();
}

/**
 * Whether a node needs group markers, which replace parentheses. A chain such as `a && (b && c)` is one group, since
 * formatters turn it into `a && b && c`.
 */
function isGroup(node: ts.Node): boolean {
  if (!ts.isBinaryExpression(node)) return ts.isCallExpression(node);
  const outer = ts.findAncestor(node.parent, (each) => !ts.isParenthesizedExpression(each))!;
  const goesOn = ts.isBinaryExpression(outer) && outer.operatorToken.kind === node.operatorToken.kind;
  return !(goesOn && logicalOperator(node));
}
