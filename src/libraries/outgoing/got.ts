import type { Library } from "../model.js";
import { clientOption, methodIn, requestRow, withBase } from "./http.js";

export const got: Library = {
  name: "got and ky",
  family: "Outgoing",
  packages: ["got", "ky"],
  system: "HTTP",
  rows: [
    requestRow("() got get head delete post put patch", (call) => ({
      method: /^(\(\)|got)$/.test(call.name) ? methodIn(call.argument(1)) : call.name.toUpperCase(),
      url: withBase(clientOption(call, "prefixUrl"), call.argument(0).template()),
    })),
    { methods: "*", noise: true },
  ],
};
