import path from "node:path";
import type { Lifeline } from "../../flow/code.js";
import { namedLifeline } from "../../flow/participants.js";
import { ancestorsOf } from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { declarationOf } from "../../project/references.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { ts } from "../../syntax/compiler.js";
import { nameOf, ownerName } from "../../syntax/names.js";
import { declaredName, isFn, isFunctionLiteral, isInvocation, scopeOf, wrapped } from "../../syntax/nodes.js";
import type { Values } from "../values/value.js";

/** The class or object literal that a function is a member of. */
export function ownerOf(fn: ts.Node): ts.ClassLikeDeclaration | ts.ObjectLiteralExpression | undefined {
  const member = isFn(fn) && ts.isExpression(fn) ? ts.findAncestor(fn.parent, (outer) => !ts.isExpression(outer)) : fn;
  const owner = ts.isClassLike(fn) ? fn : member?.parent;
  return owner && (ts.isClassLike(owner) || ts.isObjectLiteralExpression(owner)) ? owner : undefined;
}

/** The lifeline of a function: that of its object, or else that of the code around it. */
export function lifelineOf(project: Project, fn: ts.Node, self: Values = []): Lifeline {
  const own = ts.isClassLike(fn) ? undefined : participantOn(project, fn);
  const passedAs = new Set(self.map(({ participant }) => participant));
  const named = own ?? (passedAs.size === 1 ? [...passedAs][0] : undefined);
  if (named) return namedLifeline(named);
  const builders = new Set(self.map((value) => (value.kind === "derived" ? value.builder?.fn.node : undefined)));
  const builder = builders.size === 1 ? [...builders][0] : undefined;
  if (builder && nameOf(builder)) return lifelineOfType(project, builder, nameOf(builder)!.name);
  const classes = new Set(
    self.map((value) => (value.kind === "instance" ? value.of.node : value.kind === "class" ? value.node : undefined)),
  );
  const declaring = ownerOf(fn);
  // A `function` that replaces a method, such as a decorator's wrapper, runs on the instance too.
  const isOnInstance = declaring ? ts.isClassLike(declaring) || !ts.isArrowFunction(fn) : ts.isFunctionExpression(fn);
  const owner = (isOnInstance && classes.size === 1 ? [...classes][0] : undefined) ?? declaring;
  if (owner && ownerName(owner) !== undefined && !isOptions(owner))
    return lifelineOfType(project, owner, ownerName(owner)!);
  const outer = scopeOf(fn);
  return ts.isSourceFile(outer) ? lifelineOfFile(project, outer) : lifelineOf(project, outer, self);
}

/** Whether an object is an argument written inside a function. It only groups callbacks, so it gets no lifeline. */
function isOptions(owner: ts.Node): boolean {
  let outer = wrapped(owner).parent;
  while (ts.isPropertyAssignment(outer)) outer = wrapped(outer.parent).parent;
  return (
    ts.isObjectLiteralExpression(owner) &&
    isInvocation(outer) &&
    !ts.isSourceFile(scopeOf(owner)) &&
    !builtinAsWritten(outer).result
  );
}

/**
 * The `participant` annotation of a function. For a function literal, the enclosing statement or property counts too.
 */
function participantOn(project: Project, fn: ts.Node): string | undefined {
  const around = isFunctionLiteral(fn) ? ts.findAncestor(fn, (outer) => !ts.isExpression(outer)) : undefined;
  return (project.annotation(fn, "participant") ?? (around && project.annotation(around, "participant")))?.text;
}

export function lifelineOfType(project: Project, type: ts.Node, name: string): Lifeline {
  const file = type.getSourceFile();
  const annotated = !project.hasAnnotations ? [] : [...ancestorsOf(project, type), ...makersOf(type), file];
  const named = annotated.map((each) => project.annotation(each, "participant")).find(Boolean);
  if (named) return namedLifeline(named.text);
  const shown = project.paths.shown(file.fileName);
  const declared = ts.isSourceFile(scopeOf(type)) ? undefined : declaredTypeName(project, type);
  if (declared) return { id: `${shown}#${name}`, label: declared, longLabel: `${declared} (${name})`, kind: "object" };
  const label = /^default(\.|$)/.test(name) ? path.posix.basename(shown) : name;
  return { id: `${shown}#${name}`, label, longLabel: `${label} (${lastSegments(shown, 2)})`, kind: "object" };
}

/** The project type that an object literal is annotated with. It is a better label than its factory's name. */
export function declaredTypeName(project: Project, literal: ts.Node): string | undefined {
  if (!ts.isObjectLiteralExpression(literal)) return undefined;
  const { parent } = wrapped(literal);
  const holder = ts.isReturnStatement(parent) ? scopeOf(literal) : parent;
  const written = ts.isVariableDeclaration(holder) || isFn(holder) ? holder.type : undefined;
  const declaration = written && ts.isTypeReferenceNode(written) ? declarationOf(project, written.typeName) : undefined;
  return declaration && project.isOwnTypes(declaration) && !ts.isTypeParameterDeclaration(declaration)
    ? declaredName(declaration)
    : undefined;
}

/** The nodes whose annotations apply to a type too: an object literal's factory, or an object type's alias. */
function makersOf(type: ts.Node): ts.Node[] {
  if (ts.isTypeLiteralNode(type) && ts.isTypeAliasDeclaration(type.parent)) return [type.parent];
  return ts.isObjectLiteralExpression(type) && nameOf(scopeOf(type)) ? [scopeOf(type)] : [];
}

function lifelineOfFile(project: Project, file: ts.SourceFile): Lifeline {
  const named = project.annotation(file, "participant");
  if (named) return namedLifeline(named.text);
  const shown = project.paths.shown(file.fileName);
  const segments = /(^|\/)(index|route|page|mod)\.[^/]+$/.test(shown) ? 2 : 1;
  return {
    id: shown,
    label: lastSegments(shown, segments),
    longLabel: lastSegments(shown, segments + 1),
    kind: "module",
  };
}

function lastSegments(file: string, count: number): string {
  return file.split("/").slice(-count).join("/");
}
