// Change impact analysis: finds the entries that edited code can affect. It goes backwards from a declaration to its
// uses by name, and so needs no call graph. It may overestimate: start-up code affects every entry of its program.
import path from "node:path";
import { groupBy, once, remember } from "../base/collections.js";
import { isInside } from "../base/files.js";
import { ts } from "../syntax/compiler.js";
import {
  accessedName,
  accessOn,
  argumentsOf,
  calleeOf,
  contains,
  declaredName,
  decoratorsOf,
  hasModifier,
  importedBy,
  isAccess,
  isFn,
  isInvocation,
  isParameterProperty,
  isStatic,
  rootOf,
  walk,
} from "../syntax/nodes.js";
import { closure } from "./graph.js";
import { ancestorsOf } from "./heritage.js";
import type { Project } from "./project.js";
import { accessesByDeclaration, declarationOf, localSymbol, namesFor, referencesTo } from "./references.js";

export interface Located {
  /** An absolute path. */
  file: string;
  isRoute: boolean;
  /** Whether the entry is an export, as a file-based route is. */
  isExported: boolean;
  /** Whether it may also run before other entries, as a route for `/admin/*` does. */
  isInFront: boolean;
  /** The call that registers it, or its declaration. */
  nodes(): ts.Node[];
}

interface Search<Entry> {
  project: Project;
  meansOther(access: ts.Node, member: ts.Node): boolean;
  byFile: Map<string, Entry[]>;
  entriesAt(node: ts.Node): Entry[] | undefined;
  /** The files that some file imports along with one of these, directly or not. */
  programOf(files: Iterable<string>): Set<string>;
  /** The file-based routes. */
  filed: Entry[];
  worklist: Set<ts.Node>;
  /** The declarations and files whose uses have already been added to the worklist. */
  followed: Set<ts.Node>;
  affected: Set<Entry>;
}

/**
 * The entries that the `edited` nodes may affect.
 * @param meansOther Whether an untyped access is known not to refer to a member.
 */
export function affectedBy<Entry extends Located>(
  project: Project,
  edited: ts.Node[],
  entries: Entry[],
  meansOther: Search<Entry>["meansOther"],
): Set<Entry> {
  const { importers } = project.sources.layout;
  const imports = once(() =>
    groupBy(
      [...importers].flatMap(([target, files]) => files.map((file) => ({ file, target }))),
      ({ file }) => file,
    ),
  );
  const byFile = groupBy(entries, ({ file }) => file);
  const byNode = new Map<string, Map<ts.Node, Entry[]>>();
  const search: Search<Entry> = {
    project,
    meansOther,
    byFile,
    entriesAt(node) {
      const { fileName } = node.getSourceFile();
      return remember(byNode, fileName, () => {
        const found = new Map<ts.Node, Entry[]>();
        for (const entry of byFile.get(fileName) ?? [])
          for (const each of entry.nodes()) remember(found, each, () => []).push(entry);
        return found;
      }).get(node);
    },
    programOf: (files) =>
      closure(
        closure(files, (file) => importers.get(file)),
        (file) =>
          imports()
            .get(file)
            ?.map(({ target }) => target),
      ),
    filed: entries.filter(({ file, isRoute, isExported }) => isRoute && (isExported || !importers.get(file)?.length)),
    worklist: new Set(edited),
    followed: new Set(),
    affected: new Set(),
  };
  const withEntries = search.programOf(byFile.keys());
  const { globals } = project.sources.layout;
  for (const node of search.worklist) {
    if (search.affected.size === entries.length) break;
    const { fileName } = node.getSourceFile();
    if (withEntries.has(fileName) || search.filed.length > 0 || globals.includes(fileName)) climb(search, node);
  }
  return search.affected;
}

function add({ worklist }: Search<Located>, nodes: Iterable<ts.Node>): void {
  for (const node of nodes) worklist.add(node);
}

function isNew({ followed }: Search<Located>, node: ts.Node): boolean {
  return followed.size < followed.add(node).size;
}

/** Goes up from a node to the entry, member or declaration that holds it. */
function climb(search: Search<Located>, start: ts.Node): void {
  for (let node = start, inner = start; node.parent; inner = node, node = node.parent) {
    const entries = entriesHolding(search, node, inner);
    for (const entry of entries) search.affected.add(entry);
    if (entries.length > 0 && !entries.some(({ isInFront }) => isInFront)) return followEntry(search, node);
    const named = entryNamedBy(search, node);
    if (named) return add(search, [named]);
    const holder = ts.isParameter(node) && isParameterProperty(node) ? node.parent.parent : node.parent;
    const isMember = holder !== node.parent || (ts.isClassElement(node) && declaredName(node) !== undefined);
    if (isMember && isOutermostClass(holder) && !ts.isConstructorDeclaration(node)) return followMember(search, node);
    if (ts.isExportSpecifier(node)) return followExport(search, node);
    if (ts.isVariableDeclaration(node) && ts.isSourceFile(node.parent.parent.parent)) return followNames(search, node);
    if (ts.isSourceFile(node.parent)) return followStatement(search, node);
  }
}

/** The entry that a router's property names. An edit to such a property affects only that entry, not its siblings. */
function entryNamedBy({ project, entriesAt }: Search<Located>, node: ts.Node): ts.Node | undefined {
  const value = ts.isPropertyAssignment(node) ? node.initializer : ts.isShorthandPropertyAssignment(node) && node.name;
  const declaration = value && ts.isIdentifier(value) && !ts.findAncestor(node, isFn) && declarationOf(project, value);
  return declaration && entriesAt(declaration) ? declaration : undefined;
}

function isOutermostClass(node: ts.Node): node is ts.ClassDeclaration {
  return ts.isClassDeclaration(node) && ts.isSourceFile(node.parent);
}

/** The entries that `node` registers. In `router.use(auth).get("/", list)`, only `get`'s arguments are the route. */
function entriesHolding(search: Search<Located>, node: ts.Node, inner: ts.Node): Located[] {
  const own = ts.isExpressionStatement(node) ? node.expression : node;
  const entries = search.entriesAt(own) ?? [];
  if (entries.length === 0 || !isInvocation(own)) return entries;
  const isAlone = !isInvocation(rootOf(calleeOf(own)));
  return isAlone || (own === node && argumentsOf(own).includes(inner as ts.Expression)) ? entries : [];
}

/** Follows the uses of an entry's handler from other functions. Registering it does not run it, so that is skipped. */
function followEntry(search: Search<Located>, node: ts.Node): void {
  if (!isNew(search, node)) return;
  const { project } = search;
  const isNamed = ts.isVariableDeclaration(node) || ts.isFunctionDeclaration(node);
  const uses = isNamed ? referencesTo(project, node) : ts.isClassElement(node) ? usesOfMember(search, node).seen : [];
  const mayRun = (use: ts.Node): unknown => ts.findAncestor(use, (outer) => isFn(outer) || !!search.entriesAt(outer));
  add(search, uses.filter(mayRun));
  if (isNamed) followToExports(search, node);
}

/** Marks the routes that only re-export a declaration, as in `export { handler as GET }`. */
function followToExports({ project, byFile, affected }: Search<Located>, declaration: ts.Node): void {
  const { fileName } = declaration.getSourceFile();
  const isExport = (node: ts.Node): boolean => ts.isExportSpecifier(node) || ts.isExportAssignment(node);
  for (const file of [fileName, ...(project.sources.layout.importers.get(fileName) ?? [])])
    for (const entry of byFile.get(file) ?? [])
      if (entry.isExported && entry.nodes().some(isExport)) affected.add(entry);
}

/** The uses of a member: those that the types resolve to it (`seen`), and the others that may refer to it. */
function usesOfMember(
  { project, meansOther }: Search<Located>,
  member: ts.Node,
): { seen: ts.Node[]; others(): ts.Node[] } {
  const byDeclaration = [...accessesByDeclaration(project, member)];
  const ancestors = once(() => ancestorsOf(project, member.parent));
  const isMeant = (declared: ts.Node | undefined): boolean =>
    declared !== undefined && (declared === member || ancestors().includes(declared.parent));
  // Typing is structural, so an access to an interface's member may reach any class with that member.
  const mayFit = (declared: ts.Node | undefined): boolean =>
    !declared || (!isMeant(declared) && ts.isTypeElement(declared) && !project.isLib(declared));
  const usesWhere = (test: typeof isMeant): ts.Node[] =>
    byDeclaration.flatMap(([declared, uses]) => (test(declared) ? uses : []));
  return { seen: usesWhere(isMeant), others: () => usesWhere(mayFit).filter((use) => !meansOther(use, member)) };
}

/**
 * Follows the uses of a member. It also follows the class if a package may call the member: when the project never
 * names it, when it has a decorator, or when it may override a member of a package's type.
 */
function followMember(search: Search<Located>, member: ts.Node): void {
  if (!isNew(search, member)) return;
  const { project } = search;
  const { seen, others } = usesOfMember(search, member);
  add(search, [...seen, ...others()]);
  if (!isFn(member) && !(ts.isPropertyDeclaration(member) && member.initializer)) return;
  const holder = member.parent as ts.ClassDeclaration;
  const hasForeignType = [holder, ...ancestorsOf(project, holder)].some((type) =>
    (type as ts.ClassDeclaration).heritageClauses?.some(({ types }) =>
      types.some(({ expression }) => isInvocation(expression) || !declarationOf(project, expression)),
    ),
  );
  const mayOverride = hasForeignType && !isStatic(member) && !hasModifier(member, ts.SyntaxKind.PrivateKeyword);
  const isUnseen = seen.every((use) => isAccess(use) && use.expression.kind === ts.SyntaxKind.SuperKeyword);
  if (isUnseen || mayOverride || decoratorsOf(member).length > 0) add(search, [holder]);
}

function followExport(search: Search<Located>, specifier: ts.ExportSpecifier): void {
  const declaration = declarationOf(search.project, specifier.name);
  if (declaration && search.project.isOwn(declaration)) add(search, [declaration]);
  else followStartUp(search, specifier);
}

function followStatement(search: Search<Located>, statement: ts.Node): void {
  if (ts.isVariableStatement(statement)) return add(search, statement.declarationList.declarations);
  if (ts.isExportDeclaration(statement) && statement.exportClause && ts.isNamedExports(statement.exportClause))
    return add(search, statement.exportClause.elements);
  if (ts.isInterfaceDeclaration(statement) || ts.isTypeAliasDeclaration(statement)) return;
  if (ts.isImportDeclaration(statement) && statement.importClause) return;
  if (ts.isExportAssignment(statement) && ts.isIdentifier(statement.expression) && !statement.isExportEquals) {
    const declaration = declarationOf(search.project, statement.expression);
    if (declaration && search.project.isOwn(declaration)) return add(search, [declaration]);
  }
  if (ts.isClassDeclaration(statement))
    add(
      search,
      statement.members.filter((member) => !ts.isConstructorDeclaration(member)),
    );
  const isDeclaration =
    [ts.isClassDeclaration, ts.isFunctionDeclaration, ts.isEnumDeclaration].some((is) => is(statement)) ||
    (ts.isExportAssignment(statement) && !statement.isExportEquals);
  if (isDeclaration) followNames(search, statement);
  else followStartUp(search, statement);
}

function followNames(search: Search<Located>, declaration: ts.Node): void {
  if (!isNew(search, declaration)) return;
  const { project } = search;
  const name = declaredName(declaration);
  if (name === undefined && ts.isVariableDeclaration(declaration)) return followStartUp(search, declaration);
  const uses = [
    ...referencesTo(project, declaration).filter(
      ({ parent }) => !ts.isExportAssignment(parent) && !ts.isExportSpecifier(parent),
    ),
    ...(ts.isExportAssignment(declaration) ? defaultImports(project, declaration) : []),
    ...wholeImports(project, declaration.getSourceFile().fileName).filter((use) => {
      const access = accessOn(use);
      return !access || [name, "default", "then", undefined].includes(accessedName(access));
    }),
    // A framework may auto-import it into every file.
    ...(project.index().identifiers.get(name ?? "") ?? []).filter(
      (use) => search.filed[0] && !localSymbol(project, use),
    ),
  ];
  add(search, uses);
  followToExports(search, declaration);
  if (uses.length === 0) followStartUp(search, declaration);
}

function defaultImports(project: Project, exported: ts.ExportAssignment): ts.Node[] {
  const names = namesFor(project, project.defaultNamesOf(exported.getSourceFile()), exported);
  return names.flatMap((name) => project.findNear(exported, "names", "identifiers", name));
}

/** The places that take all of a file's exports at once: `import()`, `require()` and uses of a namespace import. */
function wholeImports(project: Project, name: string): ts.Node[] {
  return project.memo("wholeImports", name, () => {
    const { layout, program, disk } = project.sources;
    const found: ts.Node[] = [];
    const exporters = new Set([name]);
    for (const target of exporters) {
      for (const importer of new Set(layout.importers.get(target))) {
        if (!/\b(import|require)\s*\(|\b(import|export)\b[^;\n]*\*/.test(disk.source(importer) ?? "")) continue;
        const file = program.parse(importer)!;
        const leadsHere = (specifier: ts.Node | undefined): boolean =>
          specifier !== undefined &&
          ts.isStringLiteralLike(specifier) &&
          project.targetOf(specifier.text, importer) === target;
        walk(file, (node) => {
          if (leadsHere(importedBy(node))) found.push(node);
          else if (ts.isNamespaceImport(node) && leadsHere(node.parent.parent.moduleSpecifier))
            found.push(...project.findIn(file, "identifiers", node.name.text));
          else if (ts.isNamespaceExport(node) && leadsHere(node.parent.moduleSpecifier)) found.push(node);
          else if (ts.isExportDeclaration(node) && !node.exportClause && leadsHere(node.moduleSpecifier))
            exporters.add(importer);
          return true;
        });
      }
    }
    return found;
  });
}

/**
 * Marks every entry of a node's program. It is for code that runs on load or that nothing names, since that may
 * register middleware for any of them.
 */
function followStartUp(search: Search<Located>, node: ts.Node): void {
  const file = node.getSourceFile();
  const { fileName } = file;
  const { importers, globals } = search.project.sources.layout;
  // A component registers nothing, but a layout may guard the routes below it.
  const isImported = Boolean(importers.get(fileName)?.length);
  const isView = hasMarkup(isImported || ts.isExpressionStatement(node) ? node : file) && !registersRoute(search, node);
  const isFiled = !isView && !isImported;
  for (const entry of search.filed)
    if (isFiled || isInside(path.dirname(fileName), entry.file)) search.affected.add(entry);
  if (isView || !isNew(search, file)) return;
  const program = globals.includes(fileName) ? new Set(search.byFile.keys()) : search.programOf([fileName]);
  // A server may load plugins by their paths. Nothing imports those, but they import parts of the server.
  const isServer = [...program].some((each) => search.byFile.get(each)?.some(({ isRoute }) => isRoute));
  const files = isServer ? closure(program, (each) => importers.get(each)) : program;
  for (const each of files) for (const entry of search.byFile.get(each) ?? []) search.affected.add(entry);
}

function registersRoute({ byFile }: Search<Located>, node: ts.Node): boolean {
  const entries = byFile.get(node.getSourceFile().fileName) ?? [];
  return entries.some((entry) => entry.isRoute && entry.nodes().some(isInvocation));
}

function hasMarkup(root: ts.Node): boolean {
  return contains(root, (node) => ts.isJsxElement(node) || ts.isJsxSelfClosingElement(node) || ts.isJsxFragment(node));
}
