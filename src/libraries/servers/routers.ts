// What Express, Koa and Hono share: routers that run their middleware in the order in which it was added, and that are mounted on others.
import { once } from "../../base/collections.js";
import { words, type Condition } from "../../flow/conditions.js";
import { CLIENT } from "../../flow/model.js";
import type { Expression, LibraryCall, PackageValue, Search } from "../code.js";
import type { Hook, Layer, Registers, Request, Shadow, Start } from "../entries.js";
import type { Fact } from "../facts.js";
import { allAdditions, flattened, isRoute, read, routesBeside, type Added, type Dialect } from "./additions.js";
import { withoutExceptions } from "./exceptions.js";
import { behindFront } from "./fronts.js";
import { matchesPattern, pathText } from "./path-texts.js";
import { anyOf, covers, joinPaths, pathsIn, pathUnder, requestStart, UNKNOWN_PART, whenAll } from "./paths.js";

export type { Dialect, Mounted } from "./additions.js";

/** The position of a route or a router among the additions to its router. */
interface Position {
  added: Added;
  /** Its place among the handlers of `added`. */
  index: number;
  /** The route's path from this router's mount point. */
  path: string;
}

/** A hook, and the path under the prefix that it is mounted at. */
interface Placed extends Hook {
  under?: string;
  /** Set if it answers every request for the route, and passes none on. */
  shadow?: Shadow;
}

/** The state for following one route's requests through the routers. */
interface Visit {
  dialect: Dialect;
  search: Search;
  route: Added;
  /** The additions that may run for those requests, on any router. */
  additions(): Added[];
}

const MOST_MOUNTS = 12;
/** Packages of settings. Their values are strings, and never middleware. */
const SETTINGS = ["node:process", "config", "@nestjs/config", "convict", "nconf"];

/** Splits arguments into an optional leading path and the handlers. */
export function splitPath(given: Expression[]): { paths?: string[]; handlers: Expression[] } {
  const [first, ...rest] = given;
  const isHandler = (each: Expression): boolean =>
    each.isFunction() || !each.isGiven() || each.origins().some((origin) => !SETTINGS.includes(origin.package));
  const items = first?.elements() ?? [];
  const isPath = items.length > 0 && (rest.length > 0 || first!.template() !== undefined) && !items.some(isHandler);
  return isPath ? { paths: pathsIn(first!), handlers: rest } : { handlers: given };
}

/** The regular expressions that an argument gives, if it gives nothing else. */
export function patternsIn(given: Expression): RegExp[] | undefined {
  const patterns = given.elements().map((each) => each.pattern());
  return patterns.every((each) => each !== undefined) ? patterns : undefined;
}

/** The calls of these methods on one router. */
export function callsOn(router: PackageValue, search: Search, packages: string[], names: string): LibraryCall[] {
  return search.calls(packages, names).filter((call) => call.receiver.isOfSameObject(router));
}

export function routeEntry(dialect: Dialect, handlersOf = (call: LibraryCall) => call.arguments): Registers {
  return {
    kind: "route",
    actor: CLIENT,
    signature: dialect.signature,
    handler(call) {
      const last = flattened(dialect, handlersOf(call)).findLast((each) => !dialect.errorHook?.(each));
      return last && last.template() === undefined && dialect.mounted(last, call.receiver).length === 0
        ? last
        : undefined;
    },
    starts: (call, search) => read(dialect, call, search).flatMap((added) => startsOf(dialect, added, search)),
  };
}

/** The paths by which a request reaches the last handler of a call that adds middleware or a route. */
export function startsThrough(dialect: Dialect, call: LibraryCall, method: string, search: Search): Start[] {
  return read(dialect, call, search).flatMap((added) => startsFor(dialect, added, [method], search));
}

/** The paths to a route that a package adds to one of the project's routers during `call`. */
export function startsOnRouter(
  dialect: Dialect,
  route: Omit<Added, "handlers">,
  method: string,
  search: Search,
): Start[] {
  return startsFor(dialect, { ...route, handlers: [search.unknown] }, [method], search);
}

/** A route that passes its requests on to a later one with the same path is only middleware for that one. */
function startsOf(dialect: Dialect, added: Added, search: Search): Start[] {
  const methods = dialect.methodsOf(added.call);
  const isPassedOnTo = (other: Added): boolean =>
    other.paths.join() === added.paths.join() &&
    dialect.methodsOf(other.call).join() === methods.join() &&
    (added.call.order(other.call) ?? 0) < 0;
  const last = added.handlers.at(-1);
  const others = (): Added[] => search.callsLike(added.call).flatMap((other) => read(dialect, other, search));
  const isMiddleware =
    added.call.name !== "all" &&
    last &&
    search.passing(last, dialect.signature) === "goes on" &&
    others().some(isPassedOnTo);
  return isMiddleware ? [] : startsFor(dialect, added, methods, search);
}

function startsFor(dialect: Dialect, route: Added, methods: string[], search: Search): Start[] {
  const index = route.handlers.findLastIndex((each) => !dialect.errorHook?.(each));
  return route.paths
    .flatMap((path) => waysTo(dialect, search, [{ added: route, index, path }]))
    .flatMap((way) => {
      const [{ added: first, path }] = way as [Position];
      const whole = joinPaths(dialect.isApp(first.router) ? "" : UNKNOWN_PART, path);
      return methods.map((method): Start => {
        const start = requestStart(method, whole, (request) => layersOn(visit, way, request));
        const additions = once(() => [
          ...new Set([
            ...allAdditions(dialect, search),
            ...routesBeside(dialect, search, route, start.request!),
            route,
          ]),
        ]);
        const visit: Visit = { dialect, search, route, additions };
        return {
          ...(dialect.takesFetch ? behindFront(start, first.router, search) : start),
          ...(methods.length > 1 && { facts: [dialect.requestFact(start.request!, undefined)] }),
          isUnmounted: !dialect.isApp(first.router),
          shadow: () => way.flatMap((at) => hooksAround(visit, at).before).find(({ shadow }) => shadow)?.shadow,
        };
      });
    });
}

/** Extends a path through routers outwards, until it starts at one that is not mounted anywhere. */
function waysTo(dialect: Dialect, search: Search, way: Position[]): Position[][] {
  const [{ added: inner, path }] = way as [Position];
  const mounts = allAdditions(dialect, search)
    .filter((added) => way.length < MOST_MOUNTS && way.every((at) => at.added !== added))
    .flatMap((added) =>
      added.handlers.flatMap((handler, index) =>
        dialect.mounted(handler, added.router).some(({ router }) => router.isOfSameObject(inner.router))
          ? added.paths.map((prefix) => ({ added, index, path: joinPaths(prefix, path) }))
          : [],
      ),
    );
  return mounts.length === 0 ? [way] : mounts.flatMap((mount) => waysTo(dialect, search, [mount, ...way]));
}

function additionsOn({ additions }: Visit, router: PackageValue): Added[] {
  return additions().filter((added) => added.router.isOfSameObject(router));
}

function inOrder(additions: Added[]): Added[] {
  return additions.toSorted((a, b) => a.call.order(b.call) ?? 0);
}

function layersOn(visit: Visit, way: Position[], request: Request): Layer[] {
  const { dialect } = visit;
  const strips = (at: Position | undefined): boolean => at !== undefined && dialect.stripsPrefix(at.added.router);
  let seen = request.path;
  return way.flatMap((at, index) => {
    if (strips(at) || strips(way[index - 1])) seen = at.path;
    return layersAt(visit, at).flatMap((layer): Layer[] => {
      if (layer.kind === "catch") return [layer];
      // The function that `param` adds may be given the parameter's value first.
      const position = (layer.signature ?? dialect.signature).parameters.findIndex(Boolean);
      const facts = Array.from({ length: position + 1 }, (): Fact | undefined => undefined);
      facts[position] = dialect.requestFact(request, strips(at) ? (layer as Placed).under : seen);
      return withoutExceptions({ ...layer, facts }, request, visit.search).map((hook) => asTest(dialect, hook) ?? hook);
    });
  });
}

/** In combined middleware, a function that takes no `next` refuses by returning false. */
function asTest({ signature }: Dialect, hook: Hook): Layer | undefined {
  const isTest = hook.isCombined && hook.handler.isFunction() && hook.handler.parameters().length <= signature.next!;
  return isTest ? { ...hook, kind: "before", refuses: { thrown: "Error" } } : undefined;
}

/** What the other calls on one router add for the request. */
function hooksAround(visit: Visit, { added, path }: Position): { before: Placed[]; after: Placed[] } {
  const [before, after]: [Placed[], Placed[]] = [[], []];
  const others = additionsOn(visit, added.router).filter((other) => other !== added && fitOf(visit, other, path));
  for (const other of inOrder(others)) {
    const order = other.call.order(added.call);
    if (order === 0) continue;
    const doubt = order === undefined ? words("it was added in time") : undefined;
    const hooks = hooksFor(visit, other, path, whenAll(doubt, other.call.conditionBeside(added.call)), []);
    if (order === undefined || order < 0) before.push(...hooks);
    if (order === undefined || order > 0) after.push(...hooks);
  }
  return { before, after };
}

function layersAt(visit: Visit, at: Position): Layer[] {
  const { dialect, search } = visit;
  const { added, index, path } = at;
  const router = added.router;
  const isOwn = added === visit.route;
  const { before, after } = hooksAround(visit, at);
  const own = (handlers: Expression[]): Placed[] =>
    hooksIn(visit, { ...added, handlers, paths: [""], isPrefix: true }, path, undefined, []).map((hook) =>
      isOwn ? hook : { ...hook, under: hook.under === path ? pathWithin(added, path) : undefined },
    );
  if (isOwn) before.push(...parameterHooks(dialect, search, router, path).map((hook) => ({ ...hook, under: path })));
  before.push(...own(added.handlers.slice(0, index)));
  after.unshift(...own(added.handlers.slice(index + 1)));

  const catching = [
    ...after.flatMap(({ handler, when }) => {
      const hook = dialect.errorHook?.(handler);
      return hook ? [{ ...hook, when }] : [];
    }),
    ...(dialect.errorHooks?.(router, search) ?? []),
  ];
  const { seesErrors, signature } = dialect;
  return [
    ...(catching.length > 0 ? [{ kind: "catch", runs: "until handled", hooks: catching } as const] : []),
    ...before
      .filter(({ handler, shadow }) => !shadow && !dialect.errorHook?.(handler))
      .map((hook): Layer => ({ kind: "middleware", signature, seesErrors, ...hook })),
  ];
}

function fitOf({ dialect }: Visit, { paths, patterns, isPrefix = false }: Added, path: string): boolean | Condition {
  const answers = patterns?.map((pattern) => matchesPattern(pathText(path), pattern)) ?? [undefined];
  // Middleware also needs the match to start the path and end at a whole part, which a plain test cannot confirm.
  if (answers.every((each) => each === false) || (answers.includes(true) && !isPrefix)) return answers.includes(true);
  return anyOf(paths.map((each) => covers(each, path, isPrefix, dialect.pathRules)));
}

/** The hooks of an addition that a request for `path` passes on its way to a later route. */
function hooksFor(visit: Visit, added: Added, path: string, outer: Condition | undefined, above: Added[]): Placed[] {
  const { dialect, search } = visit;
  const fits = fitOf(visit, added, path);
  if (!fits || added === visit.route || above.some(({ call }) => call === added.call)) return [];
  const handlers = added.handlers.filter((each) => !dialect.errorHook?.(each));
  const passings = handlers.map((each) => search.passing(each, dialect.signature));
  const last = passings.findIndex((each, at) => each === "never" && handlers[at]!.isSureElement());
  const skipping = passings.slice(0, last < 0 ? undefined : last).lastIndexOf("skips");
  if (last >= 0 && skipping < 0 && fits === true && !outer && answersFirst(visit, [...above, added])) {
    const [method] = isRoute(dialect, added) ? dialect.methodsOf(added.call) : [];
    const label = method && `${method.toUpperCase()} ${joinPaths(added.paths[0]!)}`;
    return [{ handler: handlers[last]!, shadow: { label, call: added.call } }];
  }
  if (!isRoute(dialect, added)) return hooksIn(visit, added, path, outer, above, fits);
  // If a request reaches a later route, this route's final handler cannot have answered it.
  const isEnded = last >= 0 || (passings.at(-1) === "unknown" && added.call.name !== "all");
  return hooksIn(
    visit,
    { ...added, handlers: isEnded ? handlers.slice(0, skipping + 1) : handlers },
    path,
    outer,
    above,
    fits,
  );
}

/** Whether order and paths alone decide that the last of these additions comes before the route. */
function answersFirst({ dialect, route }: Visit, way: Added[]): boolean {
  const texts = ({ call }: Added): Expression[] =>
    [...call.receiver.calls, call]
      .flatMap((link) => link.arguments.slice(0, 2))
      .flatMap((each) => each.elements())
      .filter((each) => each.template() !== undefined);
  // A router may tell `/orders/` from `/orders`.
  const hasLastSlash = (added: Added): boolean => texts(added).some((each) => /.\/$/.test(each.template()!));
  const earlier = way.at(-1)!;
  const isItself = earlier.call.isWrittenAs(route.call) && earlier.paths.join() === route.paths.join();
  return (
    !isItself &&
    way.flatMap(texts).every((each) => each.constant() !== undefined) &&
    !way.some(({ router }) => dialect.picksRoutes?.(router)) &&
    (hasLastSlash(earlier) === hasLastSlash(route) || earlier.isPrefix === true)
  );
}

/**
 * The handlers of an addition, and its routers' hooks for `path`. A router with no matching route still runs its
 * middleware.
 */
function hooksIn(
  visit: Visit,
  added: Added,
  path: string,
  outer: Condition | undefined,
  above: Added[],
  fits: true | Condition = true,
): Placed[] {
  const { dialect } = visit;
  return added.handlers.flatMap((handler): Placed[] => {
    const [mounted, another] = dialect.mounted(handler, added.router);
    const under = added.isPrefix || above.length === 0 ? pathWithin(added, path) : undefined;
    const listed = handler.conditionInList();
    if (!mounted) return dialect.isRouter?.(handler) ? [] : [{ handler, when: whenAll(outer, fits, listed), under }];
    const inners = additionsOn(visit, mounted.router).map((inner) => {
      const paths = added.paths.flatMap((at) => inner.paths.flatMap((each) => pathsUnder(dialect, added, at, each)));
      return inner === visit.route ? inner : { ...inner, paths, patterns: undefined };
    });
    const isFor = (inner: Added): boolean => inner !== visit.route && fitOf(visit, inner, path) !== false;
    const routed = mounted.keepsToItself
      ? anyOf(
          inners.filter((inner) => isRoute(dialect, inner) && isFor(inner)).map((inner) => fitOf(visit, inner, path)),
        )
      : true;
    if (!routed) return [];
    return inOrder(inners.filter(isFor))
      .flatMap((inner) => {
        const when = whenAll(outer, routed, inner.call.conditionBeside(added.call));
        return hooksFor(visit, inner, path, when, [...above, added]);
      })
      .filter((hook) => !dialect.errorHook?.(hook.handler) && !(hook.shadow && (another || listed)));
  });
}

/**
 * The full paths of an inner route. A router that strips its prefix sees `/` for the prefix itself, which `/{*rest}`
 * matches.
 */
function pathsUnder(dialect: Dialect, mount: Added, prefix: string, path: string): string[] {
  const takesRoot = dialect.stripsPrefix(mount.router) && covers(path, "/", false) === true;
  return [...new Set([joinPaths(prefix, path), ...(takesRoot ? [joinPaths(prefix)] : [])])];
}

/** The path that is left once an addition's prefix is taken off. */
function pathWithin({ paths, isPrefix }: Added, path: string): string | undefined {
  if (!isPrefix) return path;
  const [prefix, other] = paths.filter((each) => covers(each, path, true));
  return prefix !== undefined && other === undefined ? pathUnder(prefix, path) : undefined;
}

function parameterHooks(dialect: Dialect, search: Search, router: PackageValue, path: string): Hook[] {
  const names = [...path.matchAll(/:(\w+)/g)].map(([, name]) => name);
  const { parameterSignature: signature, packages } = dialect;
  const calls = signature && names.length > 0 ? callsOn(router, search, packages, "param") : [];
  return names.flatMap((name) =>
    calls
      .filter((call) => pathsIn(call.argument(0)).includes(name!))
      .map((call) => ({ handler: call.argument(1), signature })),
  );
}
