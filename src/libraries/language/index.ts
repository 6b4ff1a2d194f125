import { remember } from "../../base/collections.js";
import type { Library } from "../model.js";
import type { Builtin } from "./builtin.js";
import { COLLECTIONS } from "./collections.js";
import { emitters, EVENT_TARGETS } from "./emitters.js";
import { nodeModule, nodeProcess } from "./globals.js";
import { OBJECTS } from "./objects.js";
import { PROMISES } from "./promises.js";

export const LANGUAGE: Library[] = [emitters, nodeProcess, nodeModule];

const BUILTINS = new Map(
  [...COLLECTIONS, ...OBJECTS, ...PROMISES, ...EVENT_TARGETS].flatMap((row) =>
    row.names.split(" ").map((name) => [name, row] as const),
  ),
);

const METHODS = new Map<string | undefined, Builtin>(
  [...BUILTINS].filter(([name]) => name.startsWith(".")).map(([name, row]) => [name.slice(1), row]),
);
const byPath = new Map<string, Builtin | undefined>();

const UNMODELLED: Builtin = { names: "" };

/**
 * The model of a built-in, by its `path` from a global, such as `Object.assign`, or else by the name of its `method`.
 */
export function builtinNamed(path: string, method?: string): Builtin {
  const onGlobal = remember(byPath, path, () => BUILTINS.get(path) ?? BUILTINS.get(`${path.split(".")[0]}.*`));
  return onGlobal ?? METHODS.get(method) ?? UNMODELLED;
}

/** The last names of the built-ins that `accept`, to look their calls up by. */
export function builtinNames(accept: (row: Builtin) => unknown): string[] {
  return [...new Set([...BUILTINS].filter(([, row]) => accept(row)).map(([name]) => name.split(".").at(-1)!))];
}
