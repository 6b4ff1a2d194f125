import type { Builtin } from "./builtin.js";

export const OBJECTS: Builtin[] = [
  { names: "Object.freeze Object.seal", callback: "never", result: "first", onlyReads: true },
  { names: "Object.assign", callback: "never", result: "first", changes: "assigns" },
  { names: "Object.defineProperty Reflect.defineProperty", callback: "never", result: "first", changes: "defines" },
  { names: "Object.defineProperties", callback: "never", result: "first", changes: "definesEach" },
  { names: "Object.setPrototypeOf", callback: "never", result: "first", changes: "setsPrototype" },
  { names: "Object.getPrototypeOf", callback: "never", result: "prototypeOfFirst", onlyReads: true },
  { names: "Object.create", callback: "never", result: "heirOfFirst" },
  { names: "Object.values", callback: "never", result: "valuesOfFirst", onlyReads: true },
  { names: "Object.keys", callback: "never", listsKeys: true, onlyReads: true },
  { names: "Object.entries", callback: "never", result: "entriesOfFirst", onlyReads: true },
  { names: "Object.getOwnPropertyDescriptor", callback: "never", result: "descriptorOfFirst", onlyReads: true },
  { names: "Object.* Boolean console.* structuredClone", callback: "never", onlyReads: true },
  { names: "Reflect.get", callback: "never", result: "propertyOfFirst", onlyReads: true },
  { names: "Reflect.set", callback: "never", changes: "sets" },
  { names: "Reflect.deleteProperty", callback: "never", changes: "other" },
  {
    names:
      "Reflect.has Reflect.getMetadata Reflect.getOwnMetadata Reflect.hasMetadata Reflect.hasOwnMetadata Reflect.defineMetadata",
    callback: "never",
  },
  { names: "Proxy", callback: "never", result: "proxyOfFirst" },
  { names: "Symbol", result: "identity" },
  { names: "Symbol.for", result: "namedSymbol" },

  { names: "String", callback: "never", result: "textOfFirst", onlyReads: true },
  { names: "URL", result: "address" },
  { names: ".toString", result: "text" },
  { names: ".startsWith", computes: (text, start) => text.startsWith(start), decides: "start" },
  { names: ".endsWith", computes: (text, end) => text.endsWith(end), decides: "end" },
  { names: ".toLowerCase", computes: (text) => text.toLowerCase(), decides: "lowerCase" },
  { names: ".toUpperCase", computes: (text) => text.toUpperCase() },
  { names: ".test", decides: "pattern" },
  { names: ".match", decides: "match" },
  { names: ".split", decides: "split" },

  { names: ".bind", callback: "never", result: "bound" },
  { names: ".call", invokes: "arguments" },
  { names: ".apply", invokes: "list" },

  // Packages such as node:util, lodash and loggers use these names too, and treat their arguments in the same way.
  { names: ".inherits", callback: "never", changes: "inherits" },
  { names: ".assign .assignIn .merge .mergeWith .defaults .defaultsDeep .extend .unset", changes: "other" },
  { names: ".log .trace .debug .info .warn .error", onlyReads: true },
  // The matchers of paths leave their list of patterns as it is.
  { names: ".isMatch .picomatch .pathToRegexp", onlyReads: true },
];

/** The properties of a descriptor, and the traps of a proxy, that hold code. */
export const HOOKS = { value: "value", get: "get", apply: "apply" };

/** The property of a `URL` that is its whole text. */
export const WHOLE_ADDRESS = "href";
