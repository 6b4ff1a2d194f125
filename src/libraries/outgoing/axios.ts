import type { Library } from "../model.js";
import { clientOption, methodIn, requestRow, withBase } from "./http.js";

export const axios: Library = {
  name: "axios",
  family: "Outgoing",
  packages: ["axios", "@nestjs/axios"],
  system: "HTTP",
  rows: [
    requestRow("get head options delete post put patch postForm putForm patchForm", (call) => ({
      method: call.name.replace("Form", "").toUpperCase(),
      url: withBase(clientOption(call, "baseURL"), call.argument(0).template()),
    })),
    requestRow("() request", (call) => {
      const url = call.argument(0).template();
      const options = call.argument(url === undefined ? 0 : 1);
      return {
        method: methodIn(options),
        url: withBase(clientOption(call, "baseURL"), url ?? options.property("url").template()),
      };
    }),
    { methods: "*", noise: true },
  ],
};
