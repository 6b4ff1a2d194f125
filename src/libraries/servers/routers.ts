// What Express, Koa and Hono share: routers that run their middleware in the order in which it was added, and that are mounted on others.
import { remember } from "../../base/collections.js";
import { words, type Condition } from "../../flow/conditions.js";
import { CLIENT } from "../../flow/model.js";
import type { Expression, LibraryCall, PackageValue, Search } from "../code.js";
import type { Hook, Layer, Registers, Request, Signature, Start } from "../entries.js";
import type { Fact } from "../facts.js";
import { withoutExceptions } from "./exceptions.js";
import type { PathRules } from "./path-patterns.js";
import { anyOf, covers, joinPaths, pathsIn, pathUnder, requestStart, UNKNOWN_PART, whenAll } from "./paths.js";

/** What one call adds to its router. */
export interface Addition {
  /** From the router's mount point. */
  paths: string[];
  handlers: Expression[];
  /** Whether it also takes all that lies under its paths. */
  isPrefix?: boolean;
}

export interface Mounted {
  router: PackageValue;
  /** Whether its middleware runs only for its own routes. */
  keepsToItself?: boolean;
}

/** What tells one package's routers from another's. */
export interface Dialect {
  packages: string[];
  signature: Signature;
  seesErrors?: true;
  pathRules?: PathRules;
  /** The methods that add middleware or mount a router, beside `all`. */
  adders: string;
  read(call: LibraryCall, search: Search): Addition | undefined;
  /** For a route, the methods of HTTP that it takes. */
  methodsOf(call: LibraryCall): string[];
  /** The routers that a handler stands for, where `parent` is given it. */
  mounted(handler: Expression, parent: PackageValue): Mounted[];
  /** Whether a handler is written as a router, where it cannot be traced to one. */
  isRouter?(handler: Expression): boolean;
  /** Whether requests come to it without another router in front. */
  isApp(router: PackageValue): boolean;
  /** Whether it takes the prefix off the path before it runs what is mounted there. */
  stripsPrefix(router: PackageValue): boolean;
  /**
   * What is fixed of the request or context that middleware is given.
   * @param seen The path without the prefixes that were taken off.
   */
  requestFact(request: Request, seen: string | undefined): Fact;
  /** The middleware that a package's function made into one. */
  combined?(made: LibraryCall): Expression[] | undefined;
  /** A handler that takes only errors, and those of what was added before it. */
  errorHook?(handler: Expression): Hook | undefined;
  /** What handles the errors of the whole router. */
  errorHooks?(router: PackageValue, search: Search): Hook[];
  /** What the function that `param` adds is given. */
  parameterSignature?: Signature;
}

interface Added extends Addition {
  call: LibraryCall;
}

/** Where a route or a router stands among what its router was given. */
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
}

const MOST_MOUNTS = 12;
/** What these give is text, never middleware. */
const SETTINGS = ["node:process", "config", "@nestjs/config", "convict", "nconf"];

const additionsByDialect = new WeakMap<Search, Map<Dialect, Added[]>>();

/** Tells a leading path from the handlers, where the path may be left out. */
export function splitPath(given: Expression[]): { paths?: string[]; handlers: Expression[] } {
  const [first, ...rest] = given;
  const isHandler = (each: Expression): boolean =>
    each.isFunction() || !each.isGiven() || each.origins().some((origin) => !SETTINGS.includes(origin.package));
  const items = first?.elements() ?? [];
  const isPath = items.length > 0 && (rest.length > 0 || first!.template() !== undefined) && !items.some(isHandler);
  return isPath ? { paths: pathsIn(first!), handlers: rest } : { handlers: given };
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

/** The ways by which a request reaches the last handler of a call that adds middleware or a route. */
export function startsThrough(dialect: Dialect, call: LibraryCall, method: string, search: Search): Start[] {
  return read(dialect, call, search).flatMap((added) => startsFor(dialect, added, [method], search));
}

function flattened(dialect: Dialect, handlers: Expression[]): Expression[] {
  return handlers
    .flatMap((each) => each.elements())
    .filter((each) => each.isGiven())
    .flatMap((each) => {
      const made = each.origins()[0]?.calls.at(-1);
      const parts = made && dialect.combined?.(made);
      return parts ? flattened(dialect, parts) : [each];
    });
}

function read(dialect: Dialect, call: LibraryCall, search: Search): Added[] {
  return call.rounds().flatMap((round) => {
    const addition = dialect.read(round, search);
    return addition ? [{ ...addition, call, handlers: flattened(dialect, addition.handlers) }] : [];
  });
}

function allAdditions(dialect: Dialect, search: Search): Added[] {
  return remember(
    remember(additionsByDialect, search, () => new Map()),
    dialect,
    () =>
      [...search.calls(dialect.packages, dialect.adders), ...search.callsBesideImport(dialect.packages, "all")].flatMap(
        (call) => read(dialect, call, search),
      ),
  );
}

/** The other routes that its router has for its method. */
function routesBeside(dialect: Dialect, search: Search, { call }: Added): Added[] {
  const others = call.name === "all" ? [] : search.callsLike(call).filter((other) => other.order(call) !== 0);
  const isForMethod = (other: LibraryCall): boolean =>
    dialect.methodsOf(other).join() === dialect.methodsOf(call).join();
  return others.filter(isForMethod).flatMap((other) => read(dialect, other, search));
}

function takesNext({ signature }: Dialect, { handlers }: Added): boolean {
  const last = handlers.at(-1);
  return last !== undefined && (last.isFunction() ? last.parameters().length > signature.next! : last.isKnown());
}

function startsOf(dialect: Dialect, added: Added, search: Search): Start[] {
  const isPassedOnTo = (other: Added): boolean =>
    other.paths.join() === added.paths.join() && (added.call.order(other.call) ?? 0) < 0;
  if (takesNext(dialect, added) && routesBeside(dialect, search, added).some(isPassedOnTo)) return [];
  return startsFor(dialect, added, dialect.methodsOf(added.call), search);
}

function startsFor(dialect: Dialect, added: Added, methods: string[], search: Search): Start[] {
  const index = added.handlers.findLastIndex((each) => !dialect.errorHook?.(each));
  return added.paths
    .flatMap((path) => waysTo(dialect, search, [{ added, index, path }]))
    .flatMap((way) => {
      const [{ added: first, path }] = way as [Position];
      const whole = joinPaths(dialect.isApp(first.call.receiver) ? "" : UNKNOWN_PART, path);
      const layers = (request: Request): Layer[] => layersOn(dialect, search, way, request);
      return methods.map((method) => requestStart(method, whole, layers));
    });
}

/** Lengthens a way through routers, the outermost first, until it begins at one that is mounted nowhere. */
function waysTo(dialect: Dialect, search: Search, way: Position[]): Position[][] {
  const [{ added: inner, path }] = way as [Position];
  const mounts = allAdditions(dialect, search)
    .filter((added) => way.length < MOST_MOUNTS && way.every((at) => at.added !== added))
    .flatMap((added) =>
      added.handlers.flatMap((handler, index) =>
        dialect.mounted(handler, added.call.receiver).some(({ router }) => router.isOfSameObject(inner.call.receiver))
          ? added.paths.map((prefix) => ({ added, index, path: joinPaths(prefix, path) }))
          : [],
      ),
    );
  return mounts.length === 0 ? [way] : mounts.flatMap((mount) => waysTo(dialect, search, [mount, ...way]));
}

function additionsOn(dialect: Dialect, search: Search, router: PackageValue): Added[] {
  return inOrder(allAdditions(dialect, search).filter(({ call }) => call.receiver.isOfSameObject(router)));
}

function inOrder(additions: Added[]): Added[] {
  return additions.toSorted((a, b) => a.call.order(b.call) ?? 0);
}

function layersOn(dialect: Dialect, search: Search, way: Position[], request: Request): Layer[] {
  const strips = (at: Position | undefined): boolean =>
    at !== undefined && dialect.stripsPrefix(at.added.call.receiver);
  let seen = request.path;
  return way.flatMap((at, index) => {
    if (strips(at) || strips(way[index - 1])) seen = at.path;
    return layersAt(dialect, search, at, at === way.at(-1)).flatMap((layer): Layer[] => {
      if (layer.kind === "catch") return [layer];
      // The function that `param` adds may be given the parameter's value first.
      const position = (layer.signature ?? dialect.signature).parameters.findIndex(Boolean);
      const facts = Array.from({ length: position + 1 }, (): Fact | undefined => undefined);
      facts[position] = dialect.requestFact(request, strips(at) ? (layer as Placed).under : seen);
      return withoutExceptions({ ...layer, facts }, request);
    });
  });
}

function layersAt(dialect: Dialect, search: Search, { added, index, path }: Position, isRoute: boolean): Layer[] {
  const router = added.call.receiver;
  const [before, after]: [Placed[], Placed[]] = [[], []];
  // An earlier route that passes requests on is middleware to this one.
  const passing = (isRoute ? routesBeside(dialect, search, added) : []).filter(
    (other) => other.paths.some((each) => covers(each, path, false, dialect.pathRules)) && takesNext(dialect, other),
  );
  const all = inOrder([...additionsOn(dialect, search, router), ...passing]);
  for (const other of all) {
    // The rounds of a loop are one call.
    const order = other.call === added.call ? all.indexOf(other) - all.indexOf(added) : other.call.order(added.call);
    if (other === added || (order === 0 && !all.includes(added))) continue;
    const doubt = order === undefined ? words("it was added in time") : undefined;
    const hooks = hooksFor(dialect, search, other, path, whenAll(doubt, other.call.conditionBeside(added.call)), []);
    if (order === undefined || order < 0) before.push(...hooks);
    if (order === undefined || order > 0) after.push(...hooks);
  }
  const own = (handlers: Expression[]): Placed[] =>
    hooksFor(dialect, search, { ...added, handlers, paths: [""], isPrefix: true }, path, undefined, []).map((hook) =>
      isRoute ? hook : { ...hook, under: hook.under === path ? pathWithin(added, path) : undefined },
    );
  if (isRoute) before.push(...parameterHooks(dialect, search, router, path).map((hook) => ({ ...hook, under: path })));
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
      .filter(({ handler }) => !dialect.errorHook?.(handler))
      .map((hook): Layer => ({ kind: "middleware", signature, seesErrors, ...hook })),
  ];
}

/** The middleware of an addition that a request for `path` meets. A router that has no route for it still runs its own. */
function hooksFor(
  dialect: Dialect,
  search: Search,
  added: Added,
  path: string,
  outer: Condition | undefined,
  above: LibraryCall[],
): Placed[] {
  const fits = anyOf(added.paths.map((each) => covers(each, path, added.isPrefix === true, dialect.pathRules)));
  if (!fits || above.includes(added.call)) return [];
  return added.handlers.flatMap((handler): Placed[] => {
    const [mounted] = dialect.mounted(handler, added.call.receiver);
    const under = added.isPrefix || above.length === 0 ? pathWithin(added, path) : undefined;
    if (!mounted) return dialect.isRouter?.(handler) ? [] : [{ handler, when: whenAll(outer, fits), under }];
    if (mounted.keepsToItself) return [];
    return additionsOn(dialect, search, mounted.router)
      .flatMap((inner) => {
        const paths = added.paths.flatMap((at) => inner.paths.flatMap((each) => pathsUnder(dialect, added, at, each)));
        const when = whenAll(outer, inner.call.conditionBeside(added.call));
        return hooksFor(dialect, search, { ...inner, paths }, path, when, [...above, added.call]);
      })
      .filter((hook) => !dialect.errorHook?.(hook.handler));
  });
}

/** A router that is given the path without its prefix sees `/` for the prefix itself, which `/{*rest}` takes. */
function pathsUnder(dialect: Dialect, mount: Added, prefix: string, path: string): string[] {
  const takesRoot = dialect.stripsPrefix(mount.call.receiver) && covers(path, "/", false) === true;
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
