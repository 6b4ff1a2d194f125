// What the clients of HTTP share.
import type { Expression, LibraryCall } from "../code.js";
import type { Row } from "../model.js";

export interface Request {
  /** Absent where it is not constant. */
  method?: string;
  /** With `:name` for each part that is not constant. */
  url?: string;
}

/** Long, and with a digit or in mixed case: more like a key than a word. */
const TOKEN = /^(?=.*\d)[\w:=+~.-]{16,}$|^(?=.*\d)(?=.*[A-Z])\w{9,}$|^(?=(.*[a-z][A-Z]){4})[\w-]{20,}$|^[A-Z]{20,}$/;

/** An address without its credentials, its query, and what looks like a token. */
export function splitUrl(url: string): { host?: string; path?: string } {
  const [, authority, rest = ""] = /^(?:[a-z]+:)?\/\/([^/?#]*)(.*)$/is.exec(url) ?? [];
  // A base address that is not constant stands before the first slash.
  const path = (authority === undefined ? url.replace(/^:[\w$]+/, "") : rest).replace(/[?#].*/s, "");
  const host = authority?.replace(/^.*@/s, "").replace(/:\d+$/, "");
  const parts = path.split("/").map((part) => (!part.startsWith(":") && TOKEN.test(part) ? "…" : part));
  return { host: host && /^[\w.-]+$/.test(host) ? host : undefined, path: parts.join("/") || undefined };
}

export function methodIn(options: Expression): string | undefined {
  const method = options.property("method");
  return options.isGiven() && method.isGiven() ? method.constant()?.toUpperCase() : "GET";
}

export function withBase(base: string | undefined, url: string | undefined): string | undefined {
  if (!base || url === undefined || /^([a-z]+:)?\/\//i.test(url)) return url;
  return `${base.replace(/\/$/, "")}/${url.replace(/^\//, "")}`;
}

/** The nearest value of an option that the client was made with. */
export function clientOption({ receiver }: LibraryCall, name: string): string | undefined {
  return receiver.calls.map((made) => made.argument(0).property(name).template()).findLast(Boolean);
}

export function requestRow(methods: string, requestOf: (call: LibraryCall) => Request): Row {
  return {
    methods,
    effect: (call) => (/^(GET|HEAD|OPTIONS)$/.test(requestOf(call).method ?? "") ? "read" : "send"),
    label: (call) => requestOf(call).method,
    subject: (call) => splitUrl(requestOf(call).url ?? "").path,
    system: (call) => splitUrl(requestOf(call).url ?? "").host,
  };
}
