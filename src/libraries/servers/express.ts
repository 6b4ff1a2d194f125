import type { Expression, LibraryCall, PackageValue, Search } from "../code.js";
import type { Request, Signature } from "../entries.js";
import { objectFact, type ObjectFact } from "../facts.js";
import { firstArgument, type Library } from "../model.js";
import { pathText, urlText } from "./path-texts.js";
import { fixedMethod, HTTP_METHODS, pathsIn } from "./paths.js";
import { cookieRow, responseRow } from "./responses.js";
import { patternsIn, routeEntry, splitPath, type Dialect } from "./routers.js";

/** Inversify's server hands its application to two callbacks, and gives it back from `build`. OvernightJS's has it as `app`. */
const HOSTED = String.raw`InversifyExpressServer\(\)(\.\w+\(\))*\.(set(Error)?Config\(\)\.#0|build\(\))|Server\(\)\.app`;
const ROUTER = new RegExp(String.raw`^((Router|Express|Application|IRouter)?\(\)|${HOSTED})(\.\w+\(\))*$`);
const APP = new RegExp(String.raw`^((Express|Application)?\(\)|${HOSTED})`);
const RESPONSE = /(^Response\(\)|^Request\(\)\.res|ErrorRequestHandler\(\)\.#2|(?<!Error\w+\(\))\.#1)(\.\w+\(\))*$/;
const REQUEST = /(^Request\(\)|\.#0)(\.(headers|app|query|params|cookies))?$/;
const PLUMBING = /^(json|urlencoded|raw|text|static)\(\)$/;
const NEXT = /^NextFunction\(\)$|\.#[23]$/;
/** The request's own members. Any other, such as `user`, was put there by middleware. */
const OWN_MEMBERS = /^(app|res|body|cookies|headers?|params|query|get|is|accepts\w*|range|on|pipe|log)$/;
/** Every response inherits from `express.response` and from its application's. */
const RESPONSE_PROTOTYPE = /^((Express|Application)?\(\)\.)?response$/;
const SENDS = "json jsonp send sendStatus sendFile download redirect render end write";
const COOKIES = "cookie clearCookie";
const PREPARES = [
  "status set header get append type contentType format vary links location attachment",
  "setHeader setHeaders getHeader getHeaders getHeaderNames hasHeader removeHeader appendHeader addTrailers",
  "writeHead writeContinue writeEarlyHints flushHeaders flush setTimeout cork uncork destroy",
  "on once off emit addListener prependListener removeListener removeAllListeners",
].join(" ");
const OWN_METHODS = new Set(`${SENDS} ${COOKIES} ${PREPARES}`.split(" "));

export const EXPRESS: Signature = {
  package: "express",
  parameters: ["Request", "Response", "NextFunction"],
  next: 2,
  nextTakesError: true,
  skips: ["route", "router"],
};

/** `path` and `url` are relative to where the middleware is mounted. */
export function expressRequest({ method, path }: Request, seen: string | undefined): ObjectFact {
  const relative = seen === undefined ? {} : { path: pathText(seen), url: urlText(seen) };
  return objectFact({ method: fixedMethod(method), originalUrl: urlText(path), ...relative });
}

function routeBefore({ receiver }: LibraryCall): LibraryCall | undefined {
  return receiver.calls.findLast(({ name }) => name === "route");
}

function isRouter({ package: name, path }: PackageValue): boolean {
  return dialect.packages.includes(name) && ROUTER.test(path);
}

/** The functions that the application adds to its responses, such as `res.success`. */
function addedToResponse(owner: PackageValue, name: string, search: Search): Expression[] {
  if (!RESPONSE.test(owner.path) || OWN_METHODS.has(name)) return [];
  return search
    .assignments(["express"], name)
    .filter(({ receiver: { path } }) => RESPONSE_PROTOTYPE.test(path) || RESPONSE.test(path))
    .flatMap(({ value }) => (value.isFunction() ? [value] : []));
}

export const dialect: Dialect = {
  packages: ["express", "express-promise-router", "inversify-express-utils", "@overnightjs/core"],
  signature: EXPRESS,
  parameterSignature: EXPRESS,
  adders: "use",
  read(call) {
    const given = call.arguments;
    if (!isRouter(call.receiver)) return undefined;
    const route = routeBefore(call);
    const first = (route ?? call).argument(0);
    const patterns = first.isFunction() ? undefined : patternsIn(first);
    if (call.name === "use") return { paths: ["/"], ...splitPath(given), patterns, isPrefix: true };
    return { paths: pathsIn(first), patterns, handlers: route ? given : given.slice(1) };
  },
  methodsOf: (call) => [call.name],
  mounted: (handler) => handler.origins().flatMap((router) => (isRouter(router) ? [{ router }] : [])),
  isApp: (router) => router.package !== "express-promise-router" && APP.test(router.path),
  picksRoutes: ({ calls }) => calls[0]?.argument(0).property("caseSensitive").isGiven() === true,
  stripsPrefix: () => true,
  requestFact: expressRequest,
  errorHook: (handler: Expression) =>
    handler.isFunction() && handler.parameters().length === 4
      ? { handler, signature: { package: "express", parameters: [undefined, ...EXPRESS.parameters], next: 3 } }
      : undefined,
};

export const express: Library = {
  name: "Express",
  family: "Servers",
  packages: [...dialect.packages, "express-async-handler"],
  namesChain: "route",
  plumbing: PLUMBING,
  members: (owner, name, search) =>
    name === "locals" || (owner.path === "Request()" && !OWN_MEMBERS.test(name))
      ? [search.unknown]
      : addedToResponse(owner, name, search),
  rows: [
    {
      methods: "()",
      when: ({ receiver }) => receiver.package === "express-async-handler",
      noise: true,
      callback: "never",
      returns: firstArgument,
    },
    {
      methods: `${HTTP_METHODS} all`,
      on: ROUTER,
      // With one argument, `get` reads a setting.
      when: (call) => call.arguments.length > 1 || routeBefore(call) !== undefined,
      entry: routeEntry(dialect),
    },
    { methods: "()", on: PLUMBING, noise: true, callback: "now" },
    { methods: "json urlencoded raw text static", on: /^$/, noise: true },
    { methods: "()", on: NEXT, noise: true, isNext: true },
    responseRow(SENDS, RESPONSE),
    cookieRow(COOKIES, RESPONSE),
    { methods: PREPARES, on: RESPONSE, noise: true },
    { methods: "get header is accepts acceptsLanguages acceptsEncodings range", on: REQUEST, noise: true },
  ],
};
