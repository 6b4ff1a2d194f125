// What the calls of a project add to its routers, in any dialect.
import { remember } from "../../base/collections.js";
import type { Expression, LibraryCall, PackageValue, Search } from "../code.js";
import type { Hook, Request, Signature } from "../entries.js";
import type { Fact } from "../facts.js";
import type { PathRules } from "./path-patterns.js";

/** What one call adds to its router. */
export interface Addition {
  /** Relative to the router's mount point. */
  paths: string[];
  handlers: Expression[];
  /** Whether it also matches everything under its paths. */
  isPrefix?: boolean;
  /** The regular expressions that it is given in place of paths. */
  patterns?: RegExp[];
}

export interface Mounted {
  router: PackageValue;
  /** Whether its middleware runs only for its own routes. */
  keepsToItself?: boolean;
}

/** The ways in which one package's routers differ from another's. */
export interface Dialect {
  packages: string[];
  signature: Signature;
  seesErrors?: true;
  pathRules?: PathRules;
  /** Whether an application takes Fetch API requests, so that another server may pass its own to it. */
  takesFetch?: true;
  /** The methods that add middleware or mount a router, besides `all`. */
  adders: string;
  /** The methods that add a route and are not named after an HTTP method. */
  routeAdders?: string;
  read(call: LibraryCall, search: Search): Addition | undefined;
  /** The HTTP methods that a route takes. */
  methodsOf(call: LibraryCall): string[];
  /** The routers that a handler mounts when it is added to `parent`. */
  mounted(handler: Expression, parent: PackageValue): Mounted[];
  /** Whether a handler looks like a router, for when it cannot be traced to one. */
  isRouter?(handler: Expression): boolean;
  /** Whether requests come to it without another router in front. */
  isApp(router: PackageValue): boolean;
  /** Whether an option makes it choose among its routes by more than their order and their paths. */
  picksRoutes?(router: PackageValue): boolean;
  /** Whether it takes the prefix off the path before it runs what is mounted there. */
  stripsPrefix(router: PackageValue): boolean;
  /**
   * What is known about the request or the context that middleware is given. `seen` is the path without the prefixes
   * that were stripped.
   */
  requestFact(request: Request, seen: string | undefined): Fact;
  /** The middleware that a package's function combined into one. */
  combined?(made: LibraryCall): Expression[] | undefined;
  /** The hook for a handler that takes only errors. It sees those of what was added before it. */
  errorHook?(handler: Expression): Hook | undefined;
  /** What handles the errors of the whole router. */
  errorHooks?(router: PackageValue, search: Search): Hook[];
  /** What the function that `param` adds is given. */
  parameterSignature?: Signature;
}

export interface Added extends Addition {
  call: LibraryCall;
  router: PackageValue;
}

const addedBy = new WeakMap<LibraryCall, Added | undefined>();
const additionsByDialect = new WeakMap<Search, Map<Dialect, Added[]>>();

export function flattened(dialect: Dialect, handlers: Expression[]): Expression[] {
  return handlers
    .flatMap((each) => each.elements())
    .filter((each) => each.isGiven())
    .flatMap((each) => {
      const made = each.origins()[0]?.calls.at(-1);
      const parts = made && dialect.combined?.(made);
      return parts ? flattened(dialect, parts) : [each];
    });
}

/** What a call adds, if it adds anything. */
export function read(dialect: Dialect, call: LibraryCall, search: Search): Added[] {
  const added = remember(addedBy, call, () => {
    const addition = dialect.read(call, search);
    return addition && { ...addition, call, router: call.receiver, handlers: flattened(dialect, addition.handlers) };
  });
  return added ? [added] : [];
}

/** Middleware, mounted routers, and the routes that take any method. */
export function allAdditions(dialect: Dialect, search: Search): Added[] {
  return remember(
    remember(additionsByDialect, search, () => new Map()),
    dialect,
    () =>
      [...search.calls(dialect.packages, dialect.adders), ...search.callsBesideImport(dialect.packages, "all")].flatMap(
        (call) => read(dialect, call, search),
      ),
  );
}

/** The routes of any router that may match one of this route's requests, including this route. */
export function routesBeside(dialect: Dialect, search: Search, { call }: Added, { method, path }: Request): Added[] {
  const names = [method.toLowerCase(), "all", ...(dialect.routeAdders?.split(" ") ?? [])];
  const calls = new Set([
    ...search.callsLike(call),
    ...names.flatMap((name) => search.routes(dialect.packages, name, path)),
  ]);
  const takesMethod = (other: LibraryCall): boolean =>
    dialect.methodsOf(other).some((each) => ["ALL", method].includes(each.toUpperCase()));
  return [...calls].filter(takesMethod).flatMap((other) => read(dialect, other, search));
}

export function isRoute(dialect: Dialect, { call }: Added): boolean {
  return !dialect.adders.split(" ").includes(call.name);
}
