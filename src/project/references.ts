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
    const scope = ts.findAncestor(declaration.parent, isFn);
    if (scope) {
      const isUse = (use: ts.Node): boolean =>
        use.pos >= scope.pos &&
        use.end <= scope.end &&
        (localSymbol(project, use)?.declarations?.includes(declaration as ts.Declaration) ?? false);
      return project.findIn(file, "identifiers", name ?? "").filter(isUse);
    }
    if (name && !leavesItsFile(project, declaration, name))
      return project.findIn(file, "identifiers", name).filter((use) => declarationOf(project, use) === declaration);
    return namesFor(project, name ? [name] : [], declaration).flatMap(
      (each) => usesByDeclaration(project, each).get(declaration as ts.Declaration) ?? [],
    );
  });
}

/** Whether another file may name a declaration that is in no function. */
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

/** What `export { name as other }`, `export default name` and `export = name` call a name of the file. */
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
  // Nearly every file has a default import, so a default export is followed through the files that import it.
  const exporters = new Set<ts.SourceFile>();
  const exportAsDefault = (exporter: ts.SourceFile): void => {
    if (exporters.has(exporter)) return;
    exporters.add(exporter);
    names.add("default");
    for (const importer of project.importersOf(exporter)) {
      for (const alias of defaultImportsOf(project, importer, exporter)) {
        if (alias === "default" || exportedNames(importer, alias).includes("default")) exportAsDefault(importer);
        names.add(alias);
      }
    }
  };
  if (declaration) {
    const file = declaration.getSourceFile();
    const isDefault =
      hasModifier(declaration, ts.SyntaxKind.DefaultKeyword) || exportedNames(file, given[0]).includes("default");
    if (isDefault) exportAsDefault(file);
  }
  for (const each of names) {
    for (const rename of (each !== "default" && project.index().renames.get(each)) || []) {
      if (rename.name.text === "default") exportAsDefault(rename.getSourceFile());
      else names.add(rename.name.text);
    }
  }
  return [...names];
}

/** The names under which `importer` imports, or passes on, the default export of `exporter`. */
function defaultImportsOf(project: Project, importer: ts.SourceFile, exporter: ts.SourceFile): string[] {
  return importer.statements.flatMap((statement) => {
    if (!ts.isImportDeclaration(statement) && !ts.isExportDeclaration(statement)) return [];
    const clause = ts.isImportDeclaration(statement) ? statement.importClause : undefined;
    const list = ts.isImportDeclaration(statement) ? clause?.namedBindings : statement.exportClause;
    const elements: readonly ts.ImportOrExportSpecifier[] = list && "elements" in list ? list.elements : [];
    const aliases = [
      ...(clause?.name ? [clause.name] : []),
      ...elements.filter((each) => (each.propertyName ?? each.name).text === "default").map((each) => each.name),
    ];
    const specifier = nameText(statement.moduleSpecifier);
    const isFromExporter =
      aliases.length > 0 &&
      specifier !== undefined &&
      project.targetOf(specifier, importer.fileName) === exporter.fileName;
    return isFromExporter ? aliases.map(({ text }) => text) : [];
  });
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
    const uses = [
      ...((name !== "default" && identifiers.get(name)) || []),
      ...(accesses.get(name) ?? []).filter(isOnNamespace),
    ];
    return groupBy(uses, (use) => declarationOf(project, use));
  });
}

/** The accesses and patterns that may read a member, by the member that the types say they mean. */
export function accessesByDeclaration(
  project: Project,
  member: ts.Node,
): Map<ts.Declaration | undefined, (Access | ts.BindingElement)[]> {
  const name = declaredName(member) ?? "";
  const byDeclaration = (uses: (Access | ts.BindingElement)[] = []): ReturnType<typeof accessesByDeclaration> =>
    groupBy(uses, (use) => declarationOf(project, use));
  if (name.startsWith("#") || hasModifier(member, ts.SyntaxKind.PrivateKeyword))
    return byDeclaration(project.findIn(member.getSourceFile(), "accesses", name));
  return project.memo("accesses by declaration", name, () => byDeclaration(project.index().accesses.get(name)));
}
