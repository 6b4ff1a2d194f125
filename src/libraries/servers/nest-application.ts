// What a NestJS application adds to all of its routes: a prefix, a version, middleware and global enhancers.
import { once } from "../../base/collections.js";
import { not, words, type Condition } from "../../flow/conditions.js";
import type { Decorated, Expression, LibraryCall, PackageValue, Search } from "../code.js";
import type { Hook, Layer, Request } from "../entries.js";
import { EXPRESS, expressRequest } from "./express.js";
import { COMMON, CORE, decoratorsNamed, listed, modulesUnder, provided } from "./nest-modules.js";
import { anyOf, ANY_METHOD, covers, joinPaths, pathsIn, pathUnder, UNKNOWN_PART, whenAll } from "./paths.js";
import { splitPath } from "./routers.js";

const APPLICATION = [...CORE, ...COMMON, "@nestjs/platform-express", "@nestjs/platform-fastify"];
const IS_PROVIDED = words("a module provides it");

export interface Application {
  /** The calls of its methods, in order. */
  calls(names: string): LibraryCall[];
  /** Whether the first matching route answers a request. Fastify picks the closest match instead. */
  routesInOrder(): boolean;
  hasVersionsInPaths(): boolean;
  /** Those of `found` that are written in its modules, in the order of the modules. */
  own<T>(found: T[], written: (each: T) => Expression): T[];
  /** Those of these provider objects that its modules may list, in order. */
  providers(found: Expression[]): Provider[];
}

interface Provider {
  provider: Expression;
  /** Set where it is not always listed. */
  when?: Condition;
}

/** A route as its controller declares it. */
export interface Route {
  method: string;
  /** Without the application's prefix and version. */
  path: string;
  controller: Expression;
}

/** The application that serves a controller. If none is seen to start, every module counts. */
export function applicationOf(controller: Expression, search: Search): Application {
  const all = search
    .callsBesideImport(CORE, "create createMicroservice")
    .filter(({ receiver }) => receiver.path === "NestFactory")
    .map((call) => ({ call, modules: once(() => modulesUnder(call.argument(0))) }));
  const serves = ({ modules }: (typeof all)[number]): boolean =>
    modules().some((module) =>
      [...listed(module, "controllers"), ...listed(module, "providers")].some((each) => each.mayBe(controller)),
    );
  // A second program, such as a worker, often imports the same modules for their services.
  const named = (file: RegExp): typeof all => all.filter(({ call }) => file.test(call.file()));
  const likeliestFirst = [...named(/(^|\/)main\.\w+$/), ...named(/(^|\/)(server|app)\.[^/]+$/), ...all];
  const isAlone = all.every(({ call }) => call.argument(0).mayBe(all[0]!.call.argument(0)));
  const started = isAlone ? all[0] : likeliestFirst.find(serves);
  const isIts = ({ calls: [first] }: PackageValue): boolean =>
    first ? started?.call.argument(0).mayBe(first.argument(0)) === true : isAlone;
  /**
   * A module's position in the application. It is negative for one that is not imported, and last for what is not a
   * module.
   */
  const placeOf = (holder: Expression): number => {
    if (!started) return Infinity;
    if (isModule(holder) && holder.mayBe(started.call.argument(0))) return 0;
    const place =
      isModule(holder) || holder.isObject() ? started.modules().findIndex((module) => module.mayBe(holder)) : -1;
    return place < 0 && !isModule(holder) ? Infinity : place;
  };
  /** Places a provider. If no module is seen to list it, it may still be listed, unless another application has it. */
  const placed = (provider: Expression): Provider & { place: number; index: number } => {
    const holder = provider.within();
    const listing = listingOf(provider, isModule(holder) ? [holder] : (started?.modules() ?? []));
    if (listing) return { ...listing, provider, place: placeOf(listing.module) };
    const isSure = isModule(holder) || !started;
    const isElsewhere = !isSure && all.some(({ modules }) => listingOf(provider, modules()));
    return { provider, place: isElsewhere ? -1 : placeOf(holder), index: 0, when: isSure ? undefined : IS_PROVIDED };
  };
  const application: Application = {
    routesInOrder: () =>
      started !== undefined &&
      started.call.arguments
        .slice(1)
        .every((given) =>
          given.isObject()
            ? !given.property("routeResolutionStrategy").isGiven()
            : given.origins().some((origin) => origin.package === "@nestjs/platform-express"),
        ),
    hasVersionsInPaths() {
      const options = application.calls("enableVersioning")[0]?.argument(0);
      return options !== undefined && (!options.isGiven() || options.property("type").name() === "URI");
    },
    calls: (names) =>
      search
        .callsBesideImport(APPLICATION, names)
        .filter(({ receiver }) =>
          /(NestFactory\.create(Microservice)?|Application|Microservice)\(\)(\.\w+\(\))*$/.test(receiver.path),
        )
        .filter(({ receiver }) => isIts(receiver))
        // If the application is started in two ways, count a helper that both use only once.
        .filter((call, at, calls) =>
          calls.slice(0, at).every((other) => !other.isWrittenAs(call) || other.receiver.isOfSameObject(call.receiver)),
        )
        .toSorted((a, b) => a.order(b) ?? 0),
    own: (found, written) =>
      inPlace(found.map((each) => ({ each, place: placeOf(written(each).within()) }))).map(({ each }) => each),
    providers: (found) => inPlace(found.map(placed).toSorted((a, b) => a.index - b.index)),
  };
  return application;
}

function isModule(type: Expression): boolean {
  return decoratorsNamed(type, "Module").length > 0;
}

/** The first of the modules that lists a provider, and where. */
function listingOf(
  provider: Expression,
  modules: Expression[],
): { module: Expression; index: number; when?: Condition } | undefined {
  for (const module of modules) {
    const providers = listed(module, "providers");
    const index = providers.findIndex((each) => each.mayBe(provider));
    const listing = providers[index];
    if (listing)
      return { module, index, when: listing.isSureElement() ? undefined : (listing.conditionInList() ?? IS_PROVIDED) };
  }
  return undefined;
}

function inPlace<T extends { place: number }>(items: T[]): T[] {
  return items.filter(({ place }) => place >= 0).toSorted((a, b) => a.place - b.place || 0);
}

/**
 * The global enhancers of one kind. Those bound to a token such as `APP_GUARD` come before those of `useGlobalGuards`.
 */
export function globalHooks(application: Application, search: Search, token: string, method: string): Hook[] {
  const providers = search.objects("provide", token);
  return [
    ...application
      .providers(providers)
      .flatMap(({ provider, when }) => provided(provider, search).map((handler) => ({ handler, when }))),
    ...application
      .calls(method)
      .flatMap((call) =>
        call.arguments.map((handler) => ({ handler, when: call.conditionBeside(call.receiver.calls[0]) })),
      ),
  ];
}

/** The paths of a method, under its controller and the module that `RouterModule` gives a path. */
export function declaredPaths({ decorator, owner }: Decorated, search: Search): string[] {
  const paths = (given: Expression | undefined): string[] => (given?.isGiven() ? pathsIn(given) : [""]);
  const options = decoratorsNamed(owner, "Controller")[0]?.argument(0);
  const bases = paths(isOptions(options) ? options!.property("path") : options);
  const routers = search.callsBesideImport(CORE, "register").filter(({ receiver }) => receiver.path === "RouterModule");
  const prefix = routers.map((call) => modulePath(call.argument(0), owner)).find(Boolean) ?? "";
  return bases.flatMap((base) => paths(decorator.argument(0)).map((path) => joinPaths(prefix, base, path)));
}

function isOptions(given: Expression | undefined): boolean {
  return given !== undefined && given.isObject() && given.elements()[0] === given;
}

function modulePath(routes: Expression, controller: Expression): string | undefined {
  for (const route of routes.elements().filter((each) => each.isKnown())) {
    const [module, path] = isOptions(route)
      ? [route.property("module"), pathsIn(route.property("path"))[0]!]
      : [route, "/"];
    if (listed(module, "controllers").some((each) => each.mayBe(controller))) return path;
    const inner = isOptions(route) ? modulePath(route.property("children"), controller) : undefined;
    if (inner !== undefined) return joinPaths(path, inner);
  }
  return undefined;
}

export function wholePaths(application: Application, route: Route, method: Expression): string[] {
  const [prefixed] = application.calls("setGlobalPrefix");
  const excluded = prefixed?.argument(1).property("exclude").elements() ?? [];
  const hasPrefix =
    prefixed &&
    anyOf(excluded.filter((each) => each.constant() ?? each.isObject()).map((each) => takes(each, route, false))) !==
      true;
  const prefix = hasPrefix ? pathsIn(prefixed.argument(0))[0]! : "";
  return versionsOf(application, route.controller, method).map((version) => joinPaths(prefix, version, route.path));
}

function versionsOf(application: Application, controller: Expression, method: Expression): string[] {
  const [enabled] = application.calls("enableVersioning");
  const options = enabled?.argument(0);
  if (!options || !application.hasVersionsInPaths()) return [""];
  const declared = decoratorsNamed(controller, "Controller")[0]?.argument(0);
  const version = [
    decoratorsNamed(method, "Version")[0]?.argument(0),
    isOptions(declared) ? declared!.property("version") : undefined,
    options.property("defaultVersion"),
  ].find((each) => each?.isGiven());
  const prefix = options.property("prefix");
  const word = prefix.isFalse() ? "" : prefix.isGiven() ? (prefix.constant() ?? UNKNOWN_PART) : "v";
  return (version?.elements() ?? [undefined]).map((each) =>
    !each || each.name() === "VERSION_NEUTRAL" ? "" : each.constant() ? word + each.constant() : pathsIn(each)[0]!,
  );
}

/** Whether a controller, a path or `{ path, method }` matches the route. */
function takes(given: Expression, route: Route, isPrefix: boolean): boolean | Condition {
  if (decoratorsNamed(given, "Controller").length > 0) return given.mayBe(route.controller);
  if (!isOptions(given)) return covers(pathsIn(given)[0]!, route.path, isPrefix);
  const method = given.property("method").name() ?? ANY_METHOD;
  const fits =
    [ANY_METHOD, route.method].includes(method) || (route.method === ANY_METHOD && words(`the method is ${method}`));
  const covered = fits && covers(pathsIn(given.property("path"))[0]!, route.path, false);
  return fits && covered && (whenAll(fits, covered) ?? true);
}

/** What `app.use` adds runs before what the modules apply. */
export function middlewareOf(application: Application, route: Route, request: Request, search: Search): Layer[] {
  const global = application.calls("use").flatMap((call) => {
    const { paths = ["/"], handlers } = splitPath(call.arguments);
    const fits = anyOf(paths.map((path) => covers(path, request.path, true)));
    const facts = [expressRequest(request, paths.length === 1 ? pathUnder(paths[0]!, request.path) : undefined)];
    return fits
      ? handlers.map((handler) => ({
          handler,
          facts,
          when: whenAll(call.conditionBeside(call.receiver.calls[0]), fits),
        }))
      : [];
  });
  const chains = search.calls(COMMON, "forRoutes").toSorted((a, b) => a.order(b) ?? 0);
  const applied = application
    .own(chains, (call) => call.argument(0))
    .flatMap((call): Hook[] => {
      // Without the package's types, `consumer.apply(…)` reads as a call of `consumer` itself.
      const links = [...call.receiver.calls, call].map((each) => ({
        arguments: each.arguments,
        name: each.name === "()" ? "apply" : each.name,
      }));
      const given = (name: string): Expression[] =>
        links
          .slice(links.findLastIndex((each) => each.name === "apply"))
          .flatMap((each) => (each.name === name ? each.arguments : []))
          .flatMap((each) => each.elements());
      const fits = anyOf(given("forRoutes").map((each) => takes(each, route, true)));
      const excluded = anyOf(given("exclude").map((each) => takes(each, route, false)));
      if (!fits || excluded === true) return [];
      const when = whenAll(call.conditionBeside(), fits, excluded ? not(excluded) : undefined);
      return given("apply").map((handler) => ({
        when,
        // It is mounted at each route's own path, so only the original URL is known.
        facts: [expressRequest(request, undefined)],
        ...(handler.isFunction() ? { handler } : methodOf(handler, "use")),
      }));
    });
  return [...global, ...applied]
    .flatMap((hook) => hook.handler.elements().map((handler) => ({ ...hook, handler })))
    .map((hook) => ({ ...hook, kind: "middleware", signature: EXPRESS }));
}

/**
 * The hook for an enhancer. For the project's class it is one method, named after the class. A package's class is used
 * whole.
 */
export function methodOf(given: Expression, method: string): Hook {
  const isOfPackage = given.origins().length > 0 || !given.isKnown();
  if (isOfPackage) return { handler: given };
  return { handler: given.instance().property(method), name: given.factoryName() ?? given.name() };
}
