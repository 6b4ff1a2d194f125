import type { Library } from "../model.js";

export const dates: Library = {
  name: "Dates and numbers",
  family: "Noise",
  packages: [
    "date-fns",
    "date-fns-tz",
    "@date-fns/*",
    "dayjs",
    "luxon",
    "moment",
    "moment-timezone",
    "ms",
    "pretty-ms",
    "pretty-bytes",
    "bytes",
    "big.js",
    "bignumber.js",
    "decimal.js",
    "semver",
  ],
  rows: [{ methods: "*", noise: true }],
};
