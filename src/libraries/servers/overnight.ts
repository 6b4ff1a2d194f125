// OvernightJS makes an Express router of each controller, and mounts it on its parent's or on the server's application.
import { CLIENT } from "../../flow/model.js";
import type { Decorated, Expression, LibraryCall, Search } from "../code.js";
import type { Layer, Request, Start } from "../entries.js";
import type { Library } from "../model.js";
import { listedMiddleware } from "./controllers.js";
import { dialect, EXPRESS } from "./express.js";
import { firstPathIn, joinPaths, requestStart } from "./paths.js";
import { startsOnRouter } from "./routers.js";

const PACKAGES = ["@overnightjs/core"];
const METHODS = "Get Post Put Patch Delete Head Options All";
const MOST_NESTING = 8;

function argumentsOf(holder: Expression, name: string): Expression[] {
  return holder
    .decorators()
    .filter((call) => call.name === name && PACKAGES.includes(call.receiver.package))
    .flatMap((call) => call.argument(0).elements());
}

function holds(list: Expression, controller: Expression): boolean {
  return list.elements().some((each) => each.class().mayBe(controller));
}

/** The controllers that a request passes on its way to this one, the outermost first and this one last. */
function waysTo(controller: Expression, search: Search, depth = 0): Expression[][] {
  const parents = search
    .decorated(PACKAGES, "ChildControllers Children")
    .filter(({ decorator }) => depth < MOST_NESTING && holds(decorator.argument(0), controller));
  const ways = parents.flatMap(({ owner }) => waysTo(owner, search, depth + 1));
  return (ways.length > 0 ? ways : [[]]).map((way) => [...way, controller]);
}

function startsOf(call: LibraryCall, search: Search, { owner, declaration }: Decorated): Start[] {
  if (argumentsOf(owner, "Controller").length === 0) return [];
  return waysTo(owner, search).map((way) => {
    const parts = [...way.flatMap((each) => argumentsOf(each, "Controller")), call.argument(0)];
    const path = joinPaths(...parts.map(firstPathIn));
    const layers = (request: Request): Layer[] => {
      const all = search.calls(PACKAGES, "addControllers");
      const adding = all.find((each) => holds(each.argument(0), way[0]!)) ?? (all.length === 1 ? all[0] : undefined);
      const [router] = adding?.writtenSelf().property("app").origins() ?? [];
      const [outer] = router
        ? startsOnRouter(dialect, { call: adding!, router, paths: [path] }, call.name, search)
        : [];
      const listed = [
        ...(adding?.argument(2).elements() ?? []),
        ...way.flatMap((each) => argumentsOf(each, "ClassMiddleware")),
        ...argumentsOf(declaration, "Middleware"),
      ];
      const hooks = listed.map((handler) => ({ handler }));
      return [...(outer?.layers?.() ?? []), ...listedMiddleware(dialect, hooks, request, search)];
    };
    return requestStart(call.name, path, layers);
  });
}

export const overnight: Library = {
  name: "OvernightJS",
  family: "Servers",
  packages: PACKAGES,
  rows: [
    {
      methods: METHODS,
      entry: {
        kind: "route",
        actor: CLIENT,
        signature: EXPRESS,
        // One method may have several routes.
        starts: (_call, search, decorated) =>
          (decorated?.declaration.decorators() ?? [])
            .filter(({ name }) => METHODS.split(" ").includes(name))
            .flatMap((call) => startsOf(call, search, decorated!)),
      },
    },
  ],
};
