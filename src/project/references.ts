// From a name to its declaration, and back.
import { groupBy } from "../base/collections.js";
import { ts } from "../syntax/compiler.js";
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

/** The declaration that has the value: of overloads, the one with the body. */
export function valueDeclaration(symbol: ts.Symbol | undefined): ts.Declaration | undefined {
  return symbol?.declarations?.find(isFn) ?? symbol?.valueDeclaration ?? symbol?.declarations?.[0];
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
    const isLocal = ts.findAncestor(declaration.parent, (outer) => isFn(outer)) !== undefined;
    if (isLocal)
      return (identifiersByFile(project, name ?? "").get(file) ?? []).filter((use) =>
        isUseOf(project, use, declaration),
      );
    const isDefault =
      hasModifier(declaration, ts.SyntaxKind.DefaultKeyword) ||
      file.statements.some((each) => ts.isExportAssignment(each) && nameText(each.expression) === name);
    const names = namesFor(project, [...(name ? [name] : []), ...(isDefault ? ["default"] : [])]);
    return names.flatMap((each) => usesByDeclaration(project, each).get(declaration as ts.Declaration) ?? []);
  });
}

/** `names`, and all that imports and exports rename them to. */
export function namesFor(project: Project, names: string[]): string[] {
  const all = new Set(names);
  for (const name of all) for (const other of project.index().renames.get(name) ?? []) all.add(other);
  return [...all];
}

function isUseOf(project: Project, use: ts.Node, declaration: ts.Node): boolean {
  const scope = ts.findAncestor(declaration.parent, isFn)!;
  if (use.pos < scope.pos || use.end > scope.end) return false;
  return localSymbol(project, use)?.declarations?.includes(declaration as ts.Declaration) ?? false;
}

function identifiersByFile(project: Project, name: string): Map<ts.SourceFile, ts.Identifier[]> {
  return project.memo("identifiersByFile", name, () =>
    groupBy(project.index().identifiers.get(name) ?? [], (use) => use.getSourceFile()),
  );
}

function usesByDeclaration(project: Project, name: string): Map<ts.Declaration | undefined, ts.Node[]> {
  return project.memo("usesByDeclaration", name, () => {
    const { identifiers, accesses } = project.index();
    // Only a namespace gives a declaration out as a property, and telling that needs no types.
    const isOnNamespace = (access: Access | ts.BindingElement): boolean => {
      if (!ts.isPropertyAccessExpression(access) || !ts.isIdentifier(access.expression)) return false;
      const holder = declarationOf(project, access.expression);
      return holder !== undefined && (ts.isSourceFile(holder) || ts.isModuleDeclaration(holder));
    };
    const uses = [...(identifiers.get(name) ?? []), ...(accesses.get(name) ?? []).filter(isOnNamespace)];
    return groupBy(uses, (use) => declarationOf(project, use));
  });
}

/** The accesses and patterns that may read a member, by the member that the types say they mean. */
export function accessesByDeclaration(
  project: Project,
  member: ts.Node,
): Map<ts.Declaration | undefined, (Access | ts.BindingElement)[]> {
  const name = declaredName(member) ?? "";
  const all = project.index().accesses.get(name) ?? [];
  const byDeclaration = (uses: typeof all): ReturnType<typeof accessesByDeclaration> =>
    groupBy(uses, (use) => declarationOf(project, use));
  if (!name.startsWith("#") && !hasModifier(member, ts.SyntaxKind.PrivateKeyword))
    return project.memo("accesses", name, () => byDeclaration(all));
  const byFile = project.memo("accessesByFile", name, () => groupBy(all, (use) => use.getSourceFile()));
  return byDeclaration(byFile.get(member.getSourceFile()) ?? []);
}
