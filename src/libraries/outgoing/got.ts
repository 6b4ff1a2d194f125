import type { Library } from "../model.js";
import { baseOf, methodOf, requestRow } from "./http.js";
import { resolvedAgainst, withBase } from "./urls.js";

export const got: Library = {
  name: "got and ky",
  family: "Outgoing",
  packages: ["got", "ky"],
  system: "HTTP",
  data: /#\d/,
  rows: [
    { methods: "*", on: /\bheaders\b/, noise: true },
    requestRow("() got stream paginate all each get head delete post put patch query", (call) => {
      const first = call.argument(0);
      const [url, options] = first.isObject() ? [first.property("url"), first] : [first, call.argument(1)];
      const prefix = baseOf(call, options, "prefixUrl") ?? baseOf(call, options, "prefix");
      return {
        method: /^(\(\)|got|stream|paginate|all|each)$/.test(call.name)
          ? methodOf(call, options)
          : call.name.toUpperCase(),
        url: resolvedAgainst(baseOf(call, options, "baseUrl"), withBase(prefix, url.template())),
      };
    }),
    { methods: "*", noise: true },
  ],
};
