// Class hierarchy analysis: finds the project's classes and objects that can implement a type.
import { compareText, remember } from "../base/collections.js";
import { ts } from "../syntax/compiler.js";
import { nameOf } from "../syntax/names.js";
import { declaredName, hasModifier, holderOf, invocationOf, isStatic, unwrap, wrapped } from "../syntax/nodes.js";
import type { Project } from "./project.js";
import {
  declarationOf,
  localSymbol,
  namesFor,
  sortKeyOf,
  referencesTo,
  resolveAlias,
  valueDeclaration,
} from "./references.js";

export type Implementation = ts.ClassLikeDeclaration | ts.ObjectLiteralExpression;

/** The declarations of the types that a class or interface extends or implements, directly. */
function directBases(project: Project, type: ts.Node): ts.Node[] {
  return project.memo("bases", type, () => {
    const clauses = ts.isClassLike(type) || ts.isInterfaceDeclaration(type) ? (type.heritageClauses ?? []) : [];
    return clauses
      .flatMap(({ types }) => types)
      .flatMap((base) => {
        const symbol = localSymbol(project, unwrap(base.expression));
        const named = (symbol && resolveAlias(project, symbol).declarations) ?? [];
        const isPlain = named.some((each) => ts.isClassLike(each) || ts.isInterfaceDeclaration(each));
        return isPlain ? named : [...named, ...declarationsOfType(project.checker.getTypeAtLocation(base))];
      });
  });
}

/** `type`, and every type that it extends or implements, at any depth. */
export function ancestorsOf(project: Project, type: ts.Node): ts.Node[] {
  return project.memo("ancestors", type, () => {
    const all = new Set([type]);
    for (const each of all) for (const base of directBases(project, each)) all.add(base);
    return [...all];
  });
}

/** `type`, and every class and interface that extends or implements it, at any depth. */
export function declaredHeirs(project: Project, type: ts.Node): ts.Node[] {
  return project.memo("heirs", type, () => {
    const all = new Set([type]);
    for (const each of all) {
      const name = ts.isTypeLiteralNode(each) ? declaredName(each.parent) : (declaredName(each) ?? nameOf(each)?.name);
      // A base that is a call, such as a mixin, is indexed under the empty name.
      const bases = ["", ...namesFor(project, name ? [name] : [], each)].flatMap((base) =>
        project.findNear(each, "types", "heirs", base),
      );
      for (const { parent } of bases) if (directBases(project, parent.parent).includes(each)) all.add(parent.parent);
    }
    return [...all];
  });
}

/** The members of a union. Unlike `partsOf`, it keeps an intersection whole. */
export function alternativesOf(type: ts.Type): ts.Type[] {
  // Sort the members, since the checker's own order depends on what it was asked before.
  const keyOf = (part: ts.Type): string =>
    part.isIntersection()
      ? part.types.map(keyOf).join()
      : `${sortKeyOf(part.getSymbol()?.declarations?.[0])} ${part.isStringLiteral() || part.isNumberLiteral() ? part.value : ""}`;
  return type.isUnion()
    ? remember(sortedUnions, type, () => type.types.toSorted((a, b) => compareText(keyOf(a), keyOf(b))))
    : [type];
}

const sortedUnions = new WeakMap<ts.Type, ts.Type[]>();

export function partsOf(type: ts.Type): ts.Type[] {
  if (type.isUnion()) return alternativesOf(type).flatMap(partsOf);
  return type.isIntersection() ? type.types.flatMap(partsOf) : [type];
}

export function declarationsOfType(type: ts.Type): ts.Node[] {
  return partsOf(type).flatMap((part) => part.getSymbol()?.declarations ?? []);
}

/** The member of the expected type that a property of an object literal supplies. */
export function contextualMember(
  project: Project,
  literal: ts.ObjectLiteralExpression,
  name: string,
): ts.Declaration | undefined {
  const expected = project.memo("contextualType", literal, () =>
    isPackageMetadata(project, literal) ? undefined : project.checker.getContextualType(literal),
  );
  return (
    expected &&
    partsOf(expected)
      .map((part) => valueDeclaration(part.getProperty(name)))
      .find(Boolean)
  );
}

/**
 * Whether a literal is the argument of a package's decorator, such as `@Module({…})`. Asking for its type would make
 * the answer depend on every class that it lists.
 */
function isPackageMetadata(project: Project, literal: ts.Node): boolean {
  const { parent: call } = wrapped(literal);
  if (!ts.isCallExpression(call) || !ts.isDecorator(call.parent) || call.typeArguments) return false;
  const decorator = declarationOf(project, call.expression);
  return !decorator || !project.isOwnTypes(decorator);
}

function isInstantiated(project: Project, type: ts.ClassLikeDeclaration): boolean {
  return (
    !ts.isClassDeclaration(type) || referencesTo(project, type).some((use) => invocationOf(use) ?? isPassedAsValue(use))
  );
}

/** Whether a class is handed to code that may construct it. */
export function isPassedAsValue(use: ts.Node): boolean {
  const { parent } = wrapped(use);
  if (
    invocationOf(use) ||
    ts.isHeritageClause(parent) ||
    ts.isExportAssignment(parent) ||
    ts.isPropertyAccessExpression(parent)
  )
    return false;
  return !ts.isBinaryExpression(parent) || parent.operatorToken.kind !== ts.SyntaxKind.InstanceOfKeyword;
}

export function isConcrete(project: Project, node: ts.Node): node is ts.ClassLikeDeclaration {
  if (!ts.isClassLike(node) || hasModifier(node, ts.SyntaxKind.AbstractKeyword) || !project.isOwn(node)) return false;
  return !hasModifier(node, ts.SyntaxKind.DeclareKeyword) && !project.isInTest(node);
}

/** The classes and objects that may supply `member` of `type`: declared subtypes, or else structural matches. */
export function implementationsOf(project: Project, type: ts.Type, member: ts.Declaration): Implementation[] {
  const byMember = project.memo("implementations", type, () => new Map<ts.Node, Implementation[]>());
  return remember(byMember, member, () => {
    const all = findImplementations(project, type, member);
    const real = all.filter((each) => !/^(Fake|Mock|Stub)[A-Z]/.test(declaredName(each) ?? ""));
    return real.length > 0 ? real : all;
  });
}

function findImplementations(project: Project, type: ts.Type, member: ts.Declaration): Implementation[] {
  const name = declaredName(member) ?? "";
  const holder = holderOf(member);
  if (ts.isObjectLiteralExpression(holder)) return [holder];
  // The type at the call may be narrower than the one that declares the member.
  const narrower = declarationsOfType(type).filter((each) => ancestorsOf(project, each).includes(holder));
  const classes = (narrower.length > 0 ? narrower : [holder])
    .flatMap((each) => declaredHeirs(project, each))
    .filter((each) => isConcrete(project, each));
  if (ts.isClassLike(holder) && classes.length > 0) return classes;

  const holdersOf = (members: ts.Declaration[] = []): ts.Node[] =>
    members.filter((each) => !isStatic(each) && !project.isInTest(each)).map(holderOf);
  const typed = holdersOf(project.findNear(member, "types", "members", name))
    .filter(ts.isObjectLiteralExpression)
    .filter((literal) => contextualMember(project, literal, name) === member);
  if (classes.length + typed.length > 0) return [...classes, ...typed];
  const suppliers = holdersOf(project.index().members.get(name));
  const literals = suppliers.filter(ts.isObjectLiteralExpression);
  const made = suppliers
    .filter(ts.isClassLike)
    .flatMap((each) => declaredHeirs(project, each))
    .filter((each) => isConcrete(project, each))
    .filter((each) => isInstantiated(project, each));
  const named = literals.filter((literal) => !project.checker.getContextualType(literal));
  return [...new Set([...made, ...named])].filter((candidate) => fitsStructurally(project, candidate, type));
}

function fitsStructurally({ checker }: Project, candidate: Implementation, wanted: ts.Type): boolean {
  const own = checker.getTypeAtLocation(candidate);
  const type = ts.isClassExpression(candidate) ? checker.getDeclaredTypeOfSymbol(own.symbol) : own;
  if (checker.isTypeAssignableTo(type, wanted)) return true;
  // Assignability fails for unresolved type parameters, so compare generic types by their members' names.
  const isGeneric = [candidate, ...declarationsOfType(wanted)].some(
    (each) => (each as ts.ClassLikeDeclaration).typeParameters,
  );
  const required = wanted.getProperties().filter(({ flags }) => !(flags & ts.SymbolFlags.Optional));
  return isGeneric && required.every((property) => type.getProperty(property.name));
}

/** Whether an access or a pattern may run a getter or setter. Most read plain data, which is not worth tracing. */
export function mayBeAccessor(project: Project, access: ts.Node, name: string): boolean {
  if (!project.index().accessors.has(name)) return false;
  const member = declarationOf(project, access);
  if (!member) return true;
  return project.memo("mayBeAccessor", member, () => {
    if (ts.isAccessor(member) || project.isLib(member)) return ts.isAccessor(member) && project.isOwn(member);
    const holder = holderOf(member);
    const heirs = ts.isObjectLiteralExpression(holder) ? [] : declaredHeirs(project, holder);
    const related = new Set(heirs.flatMap((heir) => ancestorsOf(project, heir)));
    const declaresOne = (type: ts.Node): boolean =>
      ts.isClassLike(type) &&
      project.findIn(type.getSourceFile(), "accessors", name).some(({ parent }) => parent === type);
    const fits = ({ parent }: ts.Node): boolean =>
      (ts.isClassLike(parent) || ts.isObjectLiteralExpression(parent)) &&
      fitsStructurally(project, parent, project.checker.getTypeAtLocation(holder));
    return (
      [...related].some(declaresOne) ||
      (ts.isTypeElement(member) && project.someNear(member, "values", "accessors", name, fits))
    );
  });
}
