import type { Builtin, Callback } from "./builtin.js";

const EACH: Callback = { when: "each", gives: "element", order: "forwards" };
const SEARCH: Callback = { ...EACH, stopsEarly: true };
const BACKWARDS: Callback = { ...SEARCH, order: "backwards" };
const FOLD: Callback = { ...EACH, gives: "fold", keepsPromises: true };
const COMPARE: Callback = { when: "each", gives: "pair" };
const OVER_ARGUMENT: Callback = { when: "each", at: 1, isOverArgument: true, keepsPromises: true };

export const COLLECTIONS: Builtin[] = [
  { names: "Map WeakMap", callback: "never", result: "mapOfFirst" },
  { names: "Set WeakSet", callback: "never", result: "listOfFirst" },
  { names: "Array", result: "emptyList" },
  { names: "Array.isArray", callback: "never", result: "isFirstList", onlyReads: true },
  { names: "Array.from Array.fromAsync", callback: OVER_ARGUMENT, result: "listOfFirst", onlyReads: true },
  { names: "Object.groupBy Map.groupBy", callback: OVER_ARGUMENT },
  { names: "JSON.parse JSON.stringify", callback: OVER_ARGUMENT, onlyReads: true },

  { names: ".forEach", callback: EACH },
  { names: ".map", callback: { ...EACH, keepsPromises: true }, result: "mapped" },
  { names: ".flatMap", callback: { ...EACH, keepsPromises: true }, result: "flatMapped" },
  { names: ".filter", callback: EACH, result: "selection" },
  { names: ".some", callback: SEARCH, decides: "any" },
  { names: ".every", callback: SEARCH, decides: "all" },
  { names: ".findIndex", callback: SEARCH },
  { names: ".find", callback: SEARCH, result: "element", decides: "first" },
  { names: ".findLastIndex", callback: BACKWARDS },
  { names: ".findLast", callback: BACKWARDS, result: "element" },
  { names: ".reduce", callback: FOLD, result: "folded" },
  { names: ".reduceRight", callback: { ...FOLD, order: "backwards" }, result: "folded" },
  { names: ".sort", callback: COMPARE, result: "selection", reorders: true },
  { names: ".toSorted", callback: COMPARE, result: "selection" },
  { names: ".replace .replaceAll", callback: { when: "each", at: 1, mayBeText: true }, decides: "replace" },

  { names: ".push", callback: "stored", adds: { from: 0, place: "last" } },
  { names: ".add", callback: "stored", adds: { from: 0, place: "last" }, result: "receiver" },
  { names: ".unshift", callback: "stored", adds: { from: 0, place: "first" }, reorders: true },
  { names: ".set", callback: "stored", adds: { from: 1 }, result: "receiver" },
  { names: ".splice", callback: "stored", adds: { from: 2 }, result: "selection", reorders: true },
  { names: ".shift", result: "firstElement", reorders: true },
  { names: ".pop", result: "element", reorders: true },
  { names: ".reverse", result: "reversed", reorders: true },
  { names: ".fill .copyWithin .clear", reorders: true },
  { names: ".delete", callback: "never", onlyReads: true, reorders: true },

  { names: ".has", callback: "never", onlyReads: true, decides: "contains" },
  { names: ".indexOf", callback: "never", onlyReads: true, decides: "position" },
  { names: ".lastIndexOf", callback: "never", onlyReads: true },
  {
    names: ".includes",
    callback: "never",
    onlyReads: true,
    decides: "contains",
    computes: (text, part) => text.includes(part),
  },
  { names: ".get", result: "lookup" },
  { names: ".at", result: "element" },
  { names: ".slice .values", result: "copy" },
  { names: ".toReversed", result: "reversed" },
  { names: ".entries", result: "entries" },
  { names: ".concat", callback: "never", result: "joined" },
  { names: ".flat", result: "flat" },
];
