import type { Library } from "../model.js";
import { methodIn, requestRow, urlOf } from "./http.js";

export const fetch: Library = {
  name: "fetch",
  family: "Outgoing",
  packages: ["fetch", "node-fetch", "cross-fetch", "isomorphic-fetch", "undici", "ofetch"],
  system: "HTTP",
  rows: [
    requestRow("() fetch request ofetch $fetch", (call) => {
      const [url, options] = [call.argument(0), call.argument(1)];
      // What is no text may be a `Request`, which has a method of its own.
      const mayBeRequest = url.template() === undefined && !url.isText() && !options.property("method").isGiven();
      return { method: mayBeRequest ? undefined : methodIn(options), url: urlOf(call, url, options, "baseURL") };
    }),
    { methods: "*", noise: true },
  ],
};
