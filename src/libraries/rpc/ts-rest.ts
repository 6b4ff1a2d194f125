// A contract has the method and path of each route, and an object of the same shape has their handlers.
import { CLIENT } from "../../flow/model.js";
import type { Expression, LibraryCall, Search } from "../code.js";
import type { DeclaredEntry, Layer, Start } from "../entries.js";
import { callbackResult, firstArgument, lastMembers, type Library } from "../model.js";
import { startsOfMount } from "../servers/mounts.js";
import { routeStarts } from "../servers/nest.js";
import { firstPathIn, joinPaths, pathsIn, requestStart } from "../servers/paths.js";
import { carriedBy, noteOf } from "./carriers.js";

const SERVERS = ["express", "fastify", "serverless", "next"].map((name) => `@ts-rest/${name}`);
const FOR_NEST = ["@ts-rest/nest"];
const SERVES_ALONE = "createFetchHandler createNextHandler createLambdaHandler createAzureFunctionHandler";
const HOOKS = ["onRequest", "preParsing", "preValidation", "preHandler"];
const MOST_NESTING = 8;

/** A part of a contract, with the path prefix from the routers around it. */
interface Contract {
  part: Expression;
  prefix: string;
}

interface Route {
  method: string;
  path: string;
  handler: Expression;
  /** The options, such as `middleware`, if the handler is given with any. */
  options?: Expression;
}

/** Unwraps `c.router(routes, { pathPrefix })`, and follows the members that are read from it. */
function unwrapped({ part, prefix }: Contract, depth = 0): Contract {
  const [origin] = depth < MOST_NESTING ? part.origins() : [];
  const made = origin?.calls.at(-1);
  if (made?.name !== "router") return { part, prefix };
  const own = made.argument(1).property("pathPrefix");
  const routes = { part: made.argument(0), prefix: prefix + firstPathIn(own) };
  const keys = lastMembers(origin!);
  return keys.reduce((outer, key) => memberOf(outer, key, depth + 1), unwrapped(routes, depth + 1));
}

function memberOf({ part, prefix }: Contract, key: string, depth = 0): Contract {
  return unwrapped({ part: part.property(key), prefix }, depth);
}

/** @param given A handler, its options, or a nested object of those. */
function routesOf(contract: Contract, given: Expression, depth = 0): Route[] {
  const method = contract.part.property("method").constant();
  if (method) {
    const handler = given.members().find(({ name }) => name === "handler")?.value;
    const path = joinPaths(contract.prefix + pathsIn(contract.part.property("path"))[0]);
    return [{ method, path, handler: handler ?? given, options: handler && given }];
  }
  const members = depth < MOST_NESTING ? given.members() : [];
  return members.flatMap(({ name, value }) => routesOf(memberOf(contract, name), value, depth + 1));
}

function routesIn(contract: Expression, handlers: Expression): Route[] {
  return routesOf(unwrapped({ part: contract, prefix: "" }), handlers);
}

function listed(options: Expression | undefined, name: string): Expression[] {
  return (options?.property(name).elements() ?? []).filter((each) => each.isGiven());
}

/** ts-rest adds each route to the application as the equivalent call of Express would. */
function expressStarts(call: LibraryCall, { method, path, handler, options }: Route, search: Search): Start[] {
  const middleware = [...listed(call.argument(3), "globalMiddleware"), ...listed(options, "middleware")];
  return call
    .argument(2)
    .origins()
    .flatMap((app) => {
      const added = call.standingFor(method.toLowerCase(), [path, ...middleware, handler], app);
      return startsOfMount(added, search, method);
    });
}

/** On the other platforms, the route's own hooks are known, and those of the server in front of it may not be. */
function otherStarts(
  { method, path, options }: Route,
  search: Search,
  call?: LibraryCall,
  shared?: Expression,
): Start[] {
  const hooks = [shared, options].flatMap((each) => [
    ...listed(each, each === shared ? "requestMiddleware" : "middleware"),
    ...HOOKS.flatMap((name) => listed(each?.property("hooks"), name)),
  ]);
  const own = hooks.map((handler): Layer => ({ kind: "before", handler, refuses: "returning" }));
  const { layers, unseen } = carriedBy(call ? [call] : [], search);
  return [{ ...requestStart(method, path, () => [...layers(), ...own]), note: noteOf(unseen) }];
}

/** Whether `inner` is the same route as `outer`, as an inner router sees it. */
function isPartOf(inner: Route, outer: Route): boolean {
  return inner.method === outer.method && outer.path.endsWith(inner.path) && inner.handler.mayBe(outer.handler);
}

/** A whole contract gives its routes their prefixes, so the calls that serve one come first. */
function servedEntries(search: Search): DeclaredEntry[] {
  const paired = (call: LibraryCall): Route[] => routesIn(call.argument(0), call.argument(1));
  const parts = search
    .calls(SERVERS, "router route createNextRoute createSingleRouteHandler")
    .flatMap(paired)
    .toSorted((a, b) => b.path.length - a.path.length);
  const taken: Route[] = [];
  const entries = (routes: Route[], startsOf: (route: Route) => Start[]): DeclaredEntry[] =>
    routes.flatMap((route) => {
      if (taken.some((other) => isPartOf(route, other))) return [];
      taken.push(route);
      return [{ handler: route.handler, starts: () => startsOf(route) }];
    });
  return [
    ...search.calls(SERVERS, "createExpressEndpoints").flatMap((call) =>
      entries(paired(call), (route) => {
        const starts = expressStarts(call, route, search);
        return starts.length > 0 ? starts : otherStarts(route, search);
      }),
    ),
    ...search
      .calls(SERVERS, `${SERVES_ALONE} createNextRouter registerRouter`)
      .flatMap((call) =>
        entries(paired(call), (route) => otherStarts(route, search, call, call.arguments.slice(2).at(-1))),
      ),
    ...search.calls(SERVERS, "fetchRequestHandler").flatMap((call) => {
      const option = (name: string): Expression => call.argument(0).property(name);
      const routes = routesIn(option("contract"), option("router"));
      return entries(routes, (route) => otherStarts(route, search, call, option("options")));
    }),
    ...entries(parts, (route) => otherStarts(route, search)),
  ];
}

/** A method serves one route, or passes the handlers of several to `tsRestHandler`. */
function nestEntries(search: Search): DeclaredEntry[] {
  return search.decorated(FOR_NEST, "TsRestHandler TsRest Api").flatMap((decorated) => {
    const { decorator, declaration } = decorated;
    const [contract, made] = [decorator.argument(0), declaration.returned().origins()[0]?.calls[0]];
    const single = routesIn(contract, declaration).filter(({ handler }) => handler === declaration);
    const routes = single.length > 0 || !made ? single : routesIn(contract, made.argument(1));
    return routes.map(({ method, path, handler }) => {
      const own = decorator.standingFor(method, [path]);
      return { handler, starts: () => routeStarts(own, search, { ...decorated, decorator: own }) };
    });
  });
}

export const tsRest: Library = {
  name: "ts-rest",
  family: "RPC and GraphQL",
  packages: [...SERVERS, ...FOR_NEST, "@ts-rest/core"],
  declared: { kind: "route", actor: CLIENT, find: (search) => [...servedEntries(search), ...nestEntries(search)] },
  rows: [
    { methods: "query mutation", on: /^initContract\(\)$/, noise: true, returns: firstArgument },
    {
      methods: "router route createNextRoute",
      when: ({ receiver }) => SERVERS.includes(receiver.package),
      noise: true,
      callback: "never",
      returns: (call) => call.argument(1),
    },
    { methods: "middleware", on: /^tsr\b/, noise: true, callback: "never", returns: firstArgument },
    {
      methods: "tsRestHandler",
      when: (call) => call.argument(1).isFunction(),
      noise: true,
      callback: "now",
      returns: callbackResult,
    },
    { methods: "TsRestResponseError TsRestHttpError TsRestException", noise: true },
  ],
};
