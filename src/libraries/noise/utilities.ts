import type { Expression, LibraryCall } from "../code.js";
import { firstArgument, type Library } from "../model.js";

/** The packages whose `map` and similar functions work on lists. In others they may work on a single result. */
const FOR_LISTS = /^(lodash|es-toolkit|ramda|remeda|radash|underscore)/;
const OVER_ITEMS = new RegExp(
  `^(${[
    "(each|forEach|forIn|forOwn|reduce)(Right|Obj)?|map(Values|Keys|Entries|ToObj|ObjIndexed)?|flatMap(Deep|Depth)?",
    "filter|reject|remove|partition|some|every|any|all|none|times|transform|sort|sum|min|max|group|unique|objectify",
    "find(Last)?(Index|Key)?|(take|drop)(Right|Last)?While",
    "(group|key|index|count|sort|order|uniq|unique|sum|mean|min|max|pick|omit|difference|intersection|union|xor)By",
    "(uniq|difference|intersection|union|xor|zip|merge|assign|cloneDeep|isEqual)With",
  ].join("|")})$`,
);

/** A module of one function, such as `lodash/map`, exports it with no name. */
function nameOf(call: LibraryCall): string {
  return call.name === "()" && call.receiver.path === "" ? call.writtenName() : call.name;
}

/** Whether the call runs its callback for each item. A curried call with only the callback runs nothing yet. */
function isOverItems(call: LibraryCall): boolean {
  const hasItems = call.arguments.length > 1 || call.receiver.calls.length > 0;
  return FOR_LISTS.test(call.receiver.package) && OVER_ITEMS.test(nameOf(call)) && hasItems;
}

const SELECTS =
  /^((sort|order|uniq|unique|key|index|difference|intersection)(By|With)?|filter|reject|compact|shuffle|reverse|without|(take|drop)(Right)?(While)?)$/;
const PICKS = /^(find(Last)?|first|head|last|nth|sample|(min|max)By)$/;

/** The result of a utility over a list of the project. A table of its elements by key counts as a list of them. */
function resultOverList(call: LibraryCall): Expression | undefined {
  if (!FOR_LISTS.test(call.receiver.package) || call.receiver.calls.length > 0) return undefined;
  const [name, list] = [nameOf(call), call.argument(0)];
  if (SELECTS.test(name)) return list.selection();
  if (/^(groupBy|chunk|partition)$/.test(name)) return list.selection().list();
  return PICKS.test(name) ? list.element() : undefined;
}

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
    "effect",
    "fp-ts",
    "neverthrow",
    "oxide.ts",
    "ts-results",
    "true-myth",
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
    { methods: "*", when: isOverItems, noise: true, callback: "each", returns: resultOverList },
    { methods: "produce", when: (call) => call.argument(1).isFunction(), noise: true, callback: "now" },
    { methods: "*", noise: true, returns: resultOverList },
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
  rows: [{ methods: "*", noise: true, asserts: true }],
};
