// Turns the models that users write as data into ordinary ones.
import path from "node:path";
import { remember } from "../base/collections.js";
import { isAmong, isPath, pathPattern } from "../base/library-names.js";
import type { Decorated, Expression, LibraryCall, Search } from "./code.js";
import { aroundIsUnknown, type Layer, type Registers, type Start } from "./entries.js";
import type { Action, Change, Library, Row } from "./model.js";
import { rowFor } from "./rows.js";
import type { Script } from "./runs.js";
import { ANY_METHOD, HTTP_METHODS, joinPaths, requestStart, UNKNOWN_PART } from "./servers/paths.js";

/** A model as the config's schema gives it. */
interface LibraryData extends Pick<Library, "packages" | "system"> {
  name?: string;
  rows: RowData[];
}

/** A row as data. A place is the position of an argument, followed by any properties: `0.account`. */
interface RowData
  extends
    Pick<Row, "verb" | "callback">,
    Partial<Record<"executes" | "isSync" | "guard" | "throws" | "noise", boolean>>,
    Partial<Record<"on" | "label" | "system" | "method" | "handler" | "returns", string>> {
  methods: string[];
  effect?: Action;
  change?: Change;
  subject?: string[] | { text: string };
  entry?: Registers["kind"];
}

const compiled = new WeakMap<LibraryData, Library>();

export function configuredLibraries({ libraries = [] }: { libraries?: LibraryData[] }): Library[] {
  return libraries.map((data) => remember(compiled, data, () => libraryOf(data)));
}

export function configuredFor(config: { libraries?: LibraryData[] }, name: string): Library[] {
  return configuredLibraries(config).filter(({ packages }) => isAmong(name, packages));
}

function libraryOf(data: LibraryData): Library {
  const { packages } = data;
  const [first] = packages as [string];
  const system = data.system ?? (isPath(first) ? nameOfPath(first) : undefined);
  const library: Library = {
    name: data.name ?? first,
    family: "Outgoing",
    packages,
    system,
    ownerOf: () => system,
    plumbing: noisePaths(data.rows),
    isConfigured: true,
    rows: [],
  };
  library.rows = data.rows.map((row) => rowOf(row, library));
  return library;
}

/** The paths of the middleware that noise rows name or make, so that it is not taken for a guard. */
function noisePaths(rows: RowData[]): RegExp | undefined {
  const names = rows.flatMap(({ noise, methods }) => (noise ? methods : []));
  const patterns = names.map((name) => (name === "*" ? ".*" : name === "()" ? "^" : name.replaceAll("$", "\\$")));
  const guards = rows.flatMap(({ guard, methods }) => (guard ? methods : [])).filter((name) => /^\w+$/.test(name));
  const isNoGuard = guards.length > 0 ? `^(?!.*\\b(${guards.join("|")})(\\(\\))?$).*` : "";
  return names.length > 0 ? new RegExp(`${isNoGuard}(?<![\\w$])(${patterns.join("|")})(\\(\\))?$`) : undefined;
}

/** `ledger` for `src/ledger.ts`, `src/ledger/index.ts` and `src/ledger/**`. */
function nameOfPath(pattern: string): string {
  return path.posix.parse(pattern.replace(/\/(\*.*|index\.\w+)$/, "")).name;
}

function at(call: LibraryCall, place: string): Expression {
  const [index, ...properties] = place.split(".");
  return properties.reduce((owner, name) => owner.property(name), call.argument(Number(index)));
}

/** The constants in the first of its places that has any. A list gives several. */
function subjectsOf({ subject = [] }: RowData, call: LibraryCall): string[] {
  if (!Array.isArray(subject)) return [subject.text];
  const constants = (place: string): string[] =>
    at(call, place)
      .elements()
      .flatMap((each) => each.constant() ?? (each.isClass() && each.name() ? [each.name()!] : []));
  return subject.map(constants).find(({ length }) => length > 0) ?? [];
}

function rowOf(data: RowData, library: Library): Row {
  const { effect, verb, change, label, system, callback, returns } = data;
  const flag = (key: keyof RowData): true | undefined => (data[key] ? true : undefined);
  const subject = (call: LibraryCall): string | undefined => subjectsOf(data, call).join(" ") || undefined;
  return {
    methods: data.methods.join(" "),
    on: data.on === undefined ? undefined : pathPattern(data.on),
    effect,
    verb,
    callback,
    executes: flag("executes"),
    isSync: flag("isSync"),
    guard: flag("guard"),
    throws: flag("throws"),
    noise: flag("noise"),
    subject,
    label: label === undefined ? undefined : () => label,
    system: () => system,
    change: change && (() => change),
    returns: returns === undefined ? undefined : (call) => at(call, returns),
    entry: data.entry && entryOf(data, library),
    runs: effect === "send" ? (call, search) => receiversOf(subject(call), library, search) : undefined,
  };
}

/** The last function that it is given, or else the only one in its last object. */
function handlerOf({ handler }: RowData, call: LibraryCall): Expression | undefined {
  if (handler !== undefined) return at(call, handler);
  const given = call.arguments.findLast((each) => each.isFunction());
  if (given) return given;
  const members = call.arguments.at(-1)?.members() ?? [];
  const [only, other] = members.filter(({ value }) => value.isFunction());
  return other ? undefined : only?.value;
}

function entryOf(data: RowData, library: Library): Registers {
  const isRoute = data.entry === "route";
  return {
    kind: data.entry!,
    actor: data.system ?? library.system ?? library.name,
    method: isRoute ? undefined : data.method,
    handler: (call) => handlerOf(data, call),
    starts(call, _search, decorated): Start[] {
      const layers = (): Layer[] => (decorated ? guardsOn(decorated) : hooksGiven(data, call));
      const subjects = subjectsOf(data, call);
      if (isRoute) {
        const named = HTTP_METHODS.split(" ").find((method) => method === call.name.toLowerCase());
        return (subjects.length > 0 ? subjects : [UNKNOWN_PART]).map((route) => ({
          ...requestStart(data.method ?? named ?? ANY_METHOD, joinPaths(route), layers),
          note: aroundIsUnknown(library.system ?? call.receiver.package),
        }));
      }
      if (subjects.length === 0) return [{ label: data.label, layers }];
      return subjects.map((key) => ({ label: data.label ? `${data.label} ${key}` : key, layers }));
    },
  };
}

function isGuard(call: LibraryCall | undefined): boolean {
  return call !== undefined && rowFor(call)?.row.guard === true;
}

function guardsOn({ declaration, owner }: Decorated): Layer[] {
  return [...(declaration.isClass() ? [] : owner.decorators()), ...declaration.decorators()]
    .filter(isGuard)
    .map((call) => ({ kind: "before", handler: call.parameter(0), name: call.name }));
}

/** The guards among the arguments before the handler. For a route, any function counts. */
function hooksGiven(data: RowData, call: LibraryCall): Layer[] {
  const end = call.arguments.indexOf(handlerOf(data, call)!);
  const isHook = (given: Expression): boolean =>
    data.entry === "route"
      ? given.isFunction() || given.origins().length > 0
      : given.origins().some(({ calls }) => isGuard(calls.at(-1)));
  return call.arguments
    .slice(1, Math.max(end, 0))
    .flatMap((given) => given.elements())
    .filter(isHook)
    .map((handler) => ({ kind: "before", handler }));
}

/** A send reaches the jobs and listeners of its own model that have its subject. */
function receiversOf(key: string | undefined, { packages, rows }: Library, search: Search): Script {
  if (key === undefined) return [];
  return rows.flatMap((row) => {
    const { entry, methods } = row;
    if (entry?.kind !== "job" && entry?.kind !== "listener") return [];
    const takesKey = (call: LibraryCall): boolean =>
      rowFor(call)?.row === row && ` ${row.subject!(call)} `.includes(` ${key} `);
    const given = search
      .calls(packages, methods)
      .filter(takesKey)
      .flatMap((call) => entry.handler!(call) ?? []);
    const decorated = search
      .decorated(packages, methods)
      .filter(({ decorator }) => takesKey(decorator))
      .map(({ declaration, owner }) => (entry.method ? owner.instance().property(entry.method) : declaration));
    return [...given, ...decorated].map((fn) => ({
      kind: "run" as const,
      functions: [fn],
      name: entry.kind,
      how: "later" as const,
      isHop: true as const,
    }));
  });
}
