// itty-router runs the handlers of each matching route in order, until one returns a value.
import { CLIENT } from "../../flow/model.js";
import type { Expression, LibraryCall, PackageValue, Search } from "../code.js";
import type { Hook, Layer, Request, Signature, Start } from "../entries.js";
import type { Library } from "../model.js";
import { hooksIn, REQUEST_ROW, requestFact } from "./file-routes.js";
import { behindFront } from "./fronts.js";
import { covers, HTTP_METHODS, joinPaths, pathsIn, requestStart, whenAll } from "./paths.js";
import { responseRow } from "./responses.js";

const PACKAGES = ["itty-router"];
const ROUTER = /^(Auto|Itty)?Router\(\)(\.(fetch|handle))?$/;
const SIGNATURE: Signature = { package: "itty-router", parameters: ["Request"] };
const RULES = { isCaseSensitive: true, hasPartWildcards: true };
const MOST_MOUNTS = 12;

function optionOf(router: PackageValue, key: string): Expression | undefined {
  const option = router.calls[0]?.argument(0).property(key);
  return option?.isGiven() ? option : undefined;
}

/** A router that is mounted on another has its whole prefix in its own `base`. */
function pathOf(call: LibraryCall): string {
  const base = optionOf(call.receiver, "base");
  return joinPaths(base ? pathsIn(base)[0]! : "", pathsIn(call.argument(0))[0]!);
}

function routerIn(handler: Expression): PackageValue | undefined {
  return handler.origins().find((origin) => PACKAGES.includes(origin.package) && ROUTER.test(origin.path));
}

/** A call's handlers. The last is the route's own, or a router that it passes the request to. */
function handlersOf(call: LibraryCall): Hook[] {
  return call.arguments.slice(1).flatMap((each) => hooksIn(each));
}

/** What runs in one router before the last handler of a call. */
function layersAt(call: LibraryCall, request: Request, search: Search): Layer[] {
  const earlier = [...search.calls(PACKAGES, "all"), ...(call.name === "all" ? [] : search.callsLike(call))]
    .filter((other) => other.receiver.isOfSameObject(call.receiver) && (other.order(call) ?? -1) < 0)
    .toSorted((a, b) => a.order(b) ?? 0)
    .flatMap((other) => {
      const isMeant = other.name === "all" || pathOf(other).includes("*") || pathOf(other) === pathOf(call);
      const fits = isMeant && covers(pathOf(other), request.path, false, RULES);
      if (!fits) return [];
      return handlersOf(other).map((hook) => ({
        ...hook,
        when: whenAll(fits, other.conditionBeside(call), hook.when),
      }));
    });
  const catching = hooksIn(optionOf(call.receiver, "catch")).filter(({ handler }) => handler.isFunction());
  return [
    ...(catching.length > 0 ? [{ kind: "catch", runs: "all", hooks: catching } as const] : []),
    ...[...hooksIn(optionOf(call.receiver, "before")), ...earlier, ...handlersOf(call).slice(0, -1)]
      .filter(({ handler }) => !routerIn(handler))
      .map((hook): Layer => ({
        ...hook,
        kind: "before",
        refuses: "returning",
        signature: SIGNATURE,
        facts: [requestFact(request)],
      })),
  ];
}

/** The calls through which a request reaches this one, outermost first. */
function wayTo(call: LibraryCall, search: Search, depth = 0): LibraryCall[] {
  const mount = search
    .calls(PACKAGES, "all")
    .find((other) => other.arguments.some((each) => routerIn(each)?.isOfSameObject(call.receiver)));
  return mount && depth < MOST_MOUNTS ? [...wayTo(mount, search, depth + 1), call] : [call];
}

/** A call whose path covers that of a later route is middleware. */
function isMiddleware(call: LibraryCall, search: Search): boolean {
  if (call.name !== "all" && !pathOf(call).includes("*")) return false;
  return search
    .callsBesideImport(PACKAGES, call.name === "all" ? `${HTTP_METHODS} all` : call.name)
    .filter((other) => other.receiver.isOfSameObject(call.receiver) && (call.order(other) ?? 0) < 0)
    .some((other) => covers(pathOf(call), pathOf(other), false, RULES) === true);
}

function startsOf(call: LibraryCall, search: Search): Start[] {
  if (isMiddleware(call, search)) return [];
  const way = wayTo(call, search);
  const start = requestStart(call.name, pathOf(call), (request) => way.flatMap((at) => layersAt(at, request, search)));
  return [behindFront(start, way[0]!.receiver, search)];
}

export const ittyRouter: Library = {
  name: "itty-router",
  family: "Servers",
  packages: PACKAGES,
  plumbing: /^with(Params|Content|Cookies)$|^(cors|createCors)\(\)\./,
  rows: [
    {
      methods: `${HTTP_METHODS} all`,
      on: ROUTER,
      returns: (call) => call.self(),
      entry: {
        kind: "route",
        actor: CLIENT,
        signature: SIGNATURE,
        handler: (call) => call.arguments.at(-1),
        starts: startsOf,
      },
    },
    responseRow("json text html error status", /^$/),
    { methods: "StatusError", noise: true },
    REQUEST_ROW,
  ],
};
