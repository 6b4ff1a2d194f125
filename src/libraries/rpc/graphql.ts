// What all servers of GraphQL share: a resolver is an entry, after the context function and the rules that apply to its field.
import { remember } from "../../base/collections.js";
import { words } from "../../flow/conditions.js";
import type { Expression, LibraryCall, PackageValue, Search } from "../code.js";
import type { DeclaredEntry, Layer, Signature } from "../entries.js";
import { carriedBy, inTurn, mountedBy, NOTHING_BEFORE, noteOf, type Before } from "./carriers.js";
import { shieldLayers } from "./shield.js";

export const SERVERS = [
  "graphql-yoga",
  "@apollo/server",
  ...["", "-express", "-koa", "-fastify", "-lambda", "-micro"].map((suffix) => `apollo-server${suffix}`),
  ...["express4", "express5", "koa", "fastify", "next", "aws-lambda"].map((name) => `@as-integrations/${name}`),
  "graphql-http",
  "express-graphql",
  "@hono/graphql-server",
];

/** The calls that serve a schema. Their last argument may have a context function. */
const SERVES = `createYoga ApolloServer startStandaloneServer expressMiddleware koaMiddleware fastifyApolloHandler
  startServerAndCreateNextHandler startServerAndCreateLambdaHandler createHandler graphqlHTTP graphqlServer`;
const ROOTS = /^(Query|Mutation|Subscription)$/;
const DEFAULT_PATH = "/graphql";
const CONTEXT = "Context";
const RESOLVER: Signature = { package: "graphql", parameters: [undefined, undefined, CONTEXT] };
const UNTYPED: Signature = { package: "graphql", parameters: [] };
/** A package's plugin with none of these words in its name is assumed to let every request through. */
const MAY_REFUSE = /auth|jwt|permission|ratelimit|csrf/i;

export interface Field {
  type: string;
  name: string;
  resolver: Expression;
  /** What its own schema builder runs before the resolver. */
  layers?(signature: Signature): Layer[];
}

const befores = new WeakMap<Search, Before>();

export function servingCalls(search: Search): LibraryCall[] {
  return search.calls(SERVERS, SERVES);
}

/** The options may be given as a function of the request. */
export function optionsOf(call: LibraryCall): Expression {
  const given = call.argument(Math.max(0, call.arguments.length - 1));
  return given.isFunction() ? given.returned() : given;
}

/** Since version 4, an `ApolloServer` is handed to another call, which takes the requests. */
function carriers(search: Search): LibraryCall[] {
  return servingCalls(search).filter(
    ({ name, receiver }) => name !== "ApolloServer" || receiver.package !== "@apollo/server",
  );
}

function contextsGiven(search: Search): { call: LibraryCall; context: Expression }[] {
  return carriers(search)
    .map((call) => ({ call, context: optionsOf(call).property("context") }))
    .filter(({ context }) => context.isGiven());
}

/** The path that Yoga serves, as in `app.use(yoga.graphqlEndpoint, yoga)`. */
export function endpointOf({ path, calls: [made] }: PackageValue): Expression[] {
  if (!made || path !== "createYoga()") return [];
  const given = optionsOf(made).property("graphqlEndpoint");
  return made.standingFor(made.name, [given.isGiven() ? given : DEFAULT_PATH]).arguments;
}

/** What the context function puts under a name. */
export function contextMember(owner: PackageValue, name: string, search: Search): Expression[] {
  if (owner.path !== `${CONTEXT}()`) return [];
  const members = contextsGiven(search).map(({ context }) =>
    (context.isFunction() ? context.returned() : context).property(name),
  );
  return members.some((member) => member.isGiven()) ? members : [search.unknown];
}

function contextLayers(search: Search): Layer[] {
  const isOnly = carriers(search).length === 1;
  return contextsGiven(search)
    .filter(({ context }) => context.isFunction())
    .map(({ call, context }) => ({
      kind: "before",
      handler: context,
      name: context.name() === undefined ? "context" : undefined,
      when: isOnly ? undefined : words(`${call.file()} serves it`),
    }));
}

/** Plugins and directives may stop any field, in ways that are not followed. */
function unseenParts(search: Search): string[] {
  const options = servingCalls(search).map(optionsOf);
  const plugins = options.flatMap((each) => each.property("plugins").elements()).filter((plugin) => plugin.isGiven());
  const mayRefuse = (plugin: Expression): boolean =>
    plugin.origins().length === 0 || plugin.origins().some(({ path }) => MAY_REFUSE.test(path));
  const hasDirectives =
    options.some((each) => each.property("schemaDirectives").isKnown()) ||
    search.calls(["@graphql-tools/utils", "graphql-tools"], "mapSchema").length > 0 ||
    search.objects("schemaDirectives").length > 0;
  const middleware = [
    ...search.calls(["graphql-middleware"], "applyMiddleware").flatMap((call) => call.arguments.slice(1)),
    ...search.calls(["@graphql-tools/resolvers-composition"], "composeResolvers").map((call) => call.argument(1)),
  ].filter((each) => each.origins()[0]?.package !== "graphql-shield");
  return [
    ...(plugins.some(mayRefuse) ? ["a plugin"] : []),
    ...(hasDirectives ? ["a directive"] : []),
    ...(middleware.length > 0 ? ["the schema's middleware"] : []),
  ];
}

function serverInFront(search: Search): Before {
  const all = carriers(search);
  const isAlone = ({ name, receiver }: LibraryCall): boolean =>
    name === "startStandaloneServer" || receiver.package === "apollo-server";
  if (all.length > 0 && all.every(isAlone)) return NOTHING_BEFORE;
  // Before version 4, an `ApolloServer` adds itself to the application.
  const [applied, other] = all.length === 1 ? search.calls(SERVERS, "applyMiddleware") : [];
  const [app] = applied && !other ? applied.argument(0).property("app").origins() : [];
  if (!applied || !app) return carriedBy(all, search);
  const path = applied.argument(0).property("path");
  return mountedBy(applied.standingFor("use", [path.isGiven() ? path : DEFAULT_PATH, applied.self()], app), search);
}

function beforeEveryField(search: Search): Before {
  return remember(befores, search, () =>
    inTurn(serverInFront(search), { layers: () => contextLayers(search), unseen: unseenParts(search) }),
  );
}

/** The call of a package's function that made a resolver of the project's functions. */
function madeOf(resolver: Expression): LibraryCall | undefined {
  const made = resolver.origins()[0]?.calls.at(-1);
  return made?.receiver.package !== "graphql-shield" && made?.arguments.some((each) => each.isFunction())
    ? made
    : undefined;
}

/** A field is given as its resolver, or as options. A subscription starts with `subscribe`. */
export function resolverOf(field: Expression): Expression | undefined {
  const members = field.isFunction() ? [] : field.members();
  const option = ["subscribe", "resolve"].flatMap((wanted) => members.filter(({ name }) => name === wanted));
  const resolver = option[0]?.value ?? field;
  const made = madeOf(resolver);
  if (made?.name === "withFilter") return made.argument(0);
  return resolver.isFunction() || made ? resolver : undefined;
}

/** In `combineResolvers(isSignedIn, resolver)`, the first resolver that returns a result ends the field. */
function combinedBefore(resolver: Expression, signature: Signature): Layer[] {
  const made = madeOf(resolver);
  return (made?.name === "combineResolvers" ? made.arguments.slice(0, -1) : []).flatMap((handler) => {
    const parts = combinedBefore(handler, signature);
    const last = parts.length > 0 ? madeOf(handler)!.arguments.at(-1)! : handler;
    return [...parts, { kind: "before", handler: last, signature, refuses: { thrown: "Error", isByAnyResult: true } }];
  });
}

export function fieldEntry(
  { type, name, resolver, layers }: Field,
  search: Search,
  unseen: string[] = [],
): DeclaredEntry {
  const request = ROOTS.test(type)
    ? { method: type.toLowerCase(), path: name }
    : { method: "field", path: type ? `${type}.${name}` : name };
  // If there is no context function to follow, the resolver's own types are more informative.
  const signature = contextsGiven(search).length > 0 ? RESOLVER : UNTYPED;
  return {
    handler: resolver,
    signature,
    starts() {
      const before = beforeEveryField(search);
      const all = (): Layer[] => [
        ...before.layers(),
        ...shieldLayers(type, name, signature, search),
        ...(layers?.(signature) ?? []),
        ...combinedBefore(resolver, signature),
      ];
      return [
        {
          label: `${request.method} ${request.path}`,
          request,
          layers: all,
          note: noteOf([...before.unseen, ...unseen]),
        },
      ];
    },
  };
}
