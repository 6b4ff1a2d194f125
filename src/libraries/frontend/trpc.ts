import { block } from "../../flow/model.js";
import type { Expression, LibraryCall } from "../code.js";
import { lastMembers, type Library, type Row } from "../model.js";
import type { ProcedureRun } from "../runs.js";
import { mutateRows, mutation, QUERY_CACHE } from "./queries.js";

/** The members between the client and its method are the procedure's path: `post.create`. */
export function procedureOf({ receiver }: LibraryCall): ProcedureRun {
  return { kind: "procedure", path: lastMembers(receiver) };
}

function pathOf(call: LibraryCall): string {
  return procedureOf(call).path.join(".");
}

/** The procedure that options for TanStack Query stand for, as `trpc.post.create.mutationOptions(…)` gives them. */
export function procedureBehind(options: Expression): { procedure: ProcedureRun; options: Expression } | undefined {
  const made = options
    .origins()
    .find((origin) => /^@[to]rpc\//.test(origin.package))
    ?.calls.at(-1);
  return made && { procedure: procedureOf(made), options: made.argument(0) };
}

function hookOf({ receiver }: LibraryCall): LibraryCall {
  return receiver.calls.at(-1)!;
}

const onProcedure = { on: /\)(\.[\w$-]+)+$/, subject: pathOf, callback: "never" } satisfies Partial<Row>;

export const trpcClient: Library = {
  name: "tRPC's client",
  family: "Front ends",
  packages: ["@trpc/client", "@trpc/react-query", "@trpc/next", "@trpc/tanstack-react-query"],
  system: "tRPC",
  rows: [
    ...mutateRows({
      on: /\.useMutation\(\)$/,
      subject: (call) => pathOf(hookOf(call)),
      runs: (call) => mutation(call, hookOf(call).argument(0), [procedureOf(hookOf(call))]),
    }),
    { ...onProcedure, methods: "mutate", effect: "send", runs: (call) => [procedureOf(call)] },
    {
      ...onProcedure,
      methods: "query fetch prefetch ensureData fetchInfinite prefetchInfinite",
      effect: "read",
      runs: (call) => [procedureOf(call)],
    },
    {
      ...onProcedure,
      methods: "useQuery useSuspenseQuery useInfiniteQuery useSuspenseInfiniteQuery",
      effect: "read",
      isSync: true,
      runs: (call) => [block("callback", "when not cached", [procedureOf(call)])],
    },
    { ...onProcedure, methods: "subscribe useSubscription", effect: "read", isSync: true, callback: "later" },
    { ...onProcedure, methods: "invalidate refetch cancel", effect: "write", system: () => QUERY_CACHE },
    {
      ...onProcedure,
      methods: "setData setInfiniteData",
      effect: "write",
      isSync: true,
      system: () => QUERY_CACHE,
      callback: "now",
    },
    { methods: "*", noise: true, callback: "never" },
  ],
};
