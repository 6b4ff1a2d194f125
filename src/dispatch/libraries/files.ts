// The project's files and their exports, as a model sees them.
import path from "node:path";
import { once, remember } from "../../base/collections.js";
import type { Exported, Files, Settings } from "../../libraries/files.js";
import { foldersDownTo } from "../../libraries/servers/file-routes.js";
import { resolveAlias, valueDeclaration } from "../../project/references.js";
import { rangeOf } from "../../project/workspaces.js";
import { ts } from "../../syntax/compiler.js";
import { isFn } from "../../syntax/nodes.js";
import { exportAssignments } from "../values/modules.js";
import type { Tracer } from "../values/value.js";
import { expression } from "./expression.js";

const ENDINGS = ["", "/index"].flatMap((stem) =>
  ["ts", "tsx", "js", "jsx", "mts", "mjs", "cts", "cjs"].map((each) => `${stem}.${each}`),
);

export function filesOf(tracer: Tracer): Files {
  const { project } = tracer;
  const all = once(() => project.ownPaths());
  const matching = new Map<string, string[]>();
  const exports = new Map<string, Exported[]>();
  const sourceAt = (file: string): ts.SourceFile | undefined => (all().has(file) ? project.fileAt(file) : undefined);
  const tops = new Map<string, string[]>();
  const settings = new WeakMap<string[], Map<string, Settings | undefined>>();

  /** The top of the project, and the folders down to a file that have a package.json. */
  function packagesAbove(file: string): string[] {
    return remember(tops, path.posix.dirname(file), () =>
      foldersDownTo(file).filter(
        (folder, index, folders) =>
          index === 0 || project.manifestFor(folder) !== project.manifestFor(folders[index - 1]!),
      ),
    );
  }

  function settingsIn(folder: string, names: string[]): Settings | undefined {
    return names.flatMap((name) => {
      const text = project.settingsAt(folder + name);
      return text === undefined ? [] : [{ folder, text }];
    })[0];
  }

  return {
    paths: (pattern) => remember(matching, String(pattern), () => [...all()].filter((file) => pattern.test(file))),
    moduleAt: (stem) => ENDINGS.map((ending) => stem + ending).find((file) => all().has(file)),
    namesIn: (folder) => project.namesIn(folder),
    exportsOf: (file = "") =>
      remember(exports, file, () => {
        const source = sourceAt(file);
        return source ? exportsOf(tracer, source) : [];
      }),
    dependsOn: (file, packages) =>
      packagesAbove(file).some((folder) =>
        packages.some((name) => rangeOf(project.manifestFor(folder), name) !== undefined),
      ),
    textAbove: (file, names, isAtTop) =>
      (isAtTop ? packagesAbove(file) : foldersDownTo(file))
        .map((folder) =>
          remember(
            remember(settings, names, () => new Map()),
            folder,
            () => settingsIn(folder, names),
          ),
        )
        .findLast(Boolean),
    mentions: (file, word) => project.textOf(file).includes(word),
    calls(file, name) {
      const source = sourceAt(file);
      return source !== undefined && project.findIn(source, "calls", name).length > 0;
    },
  };
}

export function exportsOf(tracer: Tracer, file: ts.SourceFile): Exported[] {
  const { project } = tracer;
  const module = project.checker.getSymbolAtLocation(file);
  const shown = project.paths.shown(file.fileName);
  if (project.isInTest(file)) return [];
  if (!module) return assignedExports(tracer, file).map((each) => ({ ...each, file: shown, directives: [] }));
  return project.checker.getExportsOfModule(module).flatMap((symbol) => {
    const node = valueDeclaration(resolveAlias(project, symbol));
    if (node && (ts.isTypeAliasDeclaration(node) || ts.isInterfaceDeclaration(node))) return [];
    const value = expression(tracer, {
      values: () => tracer.read([{ kind: "module", key: `module ${file.fileName}`, symbol: module }], symbol.name),
      node,
      frame: tracer.top,
    });
    const body = node && isFn(node) && ts.isBlock(node.body) ? node.body : undefined;
    const directives = [file, body].flatMap((holder) => directivesOf(holder));
    return [{ file: shown, name: symbol.name, value, directives }];
  });
}

/** In CommonJS, the whole of `module.exports` is an object of exports, or else the default one. */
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
