import type { Library } from "../model.js";

export const formats: Library = {
  name: "Data formats",
  family: "Noise",
  packages: [
    "yaml",
    "js-yaml",
    "json5",
    "jsonc-parser",
    "superjson",
    "ini",
    "smol-toml",
    "@iarna/toml",
    "ipaddr.js",
    "sqlstring",
    "pg-format",
  ],
  rows: [{ methods: "*", noise: true }],
};
