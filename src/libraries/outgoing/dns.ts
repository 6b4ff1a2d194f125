import type { Library } from "../model.js";

const LOOKUPS =
  "lookup lookupService reverse resolve resolve4 resolve6 resolveAny resolveCname resolveMx resolveNs resolveSrv resolveTxt";

export const dns: Library = {
  name: "node:dns",
  family: "Outgoing",
  packages: ["node:dns"],
  system: "DNS",
  rows: [{ methods: LOOKUPS, effect: "read" }],
};
