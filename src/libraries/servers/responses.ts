// The rows for the calls that answer a request.
import { CLIENT } from "../../flow/model.js";
import type { LibraryCall } from "../code.js";
import { firstConstant, type Row } from "../model.js";
import { parseUrl } from "../outgoing/urls.js";

function destination(call: LibraryCall): string | undefined {
  const texts = call.arguments.map((each) => each.template());
  const { host = "", path } = parseUrl(texts.find((text) => text?.includes("/")) ?? "");
  return host || path.startsWith("/") ? host + path : undefined;
}

/** A status other than 200: from `status(201).json()`, `sendStatus(204)`, `json(body, 201)` or `json(body, { status })`. */
function status(call: LibraryCall): string | undefined {
  const setter = [...call.receiver.calls, call].findLast(({ name }) => /^(status|code|sendStatus)$/.test(name));
  const second = call.argument(1);
  const given = setter?.argument(0) ?? (second.isObject() ? second.property("status") : second);
  const text = given.constant() ?? (setter && given.isOfPackages() ? given.name() : undefined);
  return /^(?!200$|OK$)([2-5]\d\d|[A-Z_]+)$/.exec(text ?? "")?.[0];
}

function detail(call: LibraryCall): string | undefined {
  return /redirect/i.test(call.name) ? destination(call) : status(call);
}

export function responseRow(methods: string, on: RegExp): Row {
  return { methods, on, effect: "send", isSync: true, system: () => CLIENT, callback: "later", detail };
}

/** A cookie gets its own arrow, even if the response is sent in the same chain. */
export function cookieRow(methods: string, on: RegExp): Row {
  return { ...responseRow(methods, on), subject: firstConstant, returns: (call) => call.self() };
}
