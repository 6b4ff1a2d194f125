import type { Library } from "../model.js";

export const paths: Library = {
  name: "Paths and addresses",
  family: "Noise",
  packages: [
    "node:path",
    "node:os",
    "node:querystring",
    "pathe",
    "upath",
    "slash",
    "qs",
    "query-string",
    "url-join",
    "mime",
    "mime-types",
    "picomatch",
    "micromatch",
    "minimatch",
  ],
  rows: [{ methods: "*", noise: true }],
};
