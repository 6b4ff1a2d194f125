// What the calls of a project add to its routers, in any dialect.
import { remember } from "../../base/collections.js";
import type { Expression, LibraryCall, PackageValue, Search } from "../code.js";
import type { Hook, Request, Signature } from "../entries.js";
import type { Fact } from "../facts.js";
import type { PathRules } from "./path-patterns.js";

/** What one call adds to its router. */
export interface Addition {
  /** From the router's mount point. */
  paths: string[];
  handlers: Expression[];
  /** Whether it also takes all that lies under its paths. */
  isPrefix?: boolean;
  /** The regular expressions that it is given in place of paths. */
  patterns?: RegExp[];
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
  /** Whether an application takes requests of the Fetch API, so that another server may hand it its own. */
  takesFetch?: true;
  /** The methods that add middleware or mount a router, beside `all`. */
  adders: string;
  /** The methods that add a route and are not named for its method of HTTP. */
  routeAdders?: string;
  read(call: LibraryCall, search: Search): Addition | undefined;
  /** For a route, the methods of HTTP that it takes. */
  methodsOf(call: LibraryCall): string[];
  /** The routers that a handler stands for, where `parent` is given it. */
  mounted(handler: Expression, parent: PackageValue): Mounted[];
  /** Whether a handler is written as a router, where it cannot be traced to one. */
  isRouter?(handler: Expression): boolean;
  /** Whether requests come to it without another router in front. */
  isApp(router: PackageValue): boolean;
  /** Whether an option makes it choose among its routes by more than their order and their paths. */
  picksRoutes?(router: PackageValue): boolean;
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

/** The routes of any router that may take a request of this one, itself among them. */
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
