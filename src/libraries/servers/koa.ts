import type { Expression, LibraryCall, PackageValue, Search } from "../code.js";
import type { Library } from "../model.js";
import { HTTP_METHODS, joinPaths, pathsIn } from "./paths.js";
import { cookieRow, responseRow } from "./responses.js";
import { callsOn, routeEntry, splitPath, type Dialect, type Mounted } from "./routers.js";

const ROUTERS = ["@koa/router", "koa-router"];
const PACKAGES = ["koa", ...ROUTERS];
const MADE = /^(Router)?\(\)(\.\w+\(\))*$/;
const CONTEXT = /(Context\(\)|\.#0)(\.(request|response))?$/;

function isRouter({ package: name, path }: PackageValue): boolean {
  return ROUTERS.includes(name) && MADE.test(path);
}

function isApp({ package: name, path }: PackageValue): boolean {
  return name === "koa" && MADE.test(path);
}

function prefixOf(router: PackageValue, search: Search): string {
  const set = callsOn(router, search, ROUTERS, "prefix").at(-1)?.argument(0);
  const prefix = set ?? router.calls[0]?.argument(0).property("prefix");
  return prefix?.isGiven() ? pathsIn(prefix)[0]! : "";
}

function mounted(handler: Expression, parent: PackageValue): Mounted[] {
  return handler.origins().flatMap((origin): Mounted[] => {
    const made = origin.calls.at(-1);
    if (origin.package === "koa-mount" && made) {
      const prefix = made.arguments.length > 1 ? pathsIn(made.argument(0))[0] : "";
      const inner = made.arguments.at(-1);
      return (inner ? mounted(inner, parent) : []).map((each) => ({ ...each, prefix }));
    }
    if (isApp(origin)) return [{ router: origin }];
    // A router that is given to another is copied into it, middleware and all.
    const isRoutes = isRouter(origin) && (made?.name === "routes" || made?.name === "middleware");
    return isRoutes ? [{ router: origin, keepsToItself: !isRouter(parent) }] : [];
  });
}

const dialect: Dialect = {
  packages: PACKAGES,
  signature: { package: "koa", parameters: ["Context", "Next"], next: 1 },
  parameterSignature: { package: "koa", parameters: [undefined, "Context", "Next"], next: 2 },
  seesErrors: true,
  adders: "use all",
  read(call, given, search) {
    if (isApp(call.receiver)) return { paths: ["/"], handlers: given, isPrefix: true };
    if (!isRouter(call.receiver)) return undefined;
    // A route may have a name before its path.
    const isNamed = call.name !== "use" && given[1]?.template() !== undefined && call.name !== "register";
    const { paths = ["/"], handlers } = splitPath(given.slice(Number(isNamed)));
    const prefix = prefixOf(call.receiver, search);
    return {
      paths: paths.map((path) => joinPaths(prefix, path)),
      handlers: call.name === "register" ? given.slice(2, 3) : handlers,
      isPrefix: call.name === "use",
    };
  },
  methodsOf: (call: LibraryCall) =>
    call.name === "register" ? pathsIn(call.argument(1)) : [call.name === "del" ? "delete" : call.name],
  mounted,
  isApp,
  combined: (made) => (made.receiver.package === "koa-compose" ? made.arguments : undefined),
};

export const koa: Library = {
  name: "Koa",
  family: "Servers",
  packages: [...PACKAGES, "koa-mount", "koa-compose"],
  plumbing: /\.allowedMethods\(\)$/,
  rows: [
    { methods: `${HTTP_METHODS} del all`, on: MADE, entry: routeEntry(dialect) },
    { methods: "register", on: MADE, entry: routeEntry(dialect, (call) => [call.argument(2)]) },
    { methods: "()", on: /^Next\(\)$|\.#1$/, noise: true, isNext: true },
    responseRow("redirect back attachment", CONTEXT),
    cookieRow("set", /\.cookies$/),
    { methods: "throw", on: CONTEXT, noise: true, throws: true },
    { methods: "get set append remove vary is accepts acceptsLanguages assert", on: CONTEXT, noise: true },
    { methods: "get", on: /\.cookies$/, noise: true },
  ],
};
