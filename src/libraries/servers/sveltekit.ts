// SvelteKit finds endpoints, loads and actions by the names of files, and runs `handle` of hooks.server around them all.
import { words } from "../../flow/conditions.js";
import type { Search } from "../code.js";
import type { Layer, Request, Signature } from "../entries.js";
import { objectFact } from "../facts.js";
import type { ExportedEntry, FileEntries } from "../files.js";
import type { Library, Row } from "../model.js";
import {
  configuredPath,
  eventFact,
  exportAt,
  fileRoute,
  foldersDownTo,
  hooksIn,
  keptOnRequest,
  layoutLoad,
  METHOD_NAMES,
  pathOfFolders,
  REQUEST_ROW,
  routeStarting,
} from "./file-routes.js";
import { ANY_METHOD, joinPaths, requestStart } from "./paths.js";
import { procedureEntry } from "./procedures.js";
import { cookieRow, responseRow } from "./responses.js";

const KIT = "@sveltejs/kit";
const PACKAGES = [KIT, "$app"];
/** Captures the folder that holds `routes`, the route's folders, and the kind of file. */
const ROUTE_FILE = /^(.*?\/)??routes\/((?:[^/]+\/)*)\+(server|page\.server|layout\.server)\.[jt]s$/;
const CONFIGS = ["svelte.config.js", "svelte.config.ts", "vite.config.ts", "vite.config.js"];
const EVENT: Signature = { package: KIT, parameters: ["RequestEvent"] };
const HANDLE: Signature = { package: KIT, parameters: ["HandleInput"], next: 0, nextName: "resolve" };
const ON_EVENT = /(Event\(\)|\.event|\.#0)$/;
const ANYWHERE: Request = { method: ANY_METHOD, path: "/*" };

const locals = keptOnRequest(PACKAGES, /\.locals$/);

function pathOf(file: string, { files }: Search): string {
  const folders = ROUTE_FILE.exec(file)![2]!.replace(/\[[xu]\+([\da-f]+)\]/gi, (_all, code) =>
    String.fromCodePoint(parseInt(code, 16)),
  );
  const config = files.textAbove(file, CONFIGS);
  return joinPaths(configuredPath(config, "base"), pathOfFolders(folders));
}

/** @param id The route as `event.route.id` has it. */
function hooksAround(source: string, request: Request, id: string | undefined, search: Search): Layer[] {
  const hook = (name: string) => exportAt(search, `${source}hooks.server`, name);
  // With `reroute`, a request may reach a route from any address.
  const seen = exportAt(search, `${source}hooks`, "reroute") ? { ...request, path: ANYWHERE.path } : request;
  const facts = [objectFact({ event: eventFact(seen, { route: objectFact({ id }) }) })];
  const onError = hooksIn(hook("handleError")).map((each) => ({
    ...each,
    name: "handleError",
    signature: HANDLE,
    when: words("the error is reported"),
  }));
  return [
    ...(onError.length > 0 ? [{ kind: "catch", runs: "all", hooks: onError } as const] : []),
    ...hooksIn(hook("handle"), PACKAGES).map((each): Layer => ({
      ...each,
      kind: "middleware",
      signature: HANDLE,
      facts,
    })),
  ];
}

/** The folders whose layouts wrap a file. `+page@(app).svelte` leaves out those below `(app)`. */
function layoutFolders(routes: string, folders: string, kind: "page" | "layout", search: Search): string[] {
  const above = foldersDownTo(folders).slice(0, kind === "page" ? undefined : -1);
  const view = search.files.namesIn(routes + folders).find((name) => name.startsWith(`+${kind}@`));
  const reset = view?.replace(/^[^@]*@|\.svelte$/g, "");
  const parent = above.findLast((folder) => reset === undefined || !folder || `/${folder}`.endsWith(`/${reset}/`));
  return parent === undefined ? [] : [...layoutFolders(routes, parent, "layout", search), parent];
}

/** Loads run in parallel. A client may skip a layout's load, unless one below it calls `parent`. */
function layoutLoads(file: string, request: Request, search: Search): Layer[] {
  const [, source = "", folders = "", kind] = ROUTE_FILE.exec(file)!;
  const waits = search.files.calls(file, "parent");
  return layoutFolders(`${source}routes/`, folders, kind === "page.server" ? "page" : "layout", search).flatMap(
    (folder) =>
      hooksIn(exportAt(search, `${source}routes/${folder}+layout.server`, "load")).map((hook): Layer => ({
        ...hook,
        kind: "before",
        isBeside: true,
        name: `layout /${folder.slice(0, -1)}`,
        signature: EVENT,
        facts: [eventFact(request)],
        when: waits ? undefined : words("the client asks for its data"),
      })),
  );
}

const routes: FileEntries = {
  sources: { packages: [KIT], patterns: ["src/routes/**/+*server.[jt]s", "src/hooks{,.server}.[jt]s"] },
  namedAs: "request",
  routeOf: (file, search) => (ROUTE_FILE.test(file) ? pathOf(file, search) : undefined),
  entriesOf({ file, name, value }, search): ExportedEntry[] {
    const [, source = "", folders = "", kind] = ROUTE_FILE.exec(file)!;
    const [path, id] = [pathOf(file, search), `/${folders.slice(0, -1)}`];
    const hooks = (request: Request): Layer[] => hooksAround(source, request, id, search);
    if (kind === "server") {
      const method = name === "fallback" ? ANY_METHOD : METHOD_NAMES.find((each) => each === name);
      return method ? [fileRoute(EVENT, method, path, hooks)] : [];
    }
    if (kind === "page.server" && name === "actions") {
      return value.members().map((action) => {
        const query = action.name === "default" ? "" : `?/${action.name}`;
        const start = requestStart("POST", path + query, () => hooks({ method: "POST", path }));
        return { ...routeStarting(EVENT, () => [start]), part: action.value };
      });
    }
    if (name !== "load") return [];
    if (kind === "page.server")
      return [fileRoute(EVENT, "GET", path, (request) => [...hooks(request), ...layoutLoads(file, request, search)])];
    const below = { method: "GET", path: `${path.replace(/\/$/, "")}/*` };
    const layers = (): Layer[] => [
      ...hooksAround(source, below, undefined, search),
      ...layoutLoads(file, below, search),
    ];
    return [layoutLoad(EVENT, id, layers)];
  },
};

/** The client says which page a remote function is called from, so no path is fixed. */
const remoteFunction: Row = {
  methods: "query form command prerender batch",
  on: /^(query)?$/,
  when: (call) => call.receiver.package === "$app",
  entry: {
    ...procedureEntry({ package: KIT, parameters: [] }, (call, search) => {
      const source = foldersDownTo(call.file()).findLast((folder) => search.files.moduleAt(`${folder}hooks.server`));
      return [{ layers: () => (source === undefined ? [] : hooksAround(source, ANYWHERE, undefined, search)) }];
    }),
    handler: (call) => call.arguments.at(-1),
  },
};

export const svelteKit: Library = {
  name: "SvelteKit",
  family: "Servers",
  packages: PACKAGES,
  exported: [routes],
  members(owner, name, search) {
    if (ON_EVENT.test(owner.path) && name === "fetch") return [search.imported("fetch")];
    return ON_EVENT.test(owner.path) && name === "platform" ? [search.unknown] : locals(owner, name, search);
  },
  rows: [
    { methods: "resolve", on: /^HandleInput\(\)$|\.#0$/, noise: true, isNext: true, callback: "never" },
    responseRow("json text fail", /^$/),
    { ...responseRow("redirect", /^$/), throws: true },
    { methods: "error invalid", on: /^$/, noise: true, throws: true },
    { ...cookieRow("set delete", /\.cookies$/), label: (call) => `cookies.${call.name}` },
    { methods: "get getAll serialize", on: /\.cookies$/, noise: true },
    { methods: "setHeaders getClientAddress depends parent", on: ON_EVENT, noise: true },
    { methods: "untrack", on: ON_EVENT, noise: true, callback: "now" },
    {
      methods: "isHttpError isRedirect isActionFailure getRequestEvent resolve resolveRoute asset",
      on: /^$/,
      noise: true,
    },
    remoteFunction,
    {
      methods: "()",
      on: /^(query(\.batch)?|command|prerender)\(\)$/,
      runs: (call) => [
        {
          kind: "run",
          name: "remote function",
          functions: call.receiver.calls[0]!.arguments.slice(-1),
          arguments: call.arguments,
          how: "awaited",
        },
      ],
    },
    REQUEST_ROW,
  ],
};
