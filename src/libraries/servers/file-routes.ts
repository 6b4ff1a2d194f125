// What servers with a file for each route share: paths from folders, middleware from files, and the Fetch API's request.
import { words } from "../../flow/conditions.js";
import { CLIENT } from "../../flow/model.js";
import type { Expression, LibraryCall, PackageValue, Search } from "../code.js";
import type { Hook, Layer, Request, Signature, Start } from "../entries.js";
import { objectFact, type ObjectFact } from "../facts.js";
import type { ExportedEntry, Settings } from "../files.js";
import type { Row } from "../model.js";
import { addressText, pathText } from "./path-texts.js";
import { fixedMethod, HTTP_METHODS, joinPaths, requestStart } from "./paths.js";

export const METHOD_NAMES = HTTP_METHODS.toUpperCase().split(" ");
export const CODE_EXTENSION = /\.[cm]?[jt]sx?$/;

const IN_USE = words("it is in use");

/** `[id]` is a parameter, `[[id]]` an optional one, and `[...rest]` a wildcard. A `(group)` is no part of the path. */
export function pathOfFolders(folders: string): string {
  const parts = folders.split("/").filter((part) => !/^\(.*\)$/.test(part));
  return joinPaths(...parts)
    .replace(/\[+\.\.\.([\w-]*)[^\]]*\]+/g, (_all, name) => `*${parameterName(name)}`)
    .replace(/\[(\[?)([\w-]+)[^\]]*\]+/g, (_all, optional, name) => `:${parameterName(name)}${optional && "?"}`);
}

function parameterName(written: string): string {
  return written.replaceAll("-", "_");
}

/** Like `pathOfFolders`, for a file that is its own route, or its folder's if it is the `index`. */
export function pathOfFile(file: string): string {
  return pathOfFolders(file.replace(CODE_EXTENSION, "").replace(/(^|\/)index$/, ""));
}

/** `a/`, `a/b/` and so on, down to the folder of a file. The first is empty. */
export function foldersDownTo(file: string): string[] {
  return ["", ...Array.from(file.matchAll(/\//g), ({ index }) => file.slice(0, index + 1))];
}

/** The literal path that a config file has under a key, such as the `base` of all routes. */
export function configuredPath(config: Settings | undefined, key: string): string {
  const code = config?.text.replace(/^\s*\/\/.*/gm, "") ?? "";
  return new RegExp(String.raw`\b${key}\s*:\s*["'](/[^"']*)["']\s*[,}]`).exec(code)?.[1] ?? "";
}

/** The first of these names that the module at a path exports. */
export function exportAt({ files }: Search, path: string, ...names: string[]): Expression | undefined {
  const exports = files.exportsOf(files.moduleAt(path));
  return names.flatMap((name) => exports.filter((each) => each.name === name))[0]?.value;
}

export function routeStarting(signature: Signature | undefined, starts: () => Start[]): ExportedEntry {
  return { kind: "route", actor: CLIENT, signature, starts };
}

export function fileRoute(
  signature: Signature,
  method: string,
  path: string,
  layers: (request: Request) => Layer[],
): ExportedEntry {
  return { ...routeStarting(signature, () => [requestStart(method, path, layers)]), layersFor: layers };
}

/** The entry that loads a layout's data. It runs for the pages below it, and has no address of its own. */
export function layoutLoad(signature: Signature, id: string, layers: () => Layer[]): ExportedEntry {
  return { ...routeStarting(signature, () => [{ label: `layout ${id}`, layers }]), isNamedByLabel: true };
}

/** The package call that made a value, if its name matches. */
export function madeBy(value: Expression, packages: string[], names: RegExp): LibraryCall | undefined {
  return value
    .origins()
    .flatMap((origin) => (packages.includes(origin.package) ? origin.calls.slice(-1) : []))
    .find(({ name }) => names.test(name));
}

/** The functions of a list, or of the packages' `sequence`, in order. */
export function hooksIn(value: Expression | undefined, packages: string[] = [], isSure = true): Hook[] {
  return (value?.elements() ?? []).flatMap((handler): Hook[] => {
    const origins = handler.origins().filter((origin) => packages.includes(origin.package));
    const lists = origins.flatMap(({ calls }) => calls.slice(-1)).filter(({ name }) => name === "sequence");
    const isAlways = isSure && handler.isSureElement() && lists.length + Number(handler.isFunction()) <= 1;
    const inner = lists.flatMap((list) => list.arguments).flatMap((each) => hooksIn(each, packages, isAlways));
    const isHook = handler.isGiven() && !handler.isFalse() && (lists.length === 0 || handler.isFunction());
    return [...(isHook ? [{ handler, when: isAlways ? undefined : IN_USE }] : []), ...inner];
  });
}

export function requestFact({ method, path }: Request): ObjectFact {
  return objectFact({ method: fixedMethod(method), url: addressText(path) });
}

export function urlFact({ path }: Request): ObjectFact {
  return objectFact({ pathname: pathText(path), href: addressText(path) });
}

/** What is known about an object that holds the `request` and its `url`. */
export function eventFact(request: Request, more: ObjectFact["members"] = {}): ObjectFact {
  return objectFact({ request: requestFact(request), url: urlFact(request), ...more });
}

/** Reading the request, and setting the headers of the response that `next` gave. */
export const REQUEST_ROW: Row = {
  methods: "*",
  on: /(^Request\(\)|\.(request|url|params|headers))(\.|$)|\.(next|resolve)\(\)/,
  noise: true,
};

/** Finds what the project stores in a part of the request that is reserved for it, such as `locals`. */
export function keptOnRequest(packages: string[], holder: RegExp) {
  return (owner: PackageValue, name: string, search: Search): Expression[] => {
    if (!holder.test(owner.path)) return [];
    const set = search.assignments(packages, name).filter(({ receiver }) => holder.test(receiver.path));
    return set.length > 0 ? set.map(({ value }) => value) : [search.unknown];
  };
}

/** Rows for calls that wrap a function, which then runs only on a cache miss. */
export function cachedRows(methods: string): Row[] {
  return [
    { methods, noise: true, callback: "never" },
    { methods: "()", on: new RegExp(`^(${methods.replaceAll(" ", "|")})\\(\\)$`), noise: true },
  ];
}
