import { firstArgument, type Library } from "../model.js";

export const utilities: Library = {
  name: "Utility belts",
  family: "Noise",
  packages: [
    "lodash",
    "lodash-es",
    "lodash.*",
    "es-toolkit",
    "ramda",
    "remeda",
    "radash",
    "underscore",
    "node:util",
    "clsx",
    "classnames",
    "tailwind-merge",
    "http-status-codes",
    "class-transformer",
    "fast-deep-equal",
    "deepmerge",
    "ts-pattern",
  ],
  rows: [
    { methods: "promisify callbackify deprecate memoize once", noise: true, callback: "never", returns: firstArgument },
    { methods: "with when otherwise", noise: true },
    { methods: "debounce throttle defer delay", noise: true },
    { methods: "*", noise: true, callback: "each" },
  ],
};

export const assertions: Library = {
  name: "Assertions",
  family: "Noise",
  packages: ["node:assert", "invariant", "tiny-invariant"],
  rows: [{ methods: "*", noise: true, asserts: true, callback: "each" }],
};
