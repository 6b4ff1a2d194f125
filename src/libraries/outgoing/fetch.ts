import type { Library } from "../model.js";
import { methodIn, methodOf, requestRow, urlOf } from "./http.js";
import { withBase } from "./urls.js";

/** The options that give another package's client the function that makes its requests. */
export const TRANSPORT = /^(fetch|customFetch|fetch(Fn|Function|Api|Impl|Implementation))$/;

export const fetch: Library = {
  name: "fetch",
  family: "Outgoing",
  packages: ["fetch", "node-fetch", "cross-fetch", "isomorphic-fetch", "undici", "ofetch"],
  system: "HTTP",
  rows: [
    // A client of undici is made for one origin, and each request gives its path.
    {
      ...requestRow("request stream pipeline dispatch", (call) => {
        const options = call.argument(0);
        const origin = call.receiver.calls[0]?.argument(0).template() ?? options.property("origin").template();
        return { method: methodIn(options), url: withBase(origin ?? ":origin", options.property("path").template()) };
      }),
      on: /^(Client|\w*Pool|\w*Agent|Dispatcher)\(\)$/,
    },
    requestRow("() fetch request stream pipeline ofetch $fetch raw native", (call) => {
      const [url, options] = [call.argument(0), call.argument(1)];
      // An argument that is not a string may be a `Request`, which has its own method.
      const mayBeRequest = url.template() === undefined && !url.isText() && !options.property("method").isGiven();
      return { method: mayBeRequest ? undefined : methodOf(call, options), url: urlOf(call, url, options, "baseURL") };
    }),
    { methods: "close destroy", noise: true },
    { methods: "*", noise: true },
  ],
};
