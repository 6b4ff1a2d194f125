// TanStack Start's server functions and server routes. A middleware runs after those that it lists as its own.
import type { Expression, LibraryCall, Search } from "../code.js";
import type { Hook, Layer, Request } from "../entries.js";
import { objectFact } from "../facts.js";
import type { ExportedEntry, FileEntries } from "../files.js";
import { firstArgument, type Library } from "../model.js";
import { fileRoute, foldersDownTo, hooksIn, METHOD_NAMES, REQUEST_ROW, requestFact } from "./file-routes.js";
import { pathText } from "./path-texts.js";
import { ANY_METHOD, joinPaths, whenAll } from "./paths.js";
import { NEXT_ROW, OPTIONS, optionsSignature, procedureEntry } from "./procedures.js";
import { responseRow } from "./responses.js";

const STARTS = ["@tanstack/react-start", "@tanstack/solid-start", "@tanstack/start"];
const PACKAGES = [...STARTS, "@tanstack/react-router", "@tanstack/solid-router"];
const SIGNATURE = optionsSignature(STARTS[0]!);
const ROUTE_MAKER = /^create(Server|API)?(File|Root)Route(WithContext)?$/;
const IN_ROUTES = /^(.*?\/)??routes\//;

/** The calls that built a value, from `createMiddleware` or the like on. */
function chainOf(value: Expression): LibraryCall[] {
  return value.origins().find((origin) => PACKAGES.includes(origin.package))?.calls ?? [];
}

function middlewareIn(list: Expression): Hook[] {
  return hooksIn(list).flatMap((hook) => {
    const chain = chainOf(hook.handler);
    if (chain.length === 0) return [hook];
    const name = hook.handler.name();
    const own = chain.flatMap((made) =>
      made.name === "server" ? [{ handler: made.argument(0), name: name === "server" ? undefined : name }] : [],
    );
    const all: Hook[] = [...listedBy(chain), ...own];
    return all.map((each) => ({ ...each, when: whenAll(hook.when, each.when) }));
  });
}

function listedBy(chain: LibraryCall[]): Hook[] {
  return chain.filter(({ name }) => name === "middleware").flatMap((call) => middlewareIn(call.argument(0)));
}

/** The global middleware from `createStart`, for the requests or the server functions of a file's application. */
function globalMiddleware(key: string, file: string, search: Search): Hook[] {
  const isBeside = (call: LibraryCall): boolean => file.startsWith(foldersDownTo(call.file()).at(-1)!);
  const options = search
    .calls(STARTS, "createStart")
    .filter(isBeside)
    .map((call) => call.argument(0).returned().property(key));
  const older = key === "functionMiddleware" ? search.calls(STARTS, "registerGlobalMiddleware").filter(isBeside) : [];
  return [...options, ...older.map((call) => call.argument(0).property("middleware"))].flatMap(middlewareIn);
}

function isAmong(hooks: Hook[], { handler }: Hook): boolean {
  return hooks.some((other) => other.handler.mayBe(handler));
}

/** Removes repeated middleware, keeping the first occurrence. */
function runOnce(all: Hook[]): Hook[] {
  return all.filter((hook, index) => !isAmong(all.slice(0, index), hook));
}

function layersOf(all: Hook[], request?: Request): Layer[] {
  const facts = [request && objectFact({ request: requestFact(request), pathname: pathText(request.path) })];
  return all.map((hook) => ({ ...hook, kind: "middleware", seesErrors: true, signature: SIGNATURE, facts }));
}

/** @param isInProcess Whether the server itself calls it, so that the request's middleware has run already. */
function functionLayers(call: LibraryCall, search: Search, isInProcess: boolean): Layer[] {
  const chain = call.receiver.calls;
  const [first, shared] = ["requestMiddleware", "functionMiddleware"].map((key) =>
    globalMiddleware(key, call.file(), search),
  );
  const all = runOnce([...first!, ...shared!, ...listedBy(chain)]).filter(
    (each) => !isInProcess || !first!.includes(each),
  );
  const validators = chain.filter((link) => /^(inputV|v)alidator$/.test(link.name) && link.argument(0).isFunction());
  return [
    ...layersOf(all),
    ...validators.map((link): Layer => ({
      kind: "before",
      handler: link.argument(0),
      unnamed: "validator",
      converts: true,
    })),
  ];
}

interface ServerRoute {
  /** As the route's author wrote it, such as `/_auth/posts/$id`. The root's is empty. */
  id: string;
  middleware(): Hook[];
  handlers: Expression;
}

function serverRouteOf(value: Expression): ServerRoute | undefined {
  const [maker, ...links] = chainOf(value);
  if (!maker || !ROUTE_MAKER.test(maker.name)) return undefined;
  const id = maker.name.includes("Root") ? "" : maker.argument(0).constant();
  if (id === undefined) return undefined;
  const options = (links.find(({ name }) => name === "()" || name === "methods") ?? maker).argument(0);
  // Before 1.132, a server route was a value of its own.
  if (/Server|API/.test(maker.name)) return { id, middleware: () => listedBy(links), handlers: options };
  const server = options.property("server");
  return { id, middleware: () => middlewareIn(server.property("middleware")), handlers: server.property("handlers") };
}

function pathOf(id: string): string {
  const parts = id.split("/").filter((part) => !/^_|^\(.*\)$/.test(part));
  return joinPaths(...parts.map((part) => part.replace(/_$/, "")))
    .replace(/\{-\$(\w+)\}/g, ":$1?")
    .replace(/\{\$(\w*)\}|\$(\w*)/g, (_all, inner, name = inner) => (name ? `:${name}` : "*"));
}

/** The middleware of the routes whose ids are prefixes of this route's, starting with the root's. */
function inherited(file: string, { id }: ServerRoute, { files }: Search): Hook[] {
  const folder = IN_ROUTES.exec(file)![0];
  return files
    .paths(IN_ROUTES)
    .filter((other) => other !== file && other.startsWith(folder) && files.mentions(other, "middleware"))
    .flatMap((other) =>
      files.exportsOf(other).flatMap(({ name, value }) => (name.endsWith("Route") && serverRouteOf(value)) || []),
    )
    .filter((route) => id.startsWith(`${route.id}/`))
    .toSorted((a, b) => a.id.length - b.id.length)
    .flatMap((route) => route.middleware());
}

/** The handlers may be given by a function, which passes them through `createHandlers`. */
function handlersOf({ handlers }: ServerRoute, search: Search): Expression {
  if (!handlers.isFunction()) return handlers;
  const given = handlers.returned(search.imported(STARTS[0]!, "server"));
  return chainOf(given).at(-1)?.argument(0) ?? given;
}

const serverRoutes: FileEntries = {
  namedAs: "request",
  routeOf: (file, { files }) => (IN_ROUTES.test(file) && files.dependsOn(file, STARTS) ? "" : undefined),
  text: /\bhandlers\b|create(Server|API)FileRoute/,
  entriesOf({ file, name, value }, search) {
    const route = name.endsWith("Route") ? serverRouteOf(value) : undefined;
    if (!route) return [];
    return handlersOf(route, search)
      .members()
      .flatMap(({ name: method, value: part }): ExportedEntry[] => {
        if (![...METHOD_NAMES, "ANY"].includes(method)) return [];
        const chain = chainOf(part);
        const built = chain.find((link) => link.name === "handler")?.argument(0);
        const layers = (request: Request): Layer[] => {
          const first = runOnce(globalMiddleware("requestMiddleware", file, search));
          const above = [...inherited(file, route, search), ...route.middleware()];
          const own = part.isObject() ? middlewareIn(part.property("middleware")) : listedBy(chain);
          return layersOf([...first, ...above.filter((hook) => !isAmong(first, hook)), ...own], request);
        };
        const entry = fileRoute(SIGNATURE, method === "ANY" ? ANY_METHOD : method, pathOf(route.id), layers);
        return [{ ...entry, part, handler: part.isObject() ? part.property("handler") : built }];
      });
  },
};

export const tanStackStart: Library = {
  name: "TanStack Start",
  family: "Servers",
  packages: PACKAGES,
  exported: [serverRoutes],
  // The context and the input are the project's own data.
  members: (owner, name, search) => (OPTIONS.test(owner.path) && /^(context|data)$/.test(name) ? [search.unknown] : []),
  rows: [
    {
      methods: "handler",
      on: /^createServerFn\(\)/,
      entry: procedureEntry(SIGNATURE, (call, search) => [
        { layers: () => functionLayers(call, search, false) },
        { label: "call", request: { method: "call", path: "" }, layers: () => functionLayers(call, search, true) },
      ]),
    },
    { methods: "()", on: /^createServerFn\(\).*\.handler\(\)$/, calls: (call) => call.self() },
    { methods: "useServerFn createServerOnlyFn serverOnly", noise: true, callback: "never", returns: firstArgument },
    NEXT_ROW,
    responseRow("json redirect", /^$/),
    { ...responseRow("setCookie deleteCookie", /^$/), subject: (call) => call.argument(0).constant() },
    {
      methods: `getRequest getWebRequest getRequestHeader getRequestHeaders getHeader getHeaders getRequestIP getRequestUrl
        getRequestHost getCookie getCookies setResponseHeader setResponseHeaders setHeader setHeaders setResponseStatus useSession`,
      noise: true,
    },
    { methods: "*", on: /^(get(Web)?Request|getRequestHeaders|useSession)\(\)/, noise: true },
    REQUEST_ROW,
  ],
};
