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
    "fp-ts",
    "neverthrow",
    "deep-equal",
    "dequal",
    "defu",
    "immer",
    "camelcase",
    "change-case",
    "pluralize",
    "common-tags",
    "dedent",
    "serialize-error",
  ],
  rows: [
    { methods: "promisify callbackify deprecate memoize once", noise: true, callback: "never", returns: firstArgument },
    { methods: "with when otherwise", noise: true },
    { methods: "debounce throttle defer delay", noise: true },
    { methods: "*", noise: true, callback: "each" },
  ],
};

export const memoizers: Library = {
  name: "Memoizers",
  family: "Noise",
  packages: ["memoizee", "fast-memoize", "micro-memoize", "memoize", "memoize-one", "mem", "p-memoize"],
  rows: [{ methods: "()", on: /^$/, noise: true, callback: "never", returns: firstArgument }],
};

export const assertions: Library = {
  name: "Assertions",
  family: "Noise",
  packages: ["node:assert", "invariant", "tiny-invariant"],
  rows: [{ methods: "*", noise: true, asserts: true, callback: "each" }],
};
