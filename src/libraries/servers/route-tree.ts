// The tree of React Router's routes: what `routes.ts` lists, or else what the names of files say.
import { posix } from "node:path";
import picomatch from "picomatch";
import { remember } from "../../base/collections.js";
import type { Expression, LibraryCall, Search } from "../code.js";
import { CODE_EXTENSION, configuredPath, exportAt } from "./file-routes.js";
import { joinPaths, UNKNOWN_PART } from "./paths.js";

export interface RouteModule {
  file: string;
  /** The whole path. */
  path: string;
  parent?: RouteModule;
  isIndex?: boolean;
  /** Whether it only wraps other routes, and adds nothing to their path. */
  isPathless?: boolean;
}

/** One application's folder, and where its routes come from. */
interface Tree {
  app: string;
  search: Search;
  routes: RouteModule[];
}

interface Convention {
  /** The dot-separated name of the route for a file below the folder, or `undefined` if the file is not a route. */
  nameOf(file: string): string | undefined;
  /** Whether a route wraps those whose names begin with its own. */
  nests(file: string): boolean;
}

const ROOT = /^(.*\/)?root\.[jt]sx?$/;
const CONFIGS = ["react-router.config.ts", "react-router.config.js", "vite.config.ts", "vite.config.js"];
const SEPARATOR = /[./](?![^[]*\])/;

const FLAT: Convention = {
  nameOf: (file) => /^([^/]+?)(?:\/(?:route|index))?$/.exec(file)?.[1],
  nests: () => true,
};

const CONVENTIONS: Record<string, Convention> = {
  "remix-flat-routes": {
    nameOf(file) {
      const isRoute = /^[^/]+$|\+\/[^/]+$|\/(index|route|layout|page|_[^/]+|[^/]+\.route)$/.test(file);
      if (!isRoute || (file.includes("/") && file.endsWith(".server"))) return undefined;
      const flat = file.replaceAll("+/_.", "_+/").replaceAll("+/", ".");
      const name = flat.endsWith(".route") ? flat.slice(0, -".route".length) : flat.replace(/\/[^/]*$/, "");
      return name.replace(/\._layout$/, "").replace(/(^|\.)index$/, "$1_index");
    },
    nests: () => true,
  },
  "react-router-auto-routes": {
    nameOf: (file) =>
      /(^|\/)\+|\.server$/.test(file)
        ? undefined
        : file.replace(/[./]_layout$/, "").replace(/(^|[./])index$/, "$1_index"),
    nests: (file) => /[./]_layout$/.test(file),
  },
};

/** `$id` is a parameter, `(en)` is optional, `_auth` adds nothing, and text in brackets is literal. */
function pathOfPart(part: string): string {
  if (part.startsWith("_")) return "";
  const [, optional, plain = optional!] = /^\((.*)\)_?$|^(.*?)_?$/.exec(part)!;
  return (
    plain
      .replace(/^\$$/, "*")
      .replace(/^\$/, ":")
      .replace(/\[(.*?)\]/g, "$1") + (optional ? "?" : "")
  );
}

function addFolder(
  tree: Tree,
  convention: Convention,
  folder: string,
  ignored: string[],
  at: RouteModule,
  prefix: string,
): void {
  const isIgnored = picomatch(ignored, { dot: true });
  const named = tree.search.files.paths(CODE_EXTENSION).flatMap((file) => {
    const below = file.startsWith(folder) ? file.slice(folder.length) : "";
    const stem = below.replace(CODE_EXTENSION, "");
    const isLeftOut = !below || isIgnored(below) || isIgnored(file.slice(tree.app.length));
    const parts = isLeftOut ? undefined : convention.nameOf(stem)?.split(SEPARATOR);
    return parts ? [{ file, parts, nests: convention.nests(stem) }] : [];
  });
  const parents = new Map<string, RouteModule>();
  for (const { file, parts, nests } of named.toSorted((a, b) => a.parts.length - b.parts.length)) {
    const above = parts.map((_, length) => parents.get(parts.slice(0, length).join("/")));
    const isIndex = parts.at(-1) === "_index";
    const route = {
      file,
      path: joinPaths(prefix, ...parts.map(pathOfPart)),
      parent: above.findLast(Boolean) ?? at,
      isIndex,
      isPathless: !isIndex && parts.at(-1)!.startsWith("_"),
    };
    tree.routes.push(route);
    if (nests) parents.set(parts.join("/"), route);
  }
}

/** The routes that a package finds by the names of files. */
function addScanned(tree: Tree, call: LibraryCall, at: RouteModule, prefix: string): void {
  const isHybrid = call.receiver.package === "remix-flat-routes";
  const options = call.argument(isHybrid ? 2 : 0);
  const constants = (list: Expression): string[] => list.elements().flatMap((each) => each.constant() ?? []);
  const given = isHybrid ? [call.argument(0)] : ["rootDirectory", "routesDir"].map((key) => options.property(key));
  const folders = given.flatMap(constants);
  const convention = CONVENTIONS[call.receiver.package] ?? FLAT;
  for (const folder of folders.length > 0 ? folders : ["routes"])
    addFolder(
      tree,
      convention,
      `${posix.join(tree.app, folder)}/`,
      constants(options.property("ignoredRouteFiles")),
      at,
      prefix,
    );
}

function addListed(tree: Tree, list: Expression, at: RouteModule, prefix: string): void {
  const text = (given: Expression): string => given.constant() ?? UNKNOWN_PART;
  const add = (path: Expression | undefined, module: Expression, children: Expression[], isIndex = false): void => {
    const file = posix.join(tree.app, text(module));
    const isPathless = !isIndex && !path?.isGiven();
    const route = { file, path: joinPaths(prefix, path?.isGiven() ? text(path) : ""), parent: at, isIndex, isPathless };
    tree.routes.push(route);
    for (const each of children) addListed(tree, each, route, route.path);
  };
  for (const item of list.elements()) {
    const call = item.origins()[0]?.calls.at(-1);
    const [first, second, ...rest] = call?.arguments ?? [];
    if (!call) {
      const [path, file, children, index] = ["path", "file", "children", "index"].map((key) => item.property(key));
      if (item.isObject() && file!.isGiven()) add(path, file!, [children!], index!.isTrue());
    } else if (call.name === "route" && second) add(first, second, rest);
    else if (call.name === "layout" && second) add(undefined, first!, [second, ...rest]);
    else if (call.name === "index" && first) add(undefined, first, [], true);
    else if (call.name === "prefix" && second) addListed(tree, second, at, joinPaths(prefix, text(first!)));
    else if (call.name === "remixRoutesOptionAdapter" && first) addListed(tree, first.returned(), at, prefix);
    else if (/^(flatRoutes|autoRoutes|\(\))$/.test(call.name)) addScanned(tree, call, at, prefix);
  }
}

function treeOf(file: string, search: Search): RouteModule[] {
  const { files } = search;
  const app = ROOT.exec(file)![1] ?? "";
  const root = { file, path: joinPaths(configuredPath(files.textAbove(file, CONFIGS), "basename")), isPathless: true };
  const tree: Tree = { app, search, routes: [root] };
  const listed = files.moduleAt(`${app}routes`)?.includes("routes/index.")
    ? undefined
    : exportAt(search, `${app}routes`, "default");
  if (listed) addListed(tree, listed, root, root.path);
  else {
    const [, convention = FLAT] = Object.entries(CONVENTIONS).find(([name]) => files.dependsOn(file, [name])) ?? [];
    addFolder(tree, convention, `${app}routes/`, [], root, root.path);
  }
  return tree.routes;
}

const trees = new WeakMap<Search, RouteModule[]>();

/** The routes of each application in the project. */
export function routeModules(search: Search, packages: string[]): RouteModule[] {
  const { files } = search;
  const isApplication = (root: string): boolean =>
    files.dependsOn(root, packages) && (/(^|\/)app\/root\./.test(root) || files.mentions(root, "Scripts"));
  return remember(trees, search, () =>
    files
      .paths(ROOT)
      .filter(isApplication)
      .flatMap((root) => treeOf(root, search)),
  );
}
