import type { Expression, LibraryCall, Search } from "../code.js";
import { callbackResult, type Library, type Row } from "../model.js";

/** What the project puts in the same `AsyncLocalStorage`. */
function stored({ receiver }: LibraryCall, search: Search): Expression[] {
  const given = search
    .calls(["node:async_hooks"], "run enterWith")
    .filter((call) => call.receiver.isOfSameObject(receiver))
    .map((call) => call.argument(0));
  return given.length > 0 ? given : [search.unknown];
}

/** Whether it is a `pipe` of RxJS. Its operators work on the results of the calls before it, so those come first. */
export function takesOperators(call: LibraryCall): boolean {
  return call.name === "pipe" && call.arguments.some((each) => each.origins().some((from) => from.package === "rxjs"));
}

/** For calls that give an observable. One that nobody subscribes to sends nothing, even if it is awaited. */
export function unsubscribedRow(methods: string, on: RegExp): Row {
  const when = (call: LibraryCall): boolean => {
    const { isDropped, links } = call.destination();
    return isDropped && links.every((name) => name === "pipe");
  };
  return { methods, on, when, label: ({ name }) => `${name}, never subscribed to` };
}

export const streams: Library = {
  name: "Streams",
  family: "Noise",
  packages: ["rxjs", "node:stream", "node:string_decoder", "node:zlib", "node:async_hooks"],
  rows: [
    { methods: "run runInAsyncScope", noise: true, callback: "now", returns: callbackResult },
    { methods: "getStore", on: /^AsyncLocalStorage\(\)$/, noise: true, looksUp: true, returns: stored },
    { methods: "*", noise: true },
  ],
};
