import { remember } from "../../base/collections.js";
import type { Expression, LibraryCall, Search } from "../code.js";
import type { Layer, Start } from "../entries.js";
import { procedureOf } from "../frontend/trpc.js";
import { firstArgument, lastMembers, type Library } from "../model.js";
import { middlewareIn, NEXT_ROW, optionMembers, optionsSignature, procedureEntry } from "../servers/procedures.js";
import { actionOf } from "../verbs.js";
import { carriedBy, noteOf, type Before } from "./carriers.js";

const PACKAGES = ["@orpc/server", "@orpc/openapi"];
const SIGNATURE = optionsSignature("@orpc/server");
const MOST_NESTING = 12;

/** A procedure in a router. */
interface Placed {
  keys: string[];
  /** The calls that built it. Some may follow its `handler`. */
  chain: LibraryCall[];
  /** The `use` links of the routers around it, the outermost first. */
  routers: LibraryCall[][];
}

const placesBySearch = new WeakMap<Search, Placed[]>();
const befores = new WeakMap<Search, Before>();

function usesIn(chain: LibraryCall[]): LibraryCall[] {
  return chain.filter(({ name }) => name === "use");
}

/** The router inside `router(…)` or `lazy(() => import(…))`. */
function heldBy(made: LibraryCall): Expression {
  return made.name === "lazy" ? made.argument(0).returned().property("default") : made.argument(0);
}

function placedIn(router: Expression, keys: string[], routers: LibraryCall[][]): Placed[] {
  if (keys.length + routers.length > MOST_NESTING) return [];
  const chain = router.origins()[0]?.calls ?? [];
  const made = chain.at(-1);
  if (chain.some(({ name }) => name === "handler")) return [{ keys, chain, routers }];
  if (made && /^(router|lazy)$/.test(made.name)) return placedIn(heldBy(made), keys, [...routers, usesIn(chain)]);
  return router.members().flatMap(({ name, value }) => placedIn(value, [...keys, name], routers));
}

/** Every procedure's place. Those under a router that is served come first, and then the most deeply nested. */
function places(search: Search): Placed[] {
  return remember(placesBySearch, search, () => [
    ...search.calls(PACKAGES, "RPCHandler OpenAPIHandler").flatMap((call) => placedIn(call.argument(0), [], [])),
    ...search
      .calls(PACKAGES, "router lazy")
      .flatMap((call) => placedIn(heldBy(call), [], [usesIn(call.receiver.calls)]))
      .toSorted((a, b) => b.routers.length - a.routers.length),
  ]);
}

/** A router's middleware runs before a procedure's own, unless that starts with the same middleware. */
function layersOf({ chain, routers }: Placed): Layer[] {
  const uses = routers.reduceRight((inner, outer) => {
    const isRepeated = outer.every((use, index) => inner[index]?.argument(0).mayBe(use.argument(0)));
    return isRepeated ? inner : [...outer, ...inner];
  }, usesIn(chain));
  // Unlike tRPC's, its `next` throws what the handler throws.
  return uses
    .flatMap((use) => middlewareIn(use.argument(0), use.heldAs(), SIGNATURE))
    .map((layer) => ({ ...layer, seesErrors: true }));
}

function startsOf(call: LibraryCall, search: Search): Start[] {
  const placed = places(search).find(({ chain }) => chain.some((link) => link.isWrittenAs(call)));
  // What implements a contract is reached through the contract's keys.
  const inContract = call.receiver.path.startsWith("implement()")
    ? [...call.receiver.path.matchAll(/\.([\w$]+)(?![\w$(])/g)]
    : [];
  const known = [inContract.map(([, key]) => key!), placed?.keys ?? [], ...call.keyPaths()];
  const path = known.reduce((a, b) => (b.length > a.length ? b : a)).join(".") || call.heldAs() || "…";
  const own = placed ?? { keys: [], chain: call.receiver.calls, routers: [] };
  const before = remember(befores, search, () => carriedBy(search.calls(PACKAGES, "handle"), search));
  const layers = (): Layer[] => [...before.layers(), ...layersOf(own)];
  return [{ label: `rpc ${path}`, request: { method: "rpc", path }, layers, note: noteOf(before.unseen) }];
}

function contexts(search: Search): Expression[] {
  return search
    .calls(PACKAGES, "handle")
    .map((call) => call.argument(call.arguments.length - 1).property("context"))
    .filter((context) => context.isObject());
}

function procedureCalled({ receiver, name }: LibraryCall): Expression {
  const keys = lastMembers(receiver);
  const inside = (router: Expression): Expression => {
    const made = router.origins()[0]?.calls.at(-1);
    return made && /^(router|lazy)$/.test(made.name) ? heldBy(made) : router;
  };
  return [...keys, name].reduce((router, key) => inside(router).property(key), receiver.calls[0]!.argument(0));
}

export const orpc: Library = {
  name: "oRPC",
  family: "RPC and GraphQL",
  packages: [...PACKAGES, "@orpc/client", "@orpc/tanstack-query"],
  system: "oRPC",
  members: optionMembers("context", contexts),
  rows: [
    { methods: "*", on: /^createRouterClient\(\)(\.[\w$-]+)*$/, calls: procedureCalled },
    { methods: "call", on: /^$/, calls: firstArgument },
    {
      methods: "*",
      on: /^createORPCClient\(\)(\.[\w$-]+)*$/,
      effect: ({ name }) => (actionOf(name) === "read" ? "read" : "send"),
      label: () => "rpc",
      subject: (call) => [...procedureOf(call).path, call.name].join("."),
      runs: (call) => [{ kind: "procedure", path: [...procedureOf(call).path, call.name] }],
    },
    { methods: "handler", entry: { ...procedureEntry(SIGNATURE, startsOf), isNamedByLabel: true } },
    NEXT_ROW,
    { methods: "*", on: /\.errors$/, noise: true },
    { methods: "handle" },
    { methods: "middleware concat use", noise: true, callback: "stored" },
    {
      methods: `ORPCError isDefinedError createRouterClient createORPCClient createTanstackQueryUtils
        queryOptions infiniteOptions mutationOptions key queryKey mutationKey`,
      noise: true,
      callback: "never",
    },
  ],
};
