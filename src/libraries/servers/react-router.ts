// React Router as a framework, and Remix before it: loaders and actions, inside the middleware of the routes above them.
import { words } from "../../flow/conditions.js";
import type { Expression, LibraryCall, Search } from "../code.js";
import type { Layer, Request, Signature, Start } from "../entries.js";
import type { FileEntries } from "../files.js";
import type { Library } from "../model.js";
import { CODE_EXTENSION, eventFact, hooksIn, layoutLoad, REQUEST_ROW, routeStarting } from "./file-routes.js";
import { startsOfMount } from "./mounts.js";
import { joinPaths, requestStart } from "./paths.js";
import { responseRow } from "./responses.js";
import { routeModules, type RouteModule } from "./route-tree.js";

const REMIX = ["node", "cloudflare", "deno", "server-runtime"].map((name) => `@remix-run/${name}`);
const FRAMEWORKS = ["@react-router/dev", "@remix-run/dev", ...REMIX];
const ADAPTERS = ["@react-router/express", "@remix-run/express"];
const CONTEXT = /(Args\(\)|\.#0)\.context$/;
const ARGUMENTS: Signature = { package: "react-router", parameters: ["LoaderFunctionArgs"] };
const MIDDLEWARE: Signature = { package: "react-router", parameters: ["LoaderFunctionArgs", "Next"], next: 1 };

/** The values that are set on any context under the key that a call of `get` names. */
function storedUnder(call: LibraryCall, search: Search): Expression[] {
  const isKey = (key: Expression | undefined): boolean =>
    key !== undefined && key.origins().length > 0 && key.mayBe(call.argument(0));
  const stored = search.arguments("set").flatMap(([key, value]) => (value && isKey(key) ? [value] : []));
  return stored.length > 0 ? stored : [search.unknown];
}

function routesIn(file: string, search: Search): RouteModule[] {
  const isInUse = search.files.dependsOn(file, FRAMEWORKS);
  return isInUse ? routeModules(search, FRAMEWORKS).filter((route) => route.file === file) : [];
}

function routesAbove({ parent }: RouteModule): RouteModule[] {
  return parent ? [...routesAbove(parent), parent] : [];
}

function exported({ file }: RouteModule, name: RegExp, { files }: Search): Expression | undefined {
  return files.exportsOf(file).find((each) => name.test(each.name))?.value;
}

/** Its file below `routes`, as the name of a layout. */
function idOf({ file, parent }: RouteModule): string {
  const below = file.replace(CODE_EXTENSION, "").replace(/^.*?\b(app\/routes|routes|app)\//, "");
  return parent ? joinPaths(below.replace(/[./](_layout|layout|route)$/, "")) : "/";
}

/** What a server of the project's own runs before it hands a request to the framework. */
function serverLayers({ file }: RouteModule, { method, path }: Request, search: Search): Layer[] {
  const packageOf = (each: string): string | undefined => search.files.textAbove(each, ["package.json"])?.folder;
  const made = search
    .calls(ADAPTERS, "createRequestHandler")
    .find((call) => packageOf(call.file()) === packageOf(file));
  const [mount] = made?.givenTo("use all") ?? [];
  if (!mount) return [];
  const handlers = mount.call.arguments.filter((each) => each.template() === undefined);
  const added = mount.call.standingFor("all", [path, ...handlers]);
  return startsOfMount(added, search, method)[0]?.layers?.() ?? [];
}

function middlewareOf(route: RouteModule, request: Request, search: Search): Layer[] {
  const given = { signature: MIDDLEWARE, facts: [eventFact(request)] };
  const own = [...routesAbove(route), route]
    .flatMap((each) => hooksIn(exported(each, /^(unstable_)?middleware$/, search)))
    .map((hook): Layer =>
      hook.handler.isFunction() && hook.handler.parameters().length < 2
        ? { ...hook, ...given, kind: "before", refuses: "sending" }
        : { ...hook, ...given, kind: "middleware", isNextOptional: true },
    );
  return [...serverLayers(route, request, search), ...own];
}

/**
 * The loaders of a page's layouts run in parallel with its own, and a client may ask for just one. A resource route has
 * none.
 */
function layoutLoaders(route: RouteModule, request: Request, search: Search): Layer[] {
  if (!exported(route, /^(default|ErrorBoundary)$/, search)) return [];
  return routesAbove(route).flatMap((layout) =>
    hooksIn(exported(layout, /^loader$/, search)).map((hook): Layer => ({
      ...hook,
      kind: "before",
      isBeside: true,
      name: `layout ${idOf(layout)}`,
      signature: ARGUMENTS,
      facts: [eventFact(request)],
      when: words("the client asks for its data"),
    })),
  );
}

function isLayout(route: RouteModule, search: Search): boolean {
  const isIndexBelow = (other: RouteModule): boolean =>
    other.isIndex === true && other.path === route.path && routesAbove(other).includes(route);
  return route.isPathless === true || routeModules(search, FRAMEWORKS).some(isIndexBelow);
}

/** A loader also runs for the routes below its own. */
function requestsTo(route: RouteModule, search: Search): Request {
  const hasChildren = routeModules(search, FRAMEWORKS).some(({ parent }) => parent === route);
  return { method: "GET", path: hasChildren ? joinPaths(route.path, "*") : route.path };
}

function actionStart(route: RouteModule, search: Search): Start {
  const isShared =
    route.isIndex && routesAbove(route).some((each) => each.path === route.path && exported(each, /^action$/, search));
  // An action takes every method but GET.
  const layers = (): Layer[] => middlewareOf(route, { method: "ALL", path: route.path }, search);
  return requestStart("POST", route.path + (isShared ? "?index" : ""), layers);
}

const routes: FileEntries = {
  sources: { packages: FRAMEWORKS, patterns: ["app/{root,routes}.[jt]s{,x}", "app/routes/**/*.[jt]s{,x}"] },
  namedAs: "request",
  routeOf(file, search) {
    const [route, other] = routesIn(file, search);
    return other ? "" : route?.path;
  },
  text: /\b(loader|action)\b|export \*/,
  entriesOf({ file, name }, search) {
    return routesIn(file, search).flatMap((route) => {
      if (name === "action") return [routeStarting(ARGUMENTS, () => [actionStart(route, search)])];
      if (name !== "loader") return [];
      const layers = (): Layer[] =>
        [middlewareOf, layoutLoaders].flatMap((find) => find(route, requestsTo(route, search), search));
      if (isLayout(route, search)) return [layoutLoad(ARGUMENTS, idOf(route), layers)];
      return [routeStarting(ARGUMENTS, () => [requestStart("GET", route.path, layers)])];
    });
  },
};

export const reactRouter: Library = {
  name: "React Router and Remix",
  family: "Servers",
  packages: ["react-router", "@react-router/*", "react-router-auto-routes", ...REMIX],
  lists: /\b(prefix|flatRoutes|autoRoutes|remixRoutesOptionAdapter)\(\)$/,
  exported: [routes],
  // Before there was middleware, the context was the server's own object.
  members: (owner, name, search) => (CONTEXT.test(owner.path) && !/^[gs]et$/.test(name) ? [search.unknown] : []),
  rows: [
    { methods: "get", on: CONTEXT, noise: true, returns: storedUnder },
    { methods: "set", on: CONTEXT, noise: true, callback: "never" },
    { methods: "()", on: /^Next\(\)$|Middleware\w*\(\)\.#1$/, noise: true, isNext: true },
    responseRow("redirect redirectDocument replace data json defer", /^$/),
    { methods: "getSession commitSession destroySession", on: /^createCookieSessionStorage\(\)$/, noise: true },
    { methods: "*", on: /\.getSession\(\)|^createCookie\(\)|^Next\(\)\(\)/, noise: true },
    REQUEST_ROW,
  ],
};
