import { block, choice } from "../../flow/model.js";
import type { Expression, LibraryCall } from "../code.js";
import { firstArgument, type Library, type Row } from "../model.js";
import type { Script } from "../runs.js";
import { mutateRows, mutation, QUERY_CACHE, runOption } from "./queries.js";
import { procedureBehind } from "./trpc.js";

const MUTATION_MAKERS = /^(useMutation|createMutation|injectMutation|MutationObserver)$/;
const QUERY_HOOKS =
  "useQuery useInfiniteQuery useSuspenseQuery useSuspenseInfiniteQuery createQuery createInfiniteQuery injectQuery";

/** Solid, Svelte and Angular take a function that gives the options. An observer takes them after its client. */
function optionsOf(call: LibraryCall): Expression {
  const given = call.argument(call.isNew ? 1 : 0);
  return given.isFunction() ? given.returned() : given;
}

function runMutation(call: LibraryCall): Script {
  const maker = call.receiver.calls.find(({ name }) => MUTATION_MAKERS.test(name));
  if (!maker) return [];
  const variables = [call.argument(0)];
  // Up to version 4, the function may come before the options.
  if (maker.name === "useMutation" && maker.argument(0).isFunction() && !/solid/.test(maker.receiver.package))
    return mutation(call, maker.argument(1), [
      { kind: "run", functions: [maker.argument(0)], name: "mutationFn", arguments: variables, how: "awaited" },
    ]);
  const options = optionsOf(maker);
  const remote = procedureBehind(options);
  return remote
    ? mutation(call, remote.options, [remote.procedure])
    : mutation(call, options, [runOption(options, "mutationFn", variables)]);
}

function runQuery(call: LibraryCall): Script {
  // Up to version 4, the key and the function may come before the options.
  if (call.argument(1).isFunction())
    return [{ kind: "run", functions: [call.argument(1)], name: "queryFn", how: "awaited" }];
  const options = optionsOf(call);
  return [procedureBehind(options)?.procedure ?? runOption(options, "queryFn")];
}

/** The first part of the key, as `todos` in `["todos", id]`. */
function keyOf(call: LibraryCall): string | undefined {
  const first = (key: Expression): string | undefined => key.elements()[0]?.constant();
  return first(call.argument(0)) ?? first(optionsOf(call).property("queryKey"));
}

function hookOf({ receiver }: LibraryCall): LibraryCall | undefined {
  return receiver.calls.find(({ name }) => QUERY_HOOKS.split(" ").includes(name));
}

const onCache = { subject: keyOf, callback: "never" } satisfies Partial<Row>;

export const tanstackQuery: Library = {
  name: "TanStack Query",
  family: "Front ends",
  packages: [
    "@tanstack/react-query",
    "@tanstack/vue-query",
    "@tanstack/solid-query",
    "@tanstack/svelte-query",
    "@tanstack/angular-query-experimental",
    "@tanstack/query-core",
    "react-query",
  ],
  system: QUERY_CACHE,
  data: /setQuer\w+\(\)\.#\d/,
  rows: [
    ...mutateRows({ runs: runMutation }),
    {
      ...onCache,
      methods: `fetchQuery fetchInfiniteQuery prefetchQuery prefetchInfiniteQuery ensureQueryData
        ensureInfiniteQueryData query infiniteQuery`,
      effect: "read",
      runs: (call) => [choice("not cached", runQuery(call))],
    },
    {
      ...onCache,
      methods: QUERY_HOOKS,
      effect: "read",
      isSync: true,
      runs: (call) => [block("callback", "when not cached", runQuery(call))],
    },
    {
      methods: "refetch fetchNextPage fetchPreviousPage",
      onResult: true,
      when: (call) => hookOf(call) !== undefined,
      effect: "read",
      callback: "never",
      subject: (call) => keyOf(hookOf(call)!),
      runs: (call) => runQuery(hookOf(call)!),
    },
    { ...onCache, methods: "getQueryData getQueriesData getQueryState", effect: "read", isSync: true },
    { ...onCache, methods: "invalidateQueries refetchQueries resetQueries cancelQueries", effect: "write" },
    {
      ...onCache,
      methods: "setQueryData setQueriesData removeQueries clear",
      effect: "write",
      isSync: true,
      callback: "now",
    },
    {
      methods: "queryOptions infiniteQueryOptions mutationOptions",
      noise: true,
      callback: "never",
      returns: firstArgument,
    },
    {
      methods: "useMutation createMutation injectMutation MutationObserver useQueryClient",
      noise: true,
      callback: "never",
    },
    { methods: "*", noise: true },
  ],
};
