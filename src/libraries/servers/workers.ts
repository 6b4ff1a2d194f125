// Cloudflare runs the methods of a Worker's default export, the classes that Wrangler's file names, and Pages' `functions`.
import { words } from "../../flow/conditions.js";
import { CLIENT } from "../../flow/model.js";
import type { Expression, Member, Search } from "../code.js";
import type { Layer, Registers, Request, Signature } from "../entries.js";
import type { ExportedEntry, FileEntries, Settings } from "../files.js";
import type { Library } from "../model.js";
import { eventFact, fileRoute, hooksIn, keptOnRequest, pathOfFile, REQUEST_ROW } from "./file-routes.js";
import { ANY_METHOD, covers, requestStart, whenAll } from "./paths.js";

const RUNTIME = "cloudflare:runtime";
const TOOLS = ["wrangler", "@cloudflare/workers-types", "@cloudflare/vite-plugin", "alchemy"];
const CONFIGS = ["wrangler.jsonc", "wrangler.json", "wrangler.toml"];
const USUAL_MAIN = /(^index|(^|\/)(worker|(src|workers?)(\/[^/]+)?\/index))\.m?[jt]s$/;
/** Only Cloudflare uses this name. */
const PAGES_MAIN = /(^|\/)_worker\.m?[jt]s$/;

/** The bindings in `env` are known by their own types, so the signatures leave it out. */
function given(type: string): Signature {
  return { package: RUNTIME, parameters: [type, undefined, "ExecutionContext"] };
}

type Started = Pick<Registers, "kind" | "actor" | "signature">;

const FETCH: Started = { kind: "route", actor: CLIENT, signature: given("Request") };
const HANDLERS: Record<string, Started> = {
  fetch: FETCH,
  scheduled: { kind: "job", actor: "scheduler", signature: given("ScheduledController") },
  queue: { kind: "job", actor: "queue" },
  email: { kind: "listener", actor: "mail" },
  tail: { kind: "listener" },
};
const SOCKET: Started = { kind: "listener", actor: CLIENT };
const METHODS: Record<string, Started> = {
  fetch: { ...FETCH, actor: "worker" },
  alarm: { kind: "job", actor: "scheduler" },
  run: { kind: "job", actor: "workflow" },
  webSocketMessage: SOCKET,
  webSocketClose: SOCKET,
  webSocketError: SOCKET,
};

function configOf(file: string, { files }: Search): Settings | undefined {
  return files.textAbove(file, CONFIGS, !files.dependsOn(file, TOOLS));
}

function mayBeMain(file: string, search: Search): boolean {
  const config = configOf(file, search);
  const main = config && /^[\s{]*"?main"?\s*[:=]\s*["'](?:\.\/)?([^"']+)/m.exec(config.text)?.[1];
  return (
    (main !== undefined && config!.folder + main === file) ||
    PAGES_MAIN.test(file) ||
    (USUAL_MAIN.test(file) && search.files.dependsOn(file, TOOLS))
  );
}

/** A package may wrap the object, as Sentry's does. */
function handlersIn(value: Expression): Member[] {
  const wrapped = value
    .origins()
    .flatMap(({ calls }) => (calls.length === 1 && !calls[0]!.isNew ? calls[0]!.arguments : []));
  return [value, ...wrapped].flatMap((each) => each.members());
}

function workerEntries(namedAs: "request" | "job"): FileEntries {
  return {
    namedAs,
    routeOf: (file, search) => (mayBeMain(file, search) ? "" : undefined),
    entriesOf: ({ name, value }) =>
      (name === "default" ? handlersIn(value) : []).flatMap(({ name: label, value: part }): ExportedEntry[] => {
        const isFetch = label === "fetch";
        if (!Object.hasOwn(HANDLERS, label) || isFetch !== (namedAs === "request") || !part.isFunction()) return [];
        const start = isFetch ? requestStart(ANY_METHOD, "/*", () => []) : { label };
        return [{ ...HANDLERS[label]!, isNamedByLabel: true, starts: () => [start], part }];
      }),
  };
}

/** Durable Objects and Workflows. */
const classes: FileEntries = {
  namedAs: "function",
  routeOf: (file, search) => (configOf(file, search)?.text.includes("class") ? "" : undefined),
  text: /\bclass\b/,
  entriesOf({ file, name, value }, search) {
    const isNamed = ['"', "'"].some((quote) => configOf(file, search)!.text.includes(quote + name + quote));
    if (!isNamed || !value.isClass()) return [];
    return value
      .members()
      .filter((method) => Object.hasOwn(METHODS, method.name) && method.file === file)
      .map((method) => ({ ...METHODS[method.name]!, starts: () => [{}], part: method.value }));
  },
};

/** Captures the folder `functions`, and the path below it. */
const FUNCTION = /^((?:.*?\/)??functions\/)(.+)/;
const MIDDLEWARE = /(^|\/)_middleware\.[cm]?[jt]sx?$/;
const ON_REQUEST = /^onRequest(Get|Post|Put|Patch|Delete|Head|Options)?$/;
const CONTEXT: Signature = { package: RUNTIME, parameters: ["EventContext"], next: 0 };

/** In Pages, double brackets take the rest of the path. */
function pathOf(file: string): string {
  return pathOfFile(
    FUNCTION.exec(file)![2]!
      .replace(MIDDLEWARE, "")
      .replace(/\[\[(\w+)\]\]/g, "[...$1]"),
  );
}

function methodOf(name: string): string | undefined {
  return ON_REQUEST.test(name) ? name.slice("onRequest".length).toUpperCase() || ANY_METHOD : undefined;
}

function layersIn(value: Expression, name: string, request: Request): Extract<Layer, { kind: "middleware" }>[] {
  const shared = { kind: "middleware", seesErrors: true, signature: CONTEXT, unnamed: name } as const;
  return hooksIn(value).map((hook) => ({ ...hook, ...shared, facts: [eventFact(request)] }));
}

/** Middleware is chosen by the request's path, and not by the route's folder. */
function middlewareOf(functions: string, request: Request, { files }: Search): Layer[] {
  const depth = (file: string): number => file.split("/").length;
  return files
    .paths(MIDDLEWARE)
    .filter((file) => FUNCTION.exec(file)?.[1] === functions)
    .toSorted((a, b) => depth(a) - depth(b))
    .flatMap((file) => {
      const isUnder = covers(pathOf(file), request.path, true);
      const exports = isUnder ? files.exportsOf(file).toSorted((a, b) => a.name.length - b.name.length) : [];
      return exports.flatMap(({ name, value }) => {
        const method = methodOf(name);
        const isSure = method === ANY_METHOD || method === request.method;
        if (!isUnder || !method || (!isSure && request.method !== ANY_METHOD)) return [];
        const takes = isSure || words(`the method is ${method}`);
        return layersIn(value, name, request).map((layer) => ({ ...layer, when: whenAll(isUnder, takes, layer.when) }));
      });
    });
}

const pagesFunctions: FileEntries = {
  sources: { patterns: ["functions/**/*.[jt]s"] },
  namedAs: "request",
  routeOf: (file) => (FUNCTION.test(file) && !MIDDLEWARE.test(file) ? pathOf(file) : undefined),
  text: /\bonRequest/,
  entriesOf({ file, name, value }, search) {
    const method = methodOf(name);
    if (!method) return [];
    // In a list, the last function is the handler.
    const last = value.elements().at(-1);
    const layers = (request: Request): Layer[] => [
      ...middlewareOf(FUNCTION.exec(file)![1]!, request, search),
      ...layersIn(value, name, request).slice(0, -1),
    ];
    return [{ ...fileRoute(CONTEXT, method, pathOf(file), layers), handler: last === value ? undefined : last }];
  },
};

const data = keptOnRequest([RUNTIME], /^EventContext\(\)\.data$/);

export const workers: Library = {
  name: "Cloudflare Workers and Pages",
  family: "Servers",
  packages: [RUNTIME],
  exported: [workerEntries("request"), workerEntries("job"), classes, pagesFunctions],
  members: (owner, name, search) =>
    owner.path === "EventContext()" && name === "env" ? [search.unknown] : data(owner, name, search),
  rows: [
    { methods: "next", on: /^EventContext\(\)$/, noise: true, isNext: true },
    { methods: "waitUntil passThroughOnException noRetry", noise: true },
    REQUEST_ROW,
  ],
};
