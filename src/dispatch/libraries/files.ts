// Shows the project's files and exports to models, and finds the file-based entries.
import { once, remember } from "../../base/collections.js";
import type { Search } from "../../libraries/code.js";
import type { Exported, ExportedEntry, FileEntries, Files, FoundEntry, Settings } from "../../libraries/files.js";
import { LIBRARIES } from "../../libraries/index.js";
import { resolveAlias, valueDeclaration } from "../../project/references.js";
import type { Manifest } from "../../project/workspaces.js";
import { ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import { isFn, unwrap } from "../../syntax/nodes.js";
import { writtenPaths, type WrittenPath } from "../../syntax/settings.js";
import { frameAt } from "../values/frames.js";
import { exportAssignments } from "../values/modules.js";
import { moduleValue, type Tracer } from "../values/value.js";
import { expression, writtenExpression } from "./expression.js";
import { libraryCallsAt } from "./library-call.js";
import { sourceOf } from "./source.js";

const FINDERS = LIBRARIES.flatMap(({ exported = [] }) => exported);
const ENDINGS = ["", "/index"].flatMap((stem) =>
  ["ts", "tsx", "js", "jsx", "mts", "mjs", "cts", "cjs"].map((each) => `${stem}.${each}`),
);

/** The nearest package at or above a folder, or else the root of the project. */
interface Package {
  folder: string;
  manifest: Manifest;
  /** Its own dependencies, and those of the packages above it. */
  dependencies: Set<string>;
}

/** The folder that holds a file or a folder. It ends in a slash, or is empty. */
function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
}

export function filesOf(tracer: Tracer, search: () => Search): Files {
  const { project } = tracer;
  const all = once(() => project.ownPaths());
  const matching = new Map<string, string[]>();
  const exports = new Map<string, Exported[]>();
  const sourceAt = (file: string): ts.SourceFile | undefined => (all().has(file) ? project.fileAt(file) : undefined);
  const routes = new Map<FileEntries, [file: string, route: string][]>();
  const packages = new Map<string, Package>();
  const settings = new WeakMap<string[], Map<string, Settings | undefined>>();
  const written = new Map<string, WrittenPath[]>();

  function packageAt(folder: string): Package {
    return remember(packages, folder, () => {
      const manifest = project.manifestFor(folder);
      const above = folder ? packageAt(folderOf(folder)) : undefined;
      if (above?.manifest === manifest) return above;
      const own = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies });
      return { folder, manifest, dependencies: new Set([...(above?.dependencies ?? []), ...own]) };
    });
  }

  function settingsAt(folder: string, names: string[], isAtTop: boolean): Settings | undefined {
    const at = isAtTop ? packageAt(folder).folder : folder;
    const own = remember(
      remember(settings, names, () => new Map()),
      at,
      () => {
        const text = names.map((name) => project.settingsAt(at + name)).find((each) => each !== undefined);
        return text === undefined ? undefined : { folder: at, text };
      },
    );
    return own ?? (at ? settingsAt(folderOf(at), names, isAtTop) : undefined);
  }

  function callsNamed(file: string, name: string): ts.CallExpression[] {
    const source = sourceAt(file);
    return source ? project.findIn(source, "calls", name) : [];
  }

  function routesOf(finder: FileEntries): [file: string, route: string][] {
    return [...all()].flatMap((file) => {
      const route = finder.routeOf(file, search());
      return route === undefined ? [] : [[file, route]];
    });
  }

  return {
    paths: (pattern) => remember(matching, String(pattern), () => [...all()].filter((file) => pattern.test(file))),
    moduleAt: (stem) => ENDINGS.map((ending) => stem + ending).find((file) => all().has(file)),
    namesIn: (folder) => project.namesIn(folder),
    moduleOf(file) {
      const source = sourceAt(file);
      const symbol = source && project.checker.getSymbolAtLocation(source);
      return symbol && expression(tracer, { values: () => [moduleValue(symbol, source)], frame: tracer.top });
    },
    exportsOf: (file = "") =>
      remember(exports, file, () => {
        const source = sourceAt(file);
        return source ? exportsOf(tracer, source) : [];
      }),
    dependsOn(file, names) {
      const { dependencies } = packageAt(folderOf(file));
      return names.some((name) => dependencies.has(name));
    },
    textAbove: (file, names, isAtTop = false) => settingsAt(folderOf(file), names, isAtTop),
    pathsIn: ({ text }, key) =>
      remember(written, text, () => writtenPaths(text)).flatMap(({ keys, path }) =>
        keys.join(".") === key ? path : [],
      ),
    folderOfPackage: (name) => project.folderOfPackage(name),
    mentions: (file, word) => project.textOf(file).includes(word),
    calls: (file, name) => callsNamed(file, name).length > 0,
    callsIn: (file, name) =>
      callsNamed(file, name).flatMap((node) => libraryCallsAt(tracer, node, frameAt(tracer, node))),
    entries: (namedAs, fits) =>
      FINDERS.filter((finder) => !namedAs || finder.namedAs === namedAs).flatMap((finder) =>
        remember(routes, finder, () => routesOf(finder))
          .filter(([file, route]) => fits(route) && (finder.text?.test(project.textOf(file)) ?? true))
          .flatMap(([file]) => entriesAmong(tracer, search(), finder, search().files.exportsOf(file))),
      ),
  };
}

/** The file-based entries of one file. It depends on other files' paths only if a library may have an entry here. */
export function entriesIn(tracer: Tracer, search: Search, file: ts.SourceFile): FoundEntry[] {
  const shown = tracer.project.paths.shown(file.fileName);
  return FINDERS.filter(
    (finder) => finder.routeOf(shown, search) !== undefined && (finder.text?.test(file.text) ?? true),
  ).flatMap((finder) => entriesAmong(tracer, search, finder, exportsOf(tracer, file)));
}

function entriesAmong(tracer: Tracer, search: Search, finder: FileEntries, exports: Exported[]): FoundEntry[] {
  return exports.flatMap((exported) =>
    finder.entriesOf(exported, search).map((entry) => ({ exported, entry: withWrapperNoted(tracer, entry, exported) })),
  );
}

/** Adds a note if an export has an unmodelled wrapper, as in `withAuth(handler)`, since that may refuse the request. */
function withWrapperNoted(tracer: Tracer, entry: ExportedEntry, { value }: Exported): ExportedEntry {
  const whole = entry.handler ?? entry.part ?? value;
  const { node, frame } = sourceOf(whole);
  const held =
    node && (ts.isExportAssignment(node) ? node.expression : ((node as ts.VariableDeclaration).initializer ?? node));
  const call = held && ts.isExpression(held) ? unwrap(held) : undefined;
  if (!call || !ts.isCallExpression(call) || whole.isFunction() || whole.origins().some(({ isModelled }) => isModelled))
    return entry;
  const inner = call.arguments
    .map((each) => writtenExpression(tracer, each, frame))
    .findLast((each) => each.isFunction());
  // A wrapper of the project's own is drawn, so the one that is not shown is the package that it calls.
  const isFollowed = whole.isKnown() && writtenExpression(tracer, call.expression, frame).isFunction();
  const wrapper = (isFollowed ? whole.origins()[0]?.package : undefined) ?? writtenName(call.expression);
  const note = `${wrapper} wraps this, and what it runs around it is not shown`;
  return {
    ...entry,
    handler: whole.isKnown() ? entry.handler : inner,
    starts: () => entry.starts().map((start) => ({ note, ...start })),
  };
}

function exportsOf(tracer: Tracer, file: ts.SourceFile): Exported[] {
  const { project } = tracer;
  const module = project.checker.getSymbolAtLocation(file);
  const shown = project.paths.shown(file.fileName);
  if (project.isInTest(file)) return [];
  const assigned = assignedExports(tracer, file).map((each) => ({ ...each, file: shown, directives: [] }));
  if (!module || assigned.length > 0) return assigned;
  return project.checker.getExportsOfModule(module).flatMap((symbol) => {
    const node = valueDeclaration(resolveAlias(project, symbol));
    if (node && (ts.isTypeAliasDeclaration(node) || ts.isInterfaceDeclaration(node))) return [];
    const value = expression(tracer, {
      values: () => tracer.read([moduleValue(module, file)], symbol.name),
      node,
      frame: tracer.top,
    });
    const body = node && isFn(node) && ts.isBlock(node.body) ? node.body : undefined;
    const directives = [file, body].flatMap((holder) => directivesOf(holder));
    return [{ file: shown, name: symbol.name, value, directives }];
  });
}

/** The exports of a CommonJS file. If `module.exports` is not an object, it is the default export. */
function assignedExports(tracer: Tracer, file: ts.SourceFile): Pick<Exported, "name" | "value">[] {
  return exportAssignments(file).flatMap(({ name, node }) => {
    const value = expression(tracer, {
      values: () => tracer.valuesOf(node.right, tracer.top),
      node,
      frame: tracer.top,
    });
    return name === undefined && value.isObject() ? value.members() : [{ name: name ?? "default", value }];
  });
}

function directivesOf(holder: ts.SourceFile | ts.Block | undefined): string[] {
  return (holder?.statements.slice(0, 2) ?? []).flatMap((each) =>
    ts.isExpressionStatement(each) && ts.isStringLiteral(each.expression) ? [each.expression.text] : [],
  );
}
