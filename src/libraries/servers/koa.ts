import type { Expression, LibraryCall, PackageValue, Search } from "../code.js";
import { objectFact } from "../facts.js";
import type { Library } from "../model.js";
import { expressRequest } from "./express.js";
import { firstPathIn, HTTP_METHODS, joinPaths, pathsIn } from "./paths.js";
import { cookieRow, responseRow } from "./responses.js";
import { callsOn, routeEntry, splitPath, type Dialect, type Mounted } from "./routers.js";
import { isOlderThan } from "./versions.js";

const ROUTERS = ["@koa/router", "koa-router"];
const PACKAGES = ["koa", ...ROUTERS];
const MADE = /^(Router)?\(\)(\.\w+\(\))*$/;
const CONTEXT = /(Context\(\)|\.#0)(\.(request|response))?$/;
/** The context's own members. Any other, and everything in its `state`, was put there by the project. */
const OWN_MEMBERS =
  /^(state|req(uest)?|res(ponse)?|cookies|headers?|params|query|redirect|back|attachment|throw|assert|get|set|append|remove|vary|is|accepts\w*)$/;

function isRouter({ package: name, path }: PackageValue): boolean {
  return ROUTERS.includes(name) && MADE.test(path);
}

function isApp({ package: name, path }: PackageValue): boolean {
  return name === "koa" && MADE.test(path);
}

function prefixOf(router: PackageValue, search: Search): string {
  const set = callsOn(router, search, ROUTERS, "prefix").at(-1)?.argument(0);
  const prefix = set ?? (router.heir?.baseArguments()[0] ?? router.calls[0]?.argument(0))?.property("prefix");
  return firstPathIn(prefix);
}

function mounted(handler: Expression, parent: PackageValue): Mounted[] {
  return handler.origins().flatMap((origin): Mounted[] => {
    const made = origin.calls.at(-1);
    if (isApp(origin)) return [{ router: origin }];
    // A router that is added to another is copied into it, with its middleware.
    const isRoutes = isRouter(origin) && (made?.name === "routes" || made?.name === "middleware");
    return isRoutes ? [{ router: origin, keepsToItself: !isRouter(parent) }] : [];
  });
}

export const dialect: Dialect = {
  packages: PACKAGES,
  signature: { package: "koa", parameters: ["Context", "Next"], next: 1 },
  parameterSignature: { package: "koa", parameters: [undefined, "Context", "Next"], next: 2 },
  seesErrors: true,
  adders: "use",
  routeAdders: "register del",
  read(call, search) {
    const given = call.arguments;
    if (isApp(call.receiver)) {
      const mount = given[0]?.origins().find((origin) => origin.package === "koa-mount")?.calls[0];
      return { paths: ["/"], ...splitPath(mount?.arguments ?? given), isPrefix: true };
    }
    if (!isRouter(call.receiver)) return undefined;
    // A route may have a name before its path.
    const isNamed = call.name !== "use" && given[1]?.template() !== undefined && call.name !== "register";
    const { paths = ["/"], handlers } = splitPath(given.slice(Number(isNamed)));
    const prefix = prefixOf(call.receiver, search);
    // Since version 15, middleware that is given the path `/` runs for that path alone.
    const isRootOnly =
      given[0]?.constant() === "/" &&
      call.receiver.package === "@koa/router" &&
      handlers.every((each) => each.isFunction()) &&
      !isOlderThan(15, call, search);
    return {
      paths: paths.map((path) => joinPaths(prefix, path)),
      handlers: call.name === "register" ? given.slice(2, 3) : handlers,
      isPrefix: call.name === "use" && !isRootOnly,
    };
  },
  methodsOf: (call: LibraryCall) =>
    call.name === "register" ? pathsIn(call.argument(1)) : [call.name === "del" ? "delete" : call.name],
  mounted,
  isRouter: (handler) => handler.name() === "routes",
  isApp,
  picksRoutes: ({ calls }) => ["exclusive", "host"].some((option) => calls[0]?.argument(0).property(option).isGiven()),
  // Only `koa-mount` gives an application's middleware a prefix.
  stripsPrefix: isApp,
  requestFact(route, seen) {
    const request = expressRequest(route, seen);
    return objectFact({ ...request.members, request, req: objectFact({ method: request.members.method }) });
  },
  combined: (made) => (made.receiver.package === "koa-compose" ? made.arguments : undefined),
};

export const koa: Library = {
  name: "Koa",
  family: "Servers",
  packages: [...PACKAGES, "koa-mount", "koa-compose"],
  plumbing: /\.allowedMethods\(\)$/,
  members(owner, name, search) {
    const isContext = owner.path === "Context()";
    if (isContext ? OWN_MEMBERS.test(name) : owner.path !== "Context().state") return [];
    // Each request's context inherits from `app.context`.
    const holder = isContext ? ".context" : ".state";
    const set = search.assignments(PACKAGES, name).filter(({ receiver }) => receiver.path.endsWith(holder));
    return set.length > 0 ? set.map(({ value }) => value) : [search.unknown];
  },
  rows: [
    { methods: `${HTTP_METHODS} del all`, on: MADE, entry: routeEntry(dialect) },
    { methods: "register", on: MADE, entry: routeEntry(dialect, (call) => [call.argument(2)]) },
    { methods: "()", on: /^Next\(\)$|\.#1$/, noise: true, isNext: true },
    responseRow("redirect back attachment", CONTEXT),
    { ...cookieRow("set", /\.cookies$/), label: () => "cookies.set" },
    { methods: "throw", on: CONTEXT, noise: true, throws: true },
    { methods: "get set append remove vary is accepts acceptsLanguages assert", on: CONTEXT, noise: true },
    { methods: "get", on: /\.cookies$/, noise: true },
  ],
};
