// inversify-express-utils adds its controllers to an Express application, between what `setConfig` and `setErrorConfig` add.
import { CLIENT } from "../../flow/model.js";
import type { Decorated, Expression, LibraryCall, PackageValue, Search } from "../code.js";
import type { Hook, Layer, Request, Start } from "../entries.js";
import type { Library } from "../model.js";
import { boundTo } from "../noise/containers.js";
import { controllersWith, listedMiddleware } from "./controllers.js";
import { dialect, EXPRESS } from "./express.js";
import { joinPaths, pathsIn, requestStart } from "./paths.js";
import { responseRow } from "./responses.js";
import { callsOn, startsOnRouter } from "./routers.js";

const PACKAGES = ["inversify-express-utils"];
const CONTROLLER = /^BaseHttpController\(\)$/;

/** The call of `build` that serves a controller. In a repository with several, that is the nearest by its folders. */
function buildFor(file: string, search: Search): LibraryCall | undefined {
  const shared = (other: string): number =>
    other.split("/").findIndex((part, index) => part !== file.split("/")[index]) >>> 0;
  return search.calls(PACKAGES, "build").toSorted((a, b) => shared(b.file()) - shared(a.file()))[0];
}

/** The application, as the callback of one of the server's methods gets it. */
function givenBy(build: LibraryCall, method: string, search: Search): PackageValue[] {
  return callsOn(build.receiver, search, PACKAGES, method).flatMap((call) => {
    const [own] = call.argument(0).parameters();
    const origins = own?.origins() ?? [];
    return origins.length > 0 ? origins.slice(0, 1) : call.parameter(0).origins();
  });
}

/** An argument of `new InversifyExpressServer(container, router, routing, app, authProvider)`. */
function serverArgument(build: LibraryCall | undefined, index: number): Expression | undefined {
  const given = build?.receiver.calls[0]?.argument(index);
  return given?.isKnown() ? given : undefined;
}

function serverLayers(build: LibraryCall, request: Request, root: string, search: Search): Layer[] {
  const on = (routers: PackageValue[] = [], path = request.path): Layer[] =>
    routers.flatMap(
      (router) =>
        startsOnRouter(dialect, { call: build, router, paths: [path] }, request.method, search)[0]?.layers?.() ?? [],
    );
  const handling = [...givenBy(build, "setErrorConfig", search), build.receiver]
    .flatMap((app) => callsOn(app, search, dialect.packages, "use"))
    .flatMap((call) => call.arguments.flatMap((handler) => dialect.errorHook!(handler) ?? []));
  const getUser = serverArgument(build, 4)?.instance().property("getUser");
  return [
    ...(handling.length > 0 ? [{ kind: "catch", runs: "until handled", hooks: handling } as const] : []),
    ...on(serverArgument(build, 3)?.origins()),
    ...(getUser ? [{ kind: "before", handler: getUser, signature: { ...EXPRESS, next: undefined } } as const] : []),
    ...on(givenBy(build, "setConfig", search)),
    ...on(serverArgument(build, 1)?.origins(), joinPaths(request.path.slice(root.length))),
  ];
}

/** Middleware is a function, or a token that the container binds to one or to a subclass of `BaseMiddleware`. */
function hooksOf(given: Expression, search: Search): Hook[] {
  if (given.isFunction() || given.origins().length > 0) return [{ handler: given }];
  const bound = boundTo(given, search).filter((each) => each.isKnown());
  const hooks = (bound.length === 0 && given.isClass() ? [given.instance()] : bound).map((each) =>
    each.isObject() ? { handler: each.property("handler"), name: each.name() } : { handler: each, name: given.name() },
  );
  const [first, ...others] = hooks;
  if (!first) return [{ handler: search.unknown, name: given.name() }];
  return others.length === 0
    ? [first]
    : [
        {
          handler: search.oneOf(hooks.map(({ handler }) => handler)),
          name: hooks.every(({ name }) => name === first.name) ? first.name : given.name(),
        },
      ];
}

/** A decorator's own middleware, then that of each `withMiddleware` below it. One above it is applied too late. */
function middlewareOf(decorator: LibraryCall, holder: Expression): Expression[] {
  const all = holder.decorators();
  const below = all.slice(all.findIndex((each) => each.isWrittenAs(decorator)) + 1).toReversed();
  return [
    ...decorator.arguments.slice(decorator.name === "httpMethod" ? 2 : 1),
    ...below.flatMap((each) => (each.name === "withMiddleware" ? each.arguments : [])),
  ].flatMap((each) => each.elements());
}

function startsOf(call: LibraryCall, search: Search, decorated: Decorated): Start[] {
  const isGeneral = call.name === "httpMethod";
  const method = isGeneral
    ? (call.argument(0).constant() ?? call.argument(0).name() ?? "all")
    : call.name.replace(/^http/, "");
  return controllersWith(decorated, { packages: PACKAGES, name: "controller" }, search).map((controller) => {
    const mark = controller.decorators().find(({ name }) => name === "controller")!;
    const build = buildFor(mark.file(), search);
    const rootPath = serverArgument(build, 2)?.property("rootPath");
    const root = rootPath?.isGiven() ? joinPaths(pathsIn(rootPath)[0]!) : "";
    const path = joinPaths(root, pathsIn(mark.argument(0))[0]!, pathsIn(call.argument(Number(isGeneral)))[0]!);
    const layers = (request: Request): Layer[] => {
      const listed = [...middlewareOf(mark, controller), ...middlewareOf(call, decorated.declaration)];
      return [
        ...(build ? serverLayers(build, request, root, search) : []),
        ...listedMiddleware(
          dialect,
          listed.flatMap((each) => hooksOf(each, search)),
          request,
          search,
        ),
      ];
    };
    return { ...requestStart(method, path, layers), self: controller.instance() };
  });
}

export const inversifyExpress: Library = {
  name: "inversify-express-utils",
  family: "Servers",
  packages: PACKAGES,
  members(owner, name, search) {
    if (name !== "user" || !owner.path.endsWith(".httpContext")) return [];
    const providers = search.calls(PACKAGES, "build").flatMap((build) => serverArgument(build, 4) ?? []);
    return providers.map((provider) => provider.instance().property("getUser").returned());
  },
  rows: [
    {
      methods: "httpGet httpPost httpPut httpPatch httpDelete httpHead httpOptions httpMethod all",
      on: /^$/,
      entry: {
        kind: "route",
        actor: CLIENT,
        isDecorator: true,
        starts: (call, search, decorated) => (decorated ? startsOf(call, search, decorated) : []),
      },
    },
    responseRow(
      "ok created json stream redirect statusCode responseMessage badRequest notFound conflict internalServerError",
      CONTROLLER,
    ),
    responseRow("json send sendStatus redirect end", /\.httpContext\.response(\.\w+\(\))*$/),
    { methods: "*", on: /\.httpContext\.(request|response)\b/, noise: true },
  ],
};
