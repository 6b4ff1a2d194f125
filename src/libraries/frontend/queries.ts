// The order in which TanStack Query runs a mutation's functions. Other libraries are built on it.
import { attempt } from "../../flow/model.js";
import type { Expression, LibraryCall } from "../code.js";
import type { Row } from "../model.js";
import type { Run, Script } from "../runs.js";

export const QUERY_CACHE = "query cache";

export function runOption(options: Expression, name: string, args?: Expression[]): Run {
  return { kind: "run", functions: [options.property(name)], name, arguments: args, how: "awaited" };
}

/**
 * The script of a call of `mutate` or `mutateAsync`. The call's own callbacks run after those in the hook's `options`,
 * and `perform` makes the change.
 */
export function mutation(call: LibraryCall, options: Expression, perform: Script): Script {
  const own = call.argument(1);
  const ending = (name: string): Script =>
    [options, own].flatMap((each) => [runOption(each, name), runOption(each, "onSettled")]);
  const start = [runOption(options, "onMutate", [call.argument(0)]), ...perform];
  const rethrow: Script = call.name === "mutateAsync" ? [{ kind: "exit", how: "throw" }] : [];
  const has = (each: Expression, name: string): boolean => each.property(name).isFunction();
  if (![options, own].some((each) => has(each, "onError") || has(each, "onSettled")))
    return [...start, ...ending("onSuccess")];
  if (own.isGiven())
    return [attempt({ try: [...start, ...ending("onSuccess")], catch: [...ending("onError"), ...rethrow] })];
  // The same order, with one arrow for `onSettled`.
  return [
    attempt({
      try: [...start, runOption(options, "onSuccess")],
      ...(has(options, "onError") && { catch: [runOption(options, "onError"), ...rethrow] }),
      ...(has(options, "onSettled") && { finally: [runOption(options, "onSettled")] }),
    }),
  ];
}

/** A hook's `mutate` returns nothing. Its `mutateAsync`, and an observer's `mutate`, return a promise. */
export function mutateRows(row: Omit<Row, "methods">): Row[] {
  const mutating = { ...row, effect: "send", callback: "never" } as const;
  return [
    { ...mutating, methods: "mutate", when: ({ receiver }) => !receiver.calls[0]?.isNew, isDetached: true },
    { ...mutating, methods: "mutate mutateAsync" },
  ];
}
