// What the models of HTTP clients share.
import type { Expression, LibraryCall, Search } from "../code.js";
import type { Action, Row } from "../model.js";
import type { Script } from "../runs.js";
import { parseUrl, withBase } from "./urls.js";

export interface Request {
  /** Absent where it is not constant. */
  method?: string;
  /** With `:name` for each part that is not constant. */
  url?: string;
}

export function methodIn(options: Expression): string | undefined {
  const method = options.property("method");
  return options.isGiven() && method.isGiven() ? method.constant()?.toUpperCase() : "GET";
}

export function actionOfMethod(method: string | undefined): Action {
  return method === undefined ? "unknown" : /^(GET|HEAD|OPTIONS|QUERY)$/.test(method) ? "read" : "send";
}

function baseIn(option: Expression): string {
  return option.template() ?? ":base";
}

/** An option of the request, or else of its client. */
function optionOf(call: LibraryCall, options: Expression | undefined, name: string): Expression | undefined {
  const clients = call.receiver.calls.filter((made) => /^(create|extend)$/.test(made.name));
  // Ignore a request's options if they cannot be traced, since they seldom override the client's.
  const given = [...clients.map((made) => made.argument(0)), ...(options?.isObject() ? [options] : [])];
  return given.map((each) => each.property(name)).findLast((each) => each.isGiven());
}

/** The method in a request's options, or else the one that its client was made with. */
export function methodOf(call: LibraryCall, options: Expression): string | undefined {
  const preset =
    options.isGiven() && options.property("method").isGiven() ? undefined : optionOf(call, undefined, "method");
  return preset?.isKnown() ? preset.constant()?.toUpperCase() : methodIn(options);
}

export function baseOf(call: LibraryCall, options: Expression | undefined, name: string): string | undefined {
  const base = optionOf(call, options, name);
  return base && baseIn(base);
}

/** The address, joined to the base in the request's options or else in its client's. */
export function urlOf(
  call: LibraryCall,
  url: Expression,
  options: Expression | undefined,
  baseName: string,
): string | undefined {
  return withBase(baseOf(call, options, baseName), url.template());
}

/** The base that is set elsewhere, as it is for a client that NestJS injects or that is known only by its type. */
function defaultBase({ receiver }: LibraryCall, search: Search): string | undefined {
  const assigned = search.assignments([receiver.package], "baseURL")[0]?.value;
  return assigned ? baseIn(assigned) : receiver.annotated && ":base";
}

/** Whether the project is known to listen only on other ports. Another local service may have a similar route. */
function isForAnotherPort(port: string, search: Search): boolean {
  const ports = search.arguments("listen").map(([given]) => given?.constant() ?? given?.property("port").constant());
  return ports.length > 0 && ports.every((each) => each !== undefined && each !== "0" && each !== port);
}

function ownRoute(call: LibraryCall, { method, url }: Request, search: Search): Script {
  if (method === undefined || url === undefined) return [];
  const { server, port, path } = parseUrl(url.startsWith("/") ? withBase(defaultBase(call, search), url)! : url);
  if (server === "other" || !path.startsWith("/")) return [];
  if (port !== undefined && isForAnotherPort(port, search)) return [];
  return [{ kind: "route", method, path, hasUnknownBase: server === "unknown" }];
}

export function requestRow(methods: string, requestOf: (call: LibraryCall) => Request): Row {
  const address = (call: LibraryCall): ReturnType<typeof parseUrl> => parseUrl(requestOf(call).url ?? "");
  return {
    methods,
    effect: (call) => actionOfMethod(requestOf(call).method),
    method: (call) => requestOf(call).method,
    label(call) {
      const { method, url } = requestOf(call);
      const isBare = call.name === "()" && call.receiver.package.includes("fetch") && !url?.includes("/");
      return isBare && method ? `fetch ${method}` : method;
    },
    subject: (call) => address(call).path || undefined,
    system: (call) => address(call).host,
    runs: (call, search) => ownRoute(call, requestOf(call), search),
  };
}
