// The rows for the calls that answer a request.
import { CLIENT } from "../../flow/model.js";
import type { LibraryCall } from "../code.js";
import { firstConstant, type Row } from "../model.js";
import { parseUrl } from "../outgoing/urls.js";

function destination(call: LibraryCall): string | undefined {
  const texts = /redirect/i.test(call.name) ? call.arguments.map((each) => each.template()) : [];
  const { host = "", path } = parseUrl(texts.find((text) => text?.includes("/")) ?? "");
  return host || path.startsWith("/") ? host + path : undefined;
}

export function responseRow(methods: string, on: RegExp): Row {
  return { methods, on, effect: "send", isSync: true, system: () => CLIENT, callback: "later", destination };
}

/** A cookie gets its own arrow, even if the response is sent in the same chain. */
export function cookieRow(methods: string, on: RegExp): Row {
  return { ...responseRow(methods, on), subject: firstConstant, returns: (call) => call.self() };
}
