// Resolves names to their declarations, and finds the references to a declaration.
import { compareText, groupBy } from "../base/collections.js";
import { isOfUnion, ts } from "../syntax/compiler.js";
import { accessedName, declaredName, hasModifier, isFn, nameText, type Access } from "../syntax/nodes.js";
import type { Project } from "./project.js";

/** The symbol that an identifier reads, which may be an import's alias. */
export function localSymbol(project: Project, node: ts.Node): ts.Symbol | undefined {
  const { checker } = project;
  const { parent } = node;
  const isShorthand = ts.isShorthandPropertyAssignment(parent) && parent.name === node;
  return project.memo("symbol", node, () =>
    isShorthand ? checker.getShorthandAssignmentValueSymbol(parent) : checker.getSymbolAtLocation(node),
  );
}

export function resolveAlias({ checker }: Project, symbol: ts.Symbol): ts.Symbol {
  return symbol.flags & ts.SymbolFlags.Alias
    ? checker.getAliasedSymbol(symbol)
    : checker.getExportSymbolOfSymbol(symbol);
}

/** The declaration that holds a symbol's value. Among overloads, it is the one with the body. */
export function valueDeclaration(symbol: ts.Symbol | undefined): ts.Declaration | undefined {
  let declarations = symbol?.declarations;
  // Sort the declarations of a union's member, since their order depends on what the checker was asked before.
  if (symbol && isOfUnion(symbol))
    declarations = declarations?.toSorted((a, b) => compareText(sortKeyOf(a), sortKeyOf(b)));
  return declarations?.find(isFn) ?? symbol?.valueDeclaration ?? declarations?.[0];
}

/** A key that sorts nodes by file and position. */
export function sortKeyOf(node: ts.Node | undefined): string {
  return node ? `${node.getSourceFile().fileName} ${String(node.pos).padStart(9)}` : "";
}

/** What the types say a name or an access refers to. */
export function declarationOf(project: Project, node: ts.Node): ts.Declaration | undefined {
  return project.memo("declaration", node, () => {
    const symbol =
      ts.isBindingElement(node) || ts.isElementAccessExpression(node)
        ? propertyOf(project, node)
        : localSymbol(project, node);
    return valueDeclaration(symbol && resolveAlias(project, symbol));
  });
}

function propertyOf({ checker }: Project, node: Access | ts.BindingElement): ts.Symbol | undefined {
  const isPattern = ts.isBindingElement(node);
  const name = isPattern ? nameText(node.propertyName ?? node.name) : accessedName(node);
  const type = checker.getTypeAtLocation(isPattern ? node.parent : node.expression);
  return name === undefined ? undefined : type.getNonNullableType().getProperty(name);
}

/** The expressions that name a variable, parameter, function or class, through any import. */
export function referencesTo(project: Project, declaration: ts.Node): ts.Node[] {
  return project.memo("references", declaration, () => {
    const name = declaredName(declaration);
    const file = declaration.getSourceFile();
    const scope = ts.findAncestor(declaration.parent, isFn);
    if (scope) {
      const isUse = (use: ts.Node): boolean =>
        localSymbol(project, use)?.declarations?.includes(declaration as ts.Declaration) ?? false;
      return project.identifiersIn(scope, name ?? "").filter(isUse);
    }
    if (name && !leavesItsFile(project, declaration, name))
      return project.findIn(file, "identifiers", name).filter((use) => declarationOf(project, use) === declaration);
    return namesFor(project, name ? [name] : [], declaration)
      .flatMap((each) => mentionsOf(project, declaration, each))
      .filter((use) => declarationOf(project, use) === declaration);
  });
}

/** Whether more than `most` references to a declaration pass `fits`. It parses only as many files as it needs. */
export function isNamedMoreThan(
  project: Project,
  declaration: ts.Node,
  most: number,
  fits: (use: ts.Node) => boolean,
): boolean {
  const name = declaredName(declaration);
  if (name === undefined || ts.findAncestor(declaration.parent, isFn) || !leavesItsFile(project, declaration, name))
    return false;
  let count = 0;
  return project.someNear(
    declaration,
    "names",
    "identifiers",
    name,
    (use) => fits(use) && declarationOf(project, use) === declaration && ++count > most,
  );
}

/** Whether another file may refer to a declaration that is outside any function. */
function leavesItsFile(project: Project, declaration: ts.Node, name: string): boolean {
  const file = declaration.getSourceFile();
  if (!ts.isExternalModule(file) || ts.findAncestor(declaration, ts.isModuleDeclaration)) return true;
  if (ts.getCombinedModifierFlags(declaration as ts.Declaration) & ts.ModifierFlags.Export) return true;
  return (
    exportedNames(file, name).length > 0 ||
    project.findIn(file, "identifiers", "exports").length > 0 ||
    project.findIn(file, "identifiers", "module").length > 0
  );
}

/** The names under which `export { name as other }`, `export default name` and `export = name` export `name`. */
function exportedNames(file: ts.SourceFile, name: string | undefined): string[] {
  return file.statements.flatMap((statement) => {
    if (ts.isExportAssignment(statement)) return nameText(statement.expression) === name ? ["default"] : [];
    const clause = ts.isExportDeclaration(statement) ? statement.exportClause : undefined;
    const elements = clause && ts.isNamedExports(clause) ? clause.elements : [];
    return elements.filter((each) => (each.propertyName ?? each.name).text === name).map((each) => each.name.text);
  });
}

/** The `given` names of a declaration, and all that imports and exports rename them to. */
export function namesFor(project: Project, given: string[], declaration?: ts.Node): string[] {
  const names = new Set(given);
  const exportAsDefault = (file: ts.SourceFile): void => {
    for (const name of ["default", ...project.defaultNamesOf(file)]) names.add(name);
  };
  if (declaration) {
    const file = declaration.getSourceFile();
    const isDefault =
      hasModifier(declaration, ts.SyntaxKind.DefaultKeyword) || exportedNames(file, given[0]).includes("default");
    if (isDefault) exportAsDefault(file);
  }
  for (const each of names) {
    if (each === "default") continue;
    const renames = declaration
      ? project.findNear(declaration, "names", "renames", each)
      : project.index().renames.get(each);
    for (const rename of renames ?? []) {
      if (rename.name.text === "default") exportAsDefault(rename.getSourceFile());
      else names.add(rename.name.text);
    }
  }
  return [...names];
}

function mentionsOf(project: Project, declaration: ts.Node, name: string): ts.Node[] {
  // A declaration can be read as a property only through a namespace, which can be recognised without types.
  const isOnNamespace = (access: Access | ts.BindingElement): boolean => {
    if (!ts.isPropertyAccessExpression(access) || !ts.isIdentifier(access.expression)) return false;
    const holder = declarationOf(project, access.expression);
    return holder !== undefined && (ts.isSourceFile(holder) || ts.isModuleDeclaration(holder));
  };
  return [
    ...(name === "default" ? [] : project.findNear(declaration, "names", "identifiers", name)),
    ...project.findNear(declaration, "names", "accesses", name).filter(isOnNamespace),
  ];
}

/** The accesses and patterns that the checker resolves to exactly this member. */
export function accessesOf(project: Project, member: ts.Node): (Access | ts.BindingElement)[] {
  return project.memo("accessesOf", member, () => {
    const name = declaredName(member) ?? "";
    const all = isPrivate(member)
      ? project.findIn(member.getSourceFile(), "accesses", name)
      : project.findNear(member, "types", "accesses", name);
    return all.filter((use) => declarationOf(project, use) === member);
  });
}

/** As `isNamedMoreThan`, for the accesses that may read a member. */
export function isAccessedMoreThan(
  project: Project,
  member: ts.Node,
  most: number,
  fits: (use: ts.Node) => boolean,
): boolean {
  const name = declaredName(member);
  let count = 0;
  return (
    name !== undefined &&
    !isPrivate(member) &&
    project.someNear(member, "values", "accesses", name, (use) => fits(use) && ++count > most)
  );
}

function isPrivate(member: ts.Node): boolean {
  return declaredName(member)?.startsWith("#") || hasModifier(member, ts.SyntaxKind.PrivateKeyword);
}

/** The accesses and patterns that may read a member, grouped by the declaration that the checker resolves them to. */
export function accessesByDeclaration(
  project: Project,
  member: ts.Node,
): Map<ts.Declaration | undefined, (Access | ts.BindingElement)[]> {
  const name = declaredName(member) ?? "";
  const byDeclaration = (uses: (Access | ts.BindingElement)[] = []): ReturnType<typeof accessesByDeclaration> =>
    groupBy(uses, (use) => declarationOf(project, use));
  if (isPrivate(member)) return byDeclaration(project.findIn(member.getSourceFile(), "accesses", name));
  return byDeclaration(project.findNear(member, "values", "accesses", name));
}
