import type { Library } from "../model.js";
import { methodIn, requestRow, urlOf } from "./http.js";

export const got: Library = {
  name: "got and ky",
  family: "Outgoing",
  packages: ["got", "ky"],
  system: "HTTP",
  data: /#\d/,
  rows: [
    { methods: "*", on: /\bheaders\b/, noise: true },
    requestRow("() got stream paginate get head delete post put patch", (call) => {
      const first = call.argument(0);
      const [url, options] = first.isObject() ? [first.property("url"), first] : [first, call.argument(1)];
      return {
        method: /^(\(\)|got|stream|paginate)$/.test(call.name) ? methodIn(options) : call.name.toUpperCase(),
        url: urlOf(call, url, options, "prefixUrl"),
      };
    }),
    { methods: "*", noise: true },
  ],
};
