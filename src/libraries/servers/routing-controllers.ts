// routing-controllers adds a route for each decorated method. The order of what runs before it is that of its driver for Express.
import { CLIENT } from "../../flow/model.js";
import type { Decorated, Expression, LibraryCall, Search } from "../code.js";
import type { Hook, Layer, Request, Start } from "../entries.js";
import type { Library } from "../model.js";
import type { Dialect } from "./additions.js";
import { listedMiddleware } from "./controllers.js";
import { dialect as express } from "./express.js";
import { dialect as koa } from "./koa.js";
import { methodOf } from "./nest-application.js";
import { firstPathIn, joinPaths, requestStart } from "./paths.js";
import { startsOnRouter } from "./routers.js";

const PACKAGES = ["routing-controllers"];

function named(holder: Expression, name: RegExp): LibraryCall[] {
  return holder.decorators().filter((call) => name.test(call.name) && PACKAGES.includes(call.receiver.package));
}

function hookOf(given: Expression): Hook {
  return given.isClass() ? methodOf(given, "use") : { handler: given };
}

/** The classes under `@Middleware({ type: "before" })`, by their priority. Where the options list classes, only those. */
function globalMiddleware(options: Expression, search: Search): Hook[] {
  const listed = options.property("middlewares").elements();
  const isListed = (type: Expression): boolean =>
    !listed.every((each) => each.isClass()) || listed.some((each) => each.mayBe(type));
  const priority = ({ decorator }: Decorated): number =>
    Number(decorator.argument(0).property("priority").constant() ?? 0);
  return search
    .decorated(PACKAGES, "Middleware")
    .filter(({ decorator, owner }) => decorator.argument(0).property("type").constant() === "before" && isListed(owner))
    .toSorted((a, b) => priority(b) - priority(a))
    .map(({ owner }) => hookOf(owner));
}

/** The guard for `@Authorized`. The roles of the class and of the method are checked together. */
function authorization({ owner, declaration }: Decorated, options: Expression): Layer[] {
  const marks = [owner, declaration].flatMap((each) => named(each, /^Authorized$/));
  if (marks.length === 0) return [];
  const roles = marks.flatMap((call) => call.argument(0).elements()).filter((each) => each.isGiven());
  return [
    {
      kind: "before",
      handler: options.property("authorizationChecker"),
      name: "Authorized",
      subject: roles.flatMap((each) => each.constant() ?? each.name() ?? []).join(" ") || undefined,
      facts: [undefined, { kind: "list", items: roles }],
      signature: { package: PACKAGES[0]!, parameters: ["Action", undefined] },
      refuses: { thrown: roles.length > 0 ? "AccessDeniedError" : "AuthorizationRequiredError" },
    },
  ];
}

function startsOf(call: LibraryCall, search: Search, decorated: Decorated): Start[] {
  const { owner, declaration } = decorated;
  const [controller] = named(owner, /^(Json)?Controller$/);
  if (!controller) return [];
  const [server] = search.calls(PACKAGES, "createExpressServer useExpressServer createKoaServer useKoaServer");
  const dialect: Dialect = server?.name.includes("Koa") ? koa : express;
  const options = server?.arguments.at(-1) ?? search.unknown;
  const parts = [...(server ? [options.property("routePrefix")] : []), controller.argument(0), call.argument(0)];
  const path = joinPaths(...parts.map(firstPathIn));
  const layers = (request: Request): Layer[] => {
    const [router] = server?.name.startsWith("use") ? server.argument(0).origins() : [];
    const [outer] = router ? startsOnRouter(dialect, { call: server!, router, paths: [path] }, call.name, search) : [];
    const used = [owner, declaration]
      .flatMap((each) => named(each, /^UseBefore$/).toReversed())
      .flatMap((each) => each.arguments.flatMap((given) => given.elements()));
    const own = listedMiddleware(dialect, used.map(hookOf), request, search);
    const authorized = authorization(decorated, options);
    return [
      ...(outer?.layers?.() ?? []),
      ...listedMiddleware(dialect, globalMiddleware(options, search), request, search),
      ...own,
      ...authorized,
    ];
  };
  return [requestStart(call.name, path, layers)];
}

export const routingControllers: Library = {
  name: "routing-controllers",
  family: "Servers",
  packages: PACKAGES,
  rows: [
    {
      methods: "Get Post Put Patch Delete Head All",
      entry: {
        kind: "route",
        actor: CLIENT,
        starts: (call, search, decorated) => (decorated ? startsOf(call, search, decorated) : []),
      },
    },
    { methods: "*", when: ({ name }) => name.endsWith("Error"), noise: true },
    { methods: "*", on: /^Action\(\)\.request$/, noise: true },
  ],
};
