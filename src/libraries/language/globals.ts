// The globals that need no import.
import type { Library } from "../model.js";

/** The globals that are drawn as packages. */
export const GLOBAL_PACKAGES = new Map([
  ["fetch", "fetch"],
  ["process", "node:process"],
]);

/** Each of these has every global as a property. */
export const GLOBAL_OBJECTS = new Set(["globalThis", "global", "window"]);

/** Globals of Node.js and browsers, which the types at hand may not declare. */
export const HOST_GLOBALS = new Set([
  ...GLOBAL_PACKAGES.keys(),
  ...GLOBAL_OBJECTS,
  ...`console setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate queueMicrotask structuredClone
    Buffer URL URLSearchParams TextEncoder TextDecoder AbortController AbortSignal performance crypto require document
    Request Response Headers atob btoa EventTarget Event CustomEvent`.split(/\s+/),
]);

/** Method names that are assumed to be built-in if the receiver's type is not known. */
export const BUILTIN_METHODS = new Set(
  [Array, String, Number, RegExp, Promise, Object, Function, Date].flatMap(({ prototype }) =>
    Object.getOwnPropertyNames(prototype),
  ),
);

/** The methods of lists, maps and sets. Those of maps and sets are written out, since newer versions of Node.js have more. */
export const COLLECTION_METHODS = new Set([
  ...Object.getOwnPropertyNames(Array.prototype),
  ..."get set add has delete clear size".split(" "),
]);

/** The language's own classes and namespaces. */
export const LANGUAGE_GLOBALS = new Set(
  "Object Function Array Map Set WeakMap WeakSet String Number Boolean Symbol RegExp Date Error Promise Proxy Reflect JSON Math".split(
    " ",
  ),
);

/** The types whose members are known by their path from a global, and not as methods of a value. */
export const NAMESPACE_TYPES = /^$|Constructor$|^(JSON|Console|Reflect|Window\w*)$/;

/** The types that mean one built-in class, and not anything with the same shape. */
export const CONCRETE_TYPES =
  /^(Readonly|Weak)?(Array|Map|Set|String|Number|Date|RegExp|Promise|Buffer)$|^(Array|Map|Set)Iterator$/;

export const COLLECTION_TYPES = /Map|Set|Array/;

/** Modules that are treated as built-ins. */
export const LIKE_THE_LANGUAGE = /^(node:(buffer|console|timers|url|perf_hooks)|buffer|undici-types|tslib)$/;

/** Packages that only hold another's types or generated code. */
export const BETTER_KNOWN_AS: Record<string, string> = {
  "express-serve-static-core": "express",
  ".prisma/client": "@prisma/client",
  ".prisma": "@prisma/client",
  "pg-pool": "pg",
};

export const nodeProcess: Library = {
  name: "node:process",
  family: "Language",
  packages: ["node:process"],
  rows: [
    { methods: "exit abort", on: /^$/, exits: true },
    { methods: "cwd hrtime bigint uptime memoryUsage cpuUsage", noise: true },
  ],
};

export const nodeModule: Library = {
  name: "node:module",
  family: "Language",
  packages: ["node:module"],
  rows: [
    { methods: "()", on: /\bcreateRequire\(\)$/, noise: true, loads: true },
    { methods: "createRequire resolve", noise: true },
  ],
};
