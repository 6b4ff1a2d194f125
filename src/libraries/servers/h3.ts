// h3's handlers and helpers. A middleware ends the request by returning a value. Otherwise the request continues.
import type { Expression } from "../code.js";
import type { Hook, Layer, Request, Signature } from "../entries.js";
import { objectFact, type Fact } from "../facts.js";
import { firstArgument, type Library, type Row } from "../model.js";
import { hooksIn, keptOnRequest, madeBy, REQUEST_ROW, requestFact, urlFact } from "./file-routes.js";
import { urlText } from "./path-texts.js";
import { fixedMethod } from "./paths.js";
import { responseRow } from "./responses.js";

export const H3_PACKAGES = ["h3", "nitro", "nitropack", "nuxt-auth-utils"];
export const EVENT: Signature = { package: "h3", parameters: ["H3Event", "Next"], next: 1 };

const DEFINERS = `defineEventHandler eventHandler defineHandler defineCachedEventHandler cachedEventHandler
  defineCachedHandler defineMiddleware defineRequestMiddleware defineResponseMiddleware defineValidatedHandler`;

/** The rows of the functions that Nitro gives with no import. */
export const H3_HELPERS: Row[] = [
  {
    methods: DEFINERS,
    when: (call) => !call.argument(0).isObject(),
    noise: true,
    callback: "never",
    returns: firstArgument,
  },
  { methods: DEFINERS, noise: true, callback: "never" },
  responseRow(
    "send sendRedirect sendNoContent sendStream sendError sendWebResponse sendIterable redirect noContent",
    /^$/,
  ),
  { ...responseRow("setCookie deleteCookie", /^$/), subject: (call) => call.argument(1).constant() },
  { methods: "proxyRequest sendProxy", effect: "unknown", system: () => "http" },
  { methods: "readValidatedBody getValidatedQuery getValidatedRouterParams", noise: true, callback: "now" },
  {
    methods: `createError HTTPError isError readBody readRawBody readFormData readMultipartFormData getQuery getRouterParam
      getRouterParams getHeader getHeaders getRequestHeader getRequestHeaders getCookie parseCookies getMethod isMethod
      assertMethod getRequestURL getRequestPath getRequestHost getRequestIP getRequestProtocol getRequestWebStream toWebRequest
      setHeader setHeaders appendHeader appendHeaders setResponseHeader setResponseHeaders appendResponseHeader
      appendResponseHeaders removeResponseHeader getResponseHeader setResponseStatus getResponseStatus handleCors
      handleCacheHeaders useSession getSession updateSession clearSession useRuntimeConfig useAppConfig useEvent defineRouteMeta`,
    on: /^$/,
    noise: true,
  },
];

function eventFact(request: Request): Fact {
  const [method, path] = [fixedMethod(request.method), urlText(request.path)];
  return objectFact({
    method,
    path,
    url: urlFact(request),
    req: objectFact({ method: requestFact(request).members.method }),
    node: objectFact({ req: objectFact({ method, url: path, originalUrl: path }) }),
    "getRequestURL()": urlFact(request),
    "getRequestPath()": path,
    "getMethod()": method,
  });
}

/** A middleware of h3 2 may take `next`, and need not call it. */
export function middlewareLayer(hook: Hook, request: Request, refuses: "returning" | "sending" = "returning"): Layer {
  const given = { ...hook, signature: EVENT, facts: [eventFact(request)] };
  return hook.handler.parameters().length > 1
    ? { ...given, kind: "middleware", seesErrors: true, isNextOptional: true }
    : { ...given, kind: "before", refuses };
}

/** A handler may be defined with an object, which holds its function and hooks of its own. */
export function handlerParts(value: Expression): { handler?: Expression; layers(request: Request): Layer[] } {
  const options = madeBy(value, H3_PACKAGES, /Handler$/)?.argument(0);
  if (!options?.isObject()) return { layers: () => [] };
  const hooks = (key: string): Hook[] => hooksIn(options.property(key)).map((hook) => ({ ...hook, unnamed: key }));
  return {
    handler: ["handler", "onSuccess"].map((key) => options.property(key)).find((each) => each.isGiven()),
    layers: (request) => [
      ...hooks("middleware").map((hook) => middlewareLayer(hook, request)),
      ...hooks("onRequest").map((hook) => middlewareLayer(hook, request, "sending")),
      ...hooks("onBeforeResponse")
        .map((hook): Layer => ({ ...hook, kind: "after", signature: EVENT }))
        .toReversed(),
    ],
  };
}

export const h3: Library = {
  name: "h3",
  family: "Servers",
  packages: H3_PACKAGES,
  members: keptOnRequest(H3_PACKAGES, /\.context$/),
  rows: [
    ...H3_HELPERS,
    { methods: "()", on: /^Next\(\)$/, noise: true, isNext: true },
    responseRow("end", /\.res$/),
    responseRow("respondWith", /Event\(\)$/),
    { methods: "*", on: /Event\(\)\.(node|req|res|path)\b/, noise: true },
    REQUEST_ROW,
  ],
};
