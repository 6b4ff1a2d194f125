// Reports what each answer of the checker depends on. Resolving a name depends on its own file and on the one that it
// is imported from. A type depends on every import that the checker needed, in any file on the way.
import { remember } from "../base/collections.js";
import { localNamed, ts } from "../syntax/compiler.js";
import { importsIn } from "./imports.js";

interface Watcher {
  /** Called before the checker resolves a name in this file. */
  onName(file: ts.SourceFile): void;
  /** Called with the import that the name comes from. */
  onImport(specifier: string, importer: ts.SourceFile): void;
  /** Called before the checker is asked anything else about a node of this file. */
  onType(file: ts.SourceFile): void;
}

export function watchChecker(checker: ts.TypeChecker, { onName, onImport, onType }: Watcher): ts.TypeChecker {
  function askForName(name: ts.Identifier | ts.StringLiteral, ask: () => unknown): unknown {
    const file = name.getSourceFile();
    onName(file);
    const local = ts.isIdentifier(name) ? localNamed(file, name) : undefined;
    const imported = ts.isIdentifier(name)
      ? local && local.flags & ts.SymbolFlags.Alias && local.declarations?.[0]
      : name;
    if (!imported) return ask();
    const statement = ts.findAncestor(imported, ts.isImportDeclaration);
    if (!statement || !ts.isStringLiteral(statement.moduleSpecifier)) {
      onType(file);
      return ask();
    }
    onImport(statement.moduleSpecifier.text, file);
    // Restore `isReferenced` afterwards, since `isNeededByTypes` takes it to mean that a type needed the import.
    const mark = local?.isReferenced;
    const answer = ask();
    if (local) local.isReferenced = mark;
    return answer;
  }

  const methods = new Map<keyof ts.TypeChecker, unknown>();
  return new Proxy(checker, {
    get: (_target, method: keyof ts.TypeChecker) =>
      remember(methods, method, () => (...args: ts.Node[]) => {
        const ask = (): unknown => (checker[method] as (...given: unknown[]) => unknown)(...args);
        const name = nameAskedFor(method, args);
        if (name && isTypeScript(name)) return askForName(name, ask);
        for (const each of args) if (each?.pos !== undefined) onType(each.getSourceFile());
        return ask();
      }),
  });
}

/** JavaScript is treated apart, because there an assignment may declare a name and a comment may import one. */
function isTypeScript(node: ts.Node): boolean {
  return !(node.flags & ts.NodeFlags.JavaScriptFile);
}

/** The name or the specifier that a checker call asks about, if it can be resolved without types. */
function nameAskedFor(
  method: keyof ts.TypeChecker,
  [first, second]: ts.Node[],
): ts.Identifier | ts.StringLiteral | undefined {
  if (method === "resolveName") return second as ts.Identifier;
  if (method === "getShorthandAssignmentValueSymbol") return (first as ts.ShorthandPropertyAssignment).name;
  if (method !== "getSymbolAtLocation" || !first?.parent) return undefined;
  if (ts.isStringLiteral(first)) return ts.isImportDeclaration(first.parent) ? first : undefined;
  const { name, propertyName, tagName } = first.parent as Partial<ts.BindingElement & ts.JsxOpeningElement>;
  const isMember = [name, propertyName, tagName].some((each) => each === first) || ts.isQualifiedName(first.parent);
  return ts.isIdentifier(first) && !isMember ? first : undefined;
}

/**
 * Returns a test of whether the checker may have used an import of this bound file for types, beyond resolving a name.
 */
export function isNeededByTypes(file: ts.SourceFile): (specifier: string) => boolean {
  const named = file.statements.filter(ts.isImportDeclaration).flatMap(({ importClause, moduleSpecifier }) => {
    const { name, namedBindings: bindings } = importClause ?? {};
    const names = [
      name,
      ...(bindings && ts.isNamedImports(bindings) ? bindings.elements.map((each) => each.name) : [bindings?.name]),
    ];
    return names.some((each) => each && localNamed(file, each)?.isReferenced)
      ? []
      : [(moduleSpecifier as ts.StringLiteral).text];
  });
  const all = importsIn(file.text).map(({ specifier }) => specifier);
  const count = (list: string[], specifier: string): number => list.filter((each) => each === specifier).length;
  return (specifier) =>
    !isTypeScript(file) || count(named, specifier) === 0 || count(named, specifier) < count(all, specifier);
}
