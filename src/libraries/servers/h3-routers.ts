// h3 used by itself. In version 1, only the middleware that was added before a router runs for it. In version 2 the
// order does not matter.
import { CLIENT } from "../../flow/model.js";
import type { Expression, LibraryCall, PackageValue, Search } from "../code.js";
import type { Layer, Request, Start } from "../entries.js";
import type { Library } from "../model.js";
import { hooksIn, madeBy } from "./file-routes.js";
import { EVENT, handlerParts, middlewareLayer } from "./h3.js";
import { ANY_METHOD, covers, HTTP_METHODS, joinPaths, pathsIn, requestStart, whenAll } from "./paths.js";
import { splitPath } from "./routers.js";

const PACKAGES = ["h3"];
const ROUTER = /^(H3|createApp|createRouter)\(\)(\.\w+\(\))*(\.handler)?$/;
const MOST_MOUNTS = 12;

interface Way {
  path: string;
  layers(request: Request): Layer[];
}

function additions(search: Search): LibraryCall[] {
  return search.calls(PACKAGES, "use mount").filter(({ receiver }) => ROUTER.test(receiver.path));
}

/** The router that a call mounts, and where. A router passes on a whole path, unless `useBase` takes some of it off. */
function mountedBy(call: LibraryCall): { router: PackageValue; path: string } | undefined {
  const { paths = [""], handlers } = splitPath(call.arguments);
  const based = handlers[0] && madeBy(handlers[0], PACKAGES, /^(use|with)Base$/);
  const router = (based ? based.argument(1) : handlers[0])?.origins().find(({ path }) => ROUTER.test(path));
  const own = call.receiver.path.startsWith("createRouter") ? "" : paths[0]!;
  return router && { router, path: joinPaths(own, based ? pathsIn(based.argument(0))[0]! : "") };
}

/** The middleware that a request meets in the application that `call` adds to. */
function middlewareBefore(call: LibraryCall, base: string, request: Request, search: Search): Layer[] {
  if (call.receiver.path.startsWith("createRouter")) return [];
  const isOlder = call.receiver.path.startsWith("createApp");
  return additions(search)
    .filter((use) => use.name === "use" && use.receiver.isOfSameObject(call.receiver) && !mountedBy(use))
    .filter((use) => !isOlder || (use.order(call) ?? -1) < 0)
    .toSorted((a, b) => a.order(b) ?? 0)
    .flatMap((use) => {
      const { paths, handlers } = splitPath(use.arguments);
      const method = handlers[1]?.property("method").constant()?.toUpperCase();
      const fits = !paths || covers(joinPaths(base, paths[0]!), request.path, isOlder);
      if (!fits || (method && ![method, ANY_METHOD].includes(request.method))) return [];
      // In version 1, a middleware sees only what is left of the path.
      const seen = isOlder && joinPaths(base, paths?.[0] ?? "") !== "/" ? { ...request, path: "/*" } : request;
      return hooksIn(handlers[0]).map((hook) =>
        middlewareLayer({ ...hook, when: whenAll(fits, use.conditionBeside(call), hook.when) }, seen),
      );
    });
}

function waysTo(call: LibraryCall, search: Search, depth = 0): Way[] {
  const mounts = (depth < MOST_MOUNTS ? additions(search) : []).flatMap((use) => {
    const mounted = mountedBy(use);
    if (!mounted?.router.isOfSameObject(call.receiver)) return [];
    return waysTo(use, search, depth + 1).map((way) => ({ ...way, path: joinPaths(way.path, mounted.path) }));
  });
  return (mounts.length > 0 ? mounts : [{ path: "", layers: () => [] }]).map(({ path, layers }: Way) => ({
    path,
    layers: (request) => [...layers(request), ...middlewareBefore(call, path, request, search)],
  }));
}

/** A route's arguments, from its path on. */
function routeArgument(call: LibraryCall, index: number): Expression {
  return call.argument(index + Number(call.name === "on"));
}

function startsOf(call: LibraryCall, search: Search): Start[] {
  const given = call.name === "on" ? call.argument(0) : /^(use|add)$/.test(call.name) ? call.argument(2) : undefined;
  const methods = given?.isGiven() ? pathsIn(given) : [given ? ANY_METHOD : call.name];
  return waysTo(call, search).flatMap((way) => {
    const layers = (request: Request): Layer[] => [
      ...way.layers(request),
      ...hooksIn(routeArgument(call, 2).isObject() ? routeArgument(call, 2).property("middleware") : undefined).map(
        (hook) => middlewareLayer(hook, request),
      ),
      ...handlerParts(routeArgument(call, 1)).layers(request),
    ];
    return methods.map((method) =>
      requestStart(method, joinPaths(way.path, pathsIn(routeArgument(call, 0))[0]!), layers),
    );
  });
}

export const h3Routers: Library = {
  name: "h3's routers",
  family: "Servers",
  packages: PACKAGES,
  rows: [
    {
      methods: `${HTTP_METHODS} all on add use`,
      on: ROUTER,
      when: (call) => call.name !== "use" || (call.receiver.path.startsWith("createRouter") && !mountedBy(call)),
      entry: {
        kind: "route",
        actor: CLIENT,
        signature: EVENT,
        handler: (call) => handlerParts(routeArgument(call, 1)).handler ?? routeArgument(call, 1),
        starts: startsOf,
      },
    },
  ],
};
