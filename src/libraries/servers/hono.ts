import type { Expression, LibraryCall, PackageValue } from "../code.js";
import { objectFact } from "../facts.js";
import { firstArgument, firstConstant, type Library } from "../model.js";
import { HONO_PATHS } from "./path-patterns.js";
import { addressText, pathText } from "./path-texts.js";
import { fixedMethod, HTTP_METHODS, joinPaths, pathsIn } from "./paths.js";
import { responseRow } from "./responses.js";
import { callsOn, routeEntry, splitPath, type Dialect } from "./routers.js";

const PACKAGES = ["hono", "@hono/zod-openapi"];
const APP = /^((OpenAPI)?Hono|createFactory\(\)\.createApp)\(\)(\.\w+\(\))*$/;
const CONTEXT = /(^Context\(\)|\.#[01])$/;
const VARIABLES = /(^Context\(\)|\.#[01])\.var$/;
/** A store or a service that the platform binds to a name, as in `c.env.CACHE`. */
const BINDING = /(?:^Context\(\)|\.#[01])\.env\.(\w+)/;
const PLUMBING =
  /^(cors|logger|compress|etag|prettyJSON|requestId|secureHeaders|timing|timeout|cache|poweredBy|contextStorage|languageDetector|trimTrailingSlash|appendTrailingSlash|jsxRenderer|methodOverride|validator|serveStatic)\(\)$/;
const GUARDS = /^(basicAuth|bearerAuth|jwt|jwk|csrf|ipRestriction|bodyLimit)\(\)$/;
const ROUTES = `${HTTP_METHODS} all`.split(" ");

function isApp({ package: name, path }: PackageValue): boolean {
  return PACKAGES.includes(name) && APP.test(path);
}

/** A route with no path has that of the call before it. */
function lastPaths({ receiver }: LibraryCall): string[] {
  const given = receiver.calls.filter(({ name }) => name === "use" || ROUTES.includes(name));
  return given.map((call) => splitPath(call.arguments).paths).findLast(Boolean) ?? ["/"];
}

/** The route that `openapi` is given. It is an object, whose path has `{id}` for a parameter. */
function describedBy(call: LibraryCall): Expression {
  const given = call.argument(0);
  return given.origins()[0]?.calls[0]?.argument(0) ?? given;
}

function additionOf(call: LibraryCall): { paths?: string[]; handlers: Expression[] } {
  const given = call.arguments;
  if (call.name !== "openapi") return splitPath(given.slice(Number(call.name === "on")));
  const route = describedBy(call);
  const paths = pathsIn(route.property("path")).map((path) => path.replace(/\{(\w+)\}/g, ":$1"));
  return { paths, handlers: [route.property("middleware"), call.argument(1)] };
}

export const dialect: Dialect = {
  packages: PACKAGES,
  signature: { package: "hono", parameters: ["Context", "Next"], next: 1 },
  pathRules: HONO_PATHS,
  takesFetch: true,
  adders: "use route",
  routeAdders: "on openapi",
  read(call) {
    if (!isApp(call.receiver)) return undefined;
    const bases = call.receiver.calls.flatMap((each) => (each.name === "basePath" ? pathsIn(each.argument(0)) : []));
    const { paths = call.name === "use" ? ["*"] : lastPaths(call), handlers } = additionOf(call);
    return { paths: paths.map((path) => joinPaths(...bases, path)), handlers, isPrefix: call.name === "route" };
  },
  methodsOf(call) {
    if (call.name === "openapi") return pathsIn(describedBy(call).property("method"));
    return call.name === "on" ? pathsIn(call.argument(0)) : [call.name];
  },
  mounted: (handler) => handler.origins().flatMap((router) => (isApp(router) ? [{ router }] : [])),
  isApp,
  stripsPrefix: () => false,
  requestFact({ method, path }) {
    const raw = objectFact({ method: fixedMethod(method), url: addressText(path) });
    return objectFact({ req: objectFact({ ...raw.members, path: pathText(path), raw }) });
  },
  combined: (made) => (made.name === "createHandlers" ? made.arguments : undefined),
  errorHooks: (router, search) =>
    callsOn(router, search, PACKAGES, "onError")
      .slice(-1)
      .map((call) => ({
        handler: call.argument(0),
        name: "onError",
        signature: { package: "hono", parameters: [undefined, "Context"] },
      })),
};

export const hono: Library = {
  name: "Hono",
  family: "Servers",
  packages: [...PACKAGES, "@hono/node-server"],
  plumbing: PLUMBING,
  ownerOf: ({ path }) => BINDING.exec(path)?.[1],
  members(owner, name, search) {
    if (!VARIABLES.test(owner.path)) return [];
    const set = search.callsBesideImport(PACKAGES, "set").filter((call) => call.argument(0).constant() === name);
    return set.length > 0 ? set.map((call) => call.argument(1)) : [search.unknown];
  },
  rows: [
    { methods: `${ROUTES.join(" ")} on`, on: APP, entry: routeEntry(dialect) },
    { methods: "openapi", on: APP, entry: routeEntry(dialect, (call) => [call.argument(1)]) },
    // The project's own middleware may call these by hand.
    { methods: "()", on: PLUMBING, noise: true, callback: "now" },
    { methods: "()", on: GUARDS, guard: true, callback: "now" },
    { methods: "createMiddleware", noise: true, callback: "never", returns: firstArgument },
    { methods: "()", on: /^Next\(\)$|\.#1$/, noise: true, isNext: true },
    responseRow("json text html body redirect notFound render newResponse", CONTEXT),
    { ...responseRow("setCookie setSignedCookie deleteCookie", /^$/), subject: (call) => call.argument(1).constant() },
    {
      methods: "get",
      on: CONTEXT,
      noise: true,
      looksUp: true,
      typedBy: "Variables",
      returns: (call) =>
        call
          .self()
          .property("var")
          .property(firstConstant(call) ?? ""),
    },
    { methods: "*", on: VARIABLES, looksUp: true, typedBy: "Variables" },
    // It sends a request of any method, so its name does not make it a read.
    { methods: "fetch", on: BINDING, effect: "unknown" },
    // `@hono/zod-openapi` exports Zod too.
    { methods: "*", on: /^z\b/, noise: true },
    { methods: "set status header", on: CONTEXT, noise: true },
    { methods: "*", on: /(^Context\(\)|\.#[01])\.(req|res|executionCtx)\b/, noise: true },
    { methods: "HTTPException getCookie getSignedCookie getContext env", noise: true },
  ],
};
