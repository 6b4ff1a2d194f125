// What functions of the language, and those of packages that follow its names, do to the objects that they are given.

export function names(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

export const CHANGES_FIRST_ARGUMENT = names(
  "assign assignIn defineProperty defineProperties deleteProperty setPrototypeOf set unset merge mergeWith defaults defaultsDeep extend",
);

export const READS_ARGUMENTS = names(
  "log trace debug info warn error stringify keys values entries freeze isArray from structuredClone String",
);
