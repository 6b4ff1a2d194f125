// Tells the language's own built-ins from packages, and names the packages.
import { isBuiltin } from "node:module";
import { shownText } from "../../base/secrets.js";
import { isConfigured } from "../../base/library-names.js";
import type { UnresolvedImport } from "../../flow/code.js";
import { LIBRARIES } from "../../libraries/index.js";
import { BETTER_KNOWN_AS, LIKE_THE_LANGUAGE } from "../../libraries/language/globals.js";
import { librariesOf } from "../../libraries/rows.js";
import { packageNameOf } from "../../project/imports.js";
import type { Project } from "../../project/project.js";
import { valueDeclaration } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import { importedBy, nameText } from "../../syntax/nodes.js";

export interface Origin {
  /** Absent for the language's own built-ins. */
  package?: string;
  /** The export, and the members of it, that an import names. */
  names?: string[];
  unresolved?: UnresolvedImport;
  /** Set where `package` is the path of one of the project's JSON files. */
  isJson?: true;
}

function named(name: string): Origin {
  return LIKE_THE_LANGUAGE.test(name) ? {} : { package: BETTER_KNOWN_AS[name] ?? name };
}

function packageOfSpecifier(specifier: string): string {
  if (isBuiltin(specifier)) return `node:${specifier.replace(/^node:/, "").split("/")[0]}`;
  // Deno imports from URLs, which may have a token in the path or the query.
  if (specifier.includes("://")) return shownText(packageNameOf(specifier.replace(/[?#].*/, "")) ?? specifier);
  return packageNameOf(specifier) ?? specifier;
}

/** Where a declaration outside the project's own code comes from. */
export function originOf(project: Project, declaration: ts.Node): Origin {
  const { fileName } = declaration.getSourceFile();
  if (project.isLib(declaration)) return {};
  const configured = project.paths.externalName(fileName);
  if (configured) return { package: configured };
  const holder = ts.findAncestor(
    declaration,
    (node): node is ts.ModuleDeclaration => ts.isModuleDeclaration(node) && ts.isStringLiteral(node.name),
  );
  const name = project.paths.packageOf(fileName);
  if (name !== "node")
    return named(holder && project.paths.isOwn(fileName) ? packageOfSpecifier(holder.name.text) : name);
  return holder && !/\/web-globals\//.test(fileName) ? named(packageOfSpecifier(holder.name.text)) : {};
}

/** The origin of what `specifier` imports, unless it is the project's own code. */
export function originOfImport(project: Project, specifier: ts.StringLiteralLike): Origin | undefined {
  // A configured model takes precedence even for a workspace package, whose source could be read.
  const name = packageNameOf(specifier.text);
  if (name && isConfigured(project.config, name)) return { package: name };
  const module = valueDeclaration(project.checker.getSymbolAtLocation(specifier));
  if (module && project.isOwn(module) && ts.isSourceFile(module)) return undefined;
  if (isBuiltin(specifier.text)) return named(packageOfSpecifier(specifier.text));
  const file = module?.getSourceFile().fileName;
  // A package's name may resolve to a file of the project that only augments its types. A modelled package stays a package.
  const isModelled = librariesOf(packageOfSpecifier(specifier.text)).length > 0;
  if (module && ts.isSourceFile(module) && project.paths.isOwn(file!) && !isModelled) return originOf(project, module);
  const origin = named(packageOfSpecifier(specifier.text));
  const why = module ? undefined : project.whyUnresolved(specifier.text, specifier.getSourceFile().fileName);
  if (why?.externalName) return { package: why.externalName };
  return why
    ? {
        ...(why.json ? { package: why.json, isJson: true } : origin),
        unresolved: { advice: why.advice, specifier: specifier.text, site: project.siteOf(specifier) },
      }
    : origin;
}

/** The origin of an imported name, through any barrels, unless it is the project's own code. */
export function originOfAlias(project: Project, symbol: ts.Symbol | undefined): Origin | undefined {
  const visited = new Set<ts.Symbol>();
  for (
    ;
    symbol && symbol.flags & ts.SymbolFlags.Alias && !visited.has(symbol);
    symbol = project.checker.getImmediateAliasedSymbol(symbol)
  ) {
    visited.add(symbol);
    const [alias] = symbol.declarations ?? [];
    const specifier = specifierOf(alias);
    if (!specifier) continue;
    const names = importedNames(alias!);
    const origin =
      generatorOf(project, specifier, names[0]) ??
      originOfImport(project, specifier) ??
      originBehindStar(project, specifier, names[0]);
    if (origin) return { ...origin, names };
  }
  return undefined;
}

function importedNames(alias: ts.Node): string[] {
  if (ts.isImportSpecifier(alias) || ts.isExportSpecifier(alias) || ts.isBindingElement(alias))
    return [nameText(alias.propertyName ?? alias.name) ?? ""];
  const value = ts.isVariableDeclaration(alias) ? alias.initializer : undefined;
  return value && ts.isPropertyAccessExpression(value) ? [value.name.text] : [];
}

function moduleOf(project: Project, specifier: ts.StringLiteralLike): ts.SourceFile | undefined {
  return project.checker.getSymbolAtLocation(specifier)?.declarations?.find(ts.isSourceFile);
}

/** Attributes a generated client to the package that generates it, whether or not its files are present. */
function generatorOf(project: Project, specifier: ts.StringLiteralLike, name = ""): Origin | undefined {
  const library = LIBRARIES.find(({ generated }) => generated?.exports.includes(name));
  if (!library) return undefined;
  const file = moduleOf(project, specifier);
  if (file) project.readWhole(file.fileName);
  const isGenerated = !file || file.isDeclarationFile || file.text.includes(library.generated!.signature);
  return isGenerated ? { package: library.packages[0] } : undefined;
}

/**
 * Finds the origin of a name that a barrel does not declare, and that must come from one of its `export * from
 * "package"`.
 */
function originBehindStar(
  project: Project,
  specifier: ts.StringLiteralLike,
  name: string | undefined,
): Origin | undefined {
  const file = moduleOf(project, specifier);
  const stars = [...(file?.statements ?? [])]
    .filter(ts.isExportDeclaration)
    .filter(({ exportClause }) => !exportClause);
  if (name === undefined || stars.length === 0) return undefined;
  if (project.checker.tryGetMemberInModuleExports(name, project.checker.getSymbolAtLocation(specifier)!))
    return undefined;
  return stars
    .map(({ moduleSpecifier }) => moduleSpecifier as ts.StringLiteralLike)
    .map((inner) => generatorOf(project, inner, name) ?? originOfImport(project, inner))
    .find((origin) => origin?.unresolved || origin?.package);
}

function specifierOf(alias: ts.Node | undefined): ts.StringLiteralLike | undefined {
  const statement = ts.findAncestor(alias, (node) => ts.isStatement(node) || ts.isVariableDeclaration(node));
  let specifier: ts.Node | undefined;
  if (!statement) return undefined;
  if (ts.isImportDeclaration(statement) || ts.isExportDeclaration(statement)) specifier = statement.moduleSpecifier;
  else if (ts.isImportEqualsDeclaration(statement))
    specifier = (statement.moduleReference as ts.ExternalModuleReference).expression;
  else if (ts.isVariableDeclaration(statement)) {
    let value = statement.initializer;
    while (value && ts.isPropertyAccessExpression(value)) value = value.expression;
    specifier = value && importedBy(value);
  }
  return specifier && ts.isStringLiteralLike(specifier) ? specifier : undefined;
}
