// Checks where each tag may be placed. A tag that could have no effect is an error, since its author expects one.
import { SeqdocError } from "../../base/error.js";
import { ts } from "../compiler.js";
import { contains, isAccess, isFn, isInvocation, logicalOperator } from "../nodes.js";
import type { Annotation, Word } from "./comment.js";

interface Rule {
  allows(node: ts.Node): boolean;
  /** Ends the sentence "It must stand on…". */
  where: string;
}

const ENTRY: Rule = {
  allows: (node) => isFn(node) || isHolder(node) || (isCode(node) && !isLink(node)),
  where: "a function, or on something that holds one",
};
const MESSAGE: Rule = {
  allows: (node) => isCallable(node) || isHolder(node) || (isCode(node) && contains(node, mayCall)),
  where: "a function, or on a statement that makes a call",
};
const VISIBILITY: Rule = {
  allows: (node) => isCallable(node) || isType(node) || isHolder(node) || isCode(node),
  where: "a function, a class or a statement",
};
const POINT: Rule = {
  allows: (node) => (ts.isStatement(node) && isInBody(node)) || ts.isCaseOrDefaultClause(node),
  where: "a statement inside a function",
};

const RULES: Record<Word, Rule> = {
  flow: ENTRY,
  actor: ENTRY,
  participant: {
    allows: (node) => ts.isSourceFile(node) || ts.isParameter(node) || isType(node) || holdsLifeline(node),
    where: "a class, interface, function, file, field or parameter",
  },
  label: MESSAGE,
  reply: MESSAGE,
  note: POINT,
  when: {
    allows: (node) =>
      ts.isCaseOrDefaultClause(node) ||
      (ts.isStatement(node) && ts.isIfStatement(node.parent)) ||
      (isCode(node) && contains(node, mayBranch)),
    where: "a branch or a loop",
  },
  call: POINT,
  hide: VISIBILITY,
  leaf: VISIBILITY,
};

const REPEATABLE = new Set<Word>(["note", "call", "flow"]);

/**
 * Throws if an annotation is misplaced or repeated.
 * @param node What the annotations are attached to, if anything.
 */
export function checkPlace(node: ts.Node | undefined, annotations: Annotation[]): void {
  for (const [index, { word, site }] of annotations.entries()) {
    const { allows, where } = RULES[word];
    if (!node || !allows(node)) throw new SeqdocError(`\`@seq ${word}\` must stand on ${where}.`, site);
    const first = annotations.slice(0, index).find((each) => each.word === word);
    if (first && !REPEATABLE.has(word))
      throw new SeqdocError(`\`@seq ${word}\` is already given, on line ${first.site.line}. Keep one.`, site);
  }
}

export function checkEndOfBlock(annotations: Annotation[]): void {
  const lost = annotations.find(({ word }) => RULES[word] !== POINT);
  if (lost) throw new SeqdocError(`\`@seq ${lost.word}\` has nothing below it to stand on.`, lost.site);
}

export function isType(node: ts.Node): boolean {
  return ts.isInterfaceDeclaration(node) || (ts.isTypeAliasDeclaration(node) && ts.isTypeLiteralNode(node.type));
}

/** Whether a node is a function or a class. A class counts because of its constructor. */
function isCallable(node: ts.Node): boolean {
  return ts.isFunctionLike(node) || ts.isClassLike(node);
}

function holdsLifeline(node: ts.Node): boolean {
  return isCallable(node) || isHolder(node) || (isCode(node) && contains(node, isFn));
}

/** Whether it has a value, which may be a function or an object that is made elsewhere. */
function isHolder(node: ts.Node): boolean {
  return (
    ts.isVariableStatement(node) ||
    ts.isVariableDeclaration(node) ||
    ts.isPropertyDeclaration(node) ||
    ts.isPropertySignature(node) ||
    ts.isObjectLiteralElement(node) ||
    ts.isExportAssignment(node) ||
    (ts.isExpressionStatement(node) && ts.isBinaryExpression(node.expression))
  );
}

/** Whether a node is code that runs in place, unlike a declaration. */
function isCode(node: ts.Node): boolean {
  if (isCallable(node)) return false;
  if (ts.isVariableStatement(node) || ts.isPropertyAssignment(node) || ts.isExpression(node)) return true;
  return ts.isStatement(node) && !ts.isDeclarationStatement(node);
}

function isInBody(node: ts.Node): boolean {
  return ts.findAncestor(node.parent, isFn) !== undefined;
}

/** Whether a node is the name in `.save()`, to which a comment inside a chain is attached. */
function isLink(node: ts.Node): boolean {
  return ts.isPropertyAccessExpression(node.parent) && node.parent.name === node;
}

/** Whether a node may make a call. A property may be an accessor, and a `for…of` calls an iterator. */
function mayCall(node: ts.Node): boolean {
  return isInvocation(node) || isFn(node) || isAccess(node) || isLink(node) || ts.isForOfStatement(node);
}

/** Whether a node may be drawn as a box. A call with arguments may be, since one of them may be a callback. */
function mayBranch(node: ts.Node): boolean {
  return (
    ts.isIfStatement(node) ||
    ts.isIterationStatement(node, false) ||
    ts.isSwitchStatement(node) ||
    ts.isConditionalExpression(node) ||
    logicalOperator(node) !== undefined ||
    ts.isOptionalChain(node) ||
    isFn(node) ||
    isLink(node) ||
    ((ts.isCallExpression(node) || ts.isNewExpression(node)) && Boolean(node.arguments?.length))
  );
}
