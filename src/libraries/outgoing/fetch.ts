import type { Library } from "../model.js";
import { methodIn, requestRow } from "./http.js";

export const fetch: Library = {
  name: "fetch",
  family: "Outgoing",
  packages: ["fetch", "node-fetch", "cross-fetch", "undici", "ofetch"],
  system: "HTTP",
  rows: [
    requestRow("() fetch request ofetch", (call) => ({
      method: methodIn(call.argument(1)),
      url: call.argument(0).template(),
    })),
    { methods: "*", noise: true },
  ],
};
