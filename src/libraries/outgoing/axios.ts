import { firstArgument, type Library } from "../model.js";
import { unsubscribedRow } from "../noise/streams.js";
import { methodOf, requestRow, urlOf } from "./http.js";

const OF_NEST = /^HttpService\(\)$/;
const REQUESTS = [
  requestRow("get head options delete post put patch query postForm putForm patchForm", (call) => ({
    method: call.name.replace("Form", "").toUpperCase(),
    url: urlOf(call, call.argument(0), call.argument(/^(p|query)/.test(call.name) ? 2 : 1), "baseURL"),
  })),
  requestRow("() request", (call) => {
    const [first, second] = [call.argument(0), call.argument(1)];
    const [url, options] =
      first.template() !== undefined || second.isGiven() ? [first, second] : [first.property("url"), first];
    return { method: methodOf(call, options), url: urlOf(call, url, options, "baseURL") };
  }),
];

export const axios: Library = {
  name: "axios",
  family: "Outgoing",
  packages: ["axios", "@nestjs/axios"],
  system: "HTTP",
  data: /#\d/,
  rows: [
    // These are the headers and the like, whose `get` and `delete` send nothing.
    { methods: "*", on: /\b(headers|defaults|interceptors|AxiosHeaders)\b/, noise: true },
    // NestJS gives an observable, which sends when it is subscribed to.
    ...REQUESTS.map(({ methods }) => unsubscribedRow(methods, OF_NEST)),
    ...REQUESTS.map((row) => ({ ...row, on: OF_NEST, isLazy: true as const })),
    ...REQUESTS,
    { methods: "*", noise: true },
  ],
};

/** Each adds interceptors to a client, and gives that same client back. */
export const axiosPlugins: Library = {
  name: "Plugins of axios",
  family: "Noise",
  packages: ["axios-rate-limit", "axios-cache-interceptor", "axios-cookiejar-support"],
  rows: [{ methods: "() setupCache wrapper", on: /^$/, noise: true, returns: firstArgument }],
};
