import type { Expression, LibraryCall, Search } from "../code.js";
import type { Layer } from "../entries.js";
import { objectFact, type Fact } from "../facts.js";
import { firstArgument, lastMembers, type Library } from "../model.js";
import { middlewareIn, NEXT_ROW, optionMembers, optionsSignature, procedureEntry } from "./procedures.js";

const PACKAGES = ["@trpc/server"];
const SIGNATURE = optionsSignature("@trpc/server");

/** Each link of the chain that built a procedure adds its middleware after that of the links before it. */
function layersOf(chain: LibraryCall[]): Layer[] {
  return chain.flatMap((call): Layer[] => {
    const given = call.argument(0);
    if (call.name.endsWith("concat")) return layersOf(given.origins()[0]?.calls ?? []);
    if (call.name === "input" && given.isFunction()) return [{ kind: "before", handler: given, unnamed: "input" }];
    return call.name === "use" ? middlewareIn(given, call.heldAs(), SIGNATURE) : [];
  });
}

/** A procedure's `meta`. It is unknown if there are several, since their merging is not modelled. */
function metaOf(chain: LibraryCall[]): Fact | undefined {
  const [value, other] = chain.flatMap((call) => {
    // `initTRPC.meta<Meta>()` only gives the type.
    const given = call.name === "create" ? call.argument(0).property("defaultMeta") : call.argument(0);
    return /^(create|meta|\w*concat)$/.test(call.name) && given.isGiven() ? [given] : [];
  });
  return other ? undefined : value ? { kind: "written", value } : { kind: "absent" };
}

/**
 * The possible contexts: the results of `createContext`, and the arguments of `createCaller`. If there are none, the
 * declared type.
 */
function contexts(search: Search): Expression[] {
  const made = [
    ...search.objects("createContext").map((options) => options.property("createContext")),
    ...search.calls(PACKAGES, "createCaller").map(firstArgument),
  ].map((given) => (given.isFunction() ? given.returned() : given));
  const declared = (): Expression[] => search.calls(PACKAGES, "context").flatMap(({ typeArguments }) => typeArguments);
  const isObject = (context: Expression): boolean => context.isObject();
  return (made.some(isObject) ? made : declared()).filter(isObject);
}

/** The members between a caller and the call are the path of a procedure in the caller's router. */
function procedureCalled({ receiver, name }: LibraryCall): Expression {
  const maker = receiver.calls.findLast((call) => call.name.startsWith("createCaller"))!;
  const keys = lastMembers(receiver);
  return [...keys, name].reduce(routerMember, maker.name === "createCaller" ? maker.self() : maker.argument(0));
}

/** A router is made of an object or of other routers, and a plain object in it is a router too. */
function routerMember(router: Expression, key: string): Expression {
  const made = router.origins()[0]?.calls.at(-1);
  if (!made || !/^(router|mergeRouters)$/.test(made.name)) return router.property(key);
  const members = made.arguments.map((given) => routerMember(given, key));
  return members.find((member) => member.isKnown()) ?? made.argument(made.arguments.length);
}

export const trpc: Library = {
  name: "tRPC",
  family: "Servers",
  packages: PACKAGES,
  members: optionMembers("ctx", contexts),
  rows: [
    { methods: "*", on: /\b(createCaller\(\)|createCallerFactory\(\)\(\))(\.[\w$-]+)*$/, calls: procedureCalled },
    { methods: "createCaller createCallerFactory", noise: true },
    { methods: "()", on: /\bcreateCallerFactory\(\)$/, noise: true },
    {
      methods: "query mutation subscription",
      on: /\.procedure\b/,
      entry: procedureEntry(SIGNATURE, (call) => {
        const layersAt = (path?: string) => (): Layer[] => {
          const facts = [objectFact({ type: call.name, path, meta: metaOf(call.receiver.calls) })];
          return layersOf(call.receiver.calls).map((layer) =>
            layer.kind === "middleware" ? { ...layer, facts } : layer,
          );
        };
        const paths = call.keyPaths().map((keys) => keys.join("."));
        const starts = paths.map((path) => ({
          label: `${call.name} ${path}`,
          request: { method: call.name, path },
          layers: layersAt(path),
        }));
        return starts.length > 0 ? starts : [{ layers: layersAt() }];
      }),
    },
    NEXT_ROW,
    { methods: "TRPCError getRawInput", noise: true },
  ],
};
