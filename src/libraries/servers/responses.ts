// The rows for the calls that answer a request.
import { CLIENT } from "../../flow/model.js";
import { firstConstant, type Row } from "../model.js";

export function responseRow(methods: string, on: RegExp): Row {
  return { methods, on, effect: "send", isSync: true, system: () => CLIENT, callback: "later" };
}

/** A cookie is an arrow of its own, also where the response is sent in the same chain. */
export function cookieRow(methods: string, on: RegExp): Row {
  return { ...responseRow(methods, on), subject: firstConstant, returns: (call) => call.self() };
}
