// Finds the project's routes and procedures that match a request.
import { remember } from "../../base/collections.js";
import type { Target } from "../../flow/code.js";
import type { Start } from "../../libraries/entries.js";
import {
  ANY_METHOD,
  closeness,
  HTTP_METHODS,
  joinPaths,
  likeness,
  UNKNOWN_PART,
} from "../../libraries/servers/paths.js";
import { ts } from "../../syntax/compiler.js";
import { argumentsOf, isInvocation } from "../../syntax/nodes.js";
import type { Resolver } from "../resolve/resolver.js";
import { closureTargets } from "../resolve/targets.js";
import { frameAt } from "../values/frames.js";
import { UNKNOWN_ITEM, type Closure, type Tracer, type Values } from "../values/value.js";
import { argumentsFor, withLayers } from "./around.js";
import {
  allOwnRegistrations,
  allRegistrations,
  exportedRegistrations,
  registeredBy,
  type Registration,
} from "./registrations.js";
import { invocationsNamed } from "./search.js";
import { sourceOf } from "./source.js";

export interface Route {
  registration: Registration;
  start: Start & Required<Pick<Start, "request">>;
}

const METHODS = HTTP_METHODS.toUpperCase().split(" ");

function routesOf(registrations: Registration[]): Route[] {
  return registrations.flatMap((registration) =>
    registration
      .starts()
      .flatMap(({ request, ...start }) => (request ? [{ registration, start: { ...start, request } }] : [])),
  );
}

/** The routes for a method, or all routes if there is none. With a path, those that cannot match may be left out. */
export function routesTaking(tracer: Tracer, method?: string, path?: string): Route[] {
  const { project } = tracer;
  const known = project.memo("routes", tracer, () => new Map<string, Route[]>());
  return remember(known, `${method} ${path}`, () => {
    const mayTake = (name: string): boolean =>
      !method || name.toUpperCase() === method || !METHODS.includes(name.toUpperCase());
    const registrations = allRegistrations(
      tracer,
      ({ kind, isProcedure }, name) => kind === "route" && !isProcedure && mayTake(name),
      (name) =>
        path !== undefined && [method, ANY_METHOD].some((each) => each?.toLowerCase() === name)
          ? project.routeCalls(name, path).filter((call) => !project.isInTest(call))
          : invocationsNamed(project, name),
    );
    return routesOf([...registrations, ...exportedRegistrations(tracer, "request", path)]).filter(
      ({ start: { request } }) =>
        request.path.startsWith("/") && (!method || [method, ANY_METHOD].includes(request.method)),
    );
  });
}

/** The routes that fit a path most closely. */
function closestRoutes(routes: Route[], fit: (path: string) => number): Route[] {
  const scores = routes.map(({ start: { request } }) => fit(request.path) - (request.method === ANY_METHOD ? 0.05 : 0));
  const best = Math.max(0, ...scores);
  return routes.filter((_, index) => scores[index] === best);
}

/**
 * The routes that a name such as `POST /api/orders` means.
 * @param isEnough Whether the packages' routes suffice, so that the project's own tables need no search.
 */
export function routesNamed(
  tracer: Tracer,
  method: string,
  path: string,
  isEnough: (found: Route[]) => boolean,
): Route[] {
  const among = (routes: Route[]): Route[] => {
    const exact = routes.filter(({ start }) => start.label === `${method} ${joinPaths(path)}`);
    return exact.length > 0 ? exact : closestRoutes(routes, (route) => likeness(route, path));
  };
  // A part that is withheld cannot be searched for.
  const likely = /.\/…/.test(path) ? [] : among(routesTaking(tracer, method, path));
  // Fall back on all the routes, since what looks like a path may be a route's name.
  const modelled = likely.length > 0 ? likely : among(routesTaking(tracer, method));
  const takesMethod = ({ start }: Route): boolean => [method, ANY_METHOD].includes(start.request.method);
  return isEnough(modelled)
    ? modelled
    : among([...modelled, ...routesOf(allOwnRegistrations(tracer)).filter(takesMethod)]);
}

/**
 * The handler of a request, with its middleware. There is none if several routes fit equally well.
 * @param hasUnknownBase Whether the path follows a base URL that is not constant, and so may end in a prefix.
 */
export function routeTargets(resolver: Resolver, method: string, path: string, hasUnknownBase = false): Target[] {
  // Ignore catch-all routes, such as a "not found" page, since they match any request.
  const routes = routesTaking(resolver.tracer, method, path).filter(
    ({ start }) => /\/[^:*…{/]/.test(start.request.path) || path === "/",
  );
  const answering = (among: Route[], fit: (route: string) => number): Route[] => {
    const closest = closestRoutes(among, fit);
    const running = closest.filter(({ start }) => !start.shadow?.());
    return running.length > 0 || closest.length === 0
      ? running
      : answering(
          among.filter((each) => !closest.includes(each)),
          fit,
        );
  };
  let found = answering(routes, (route) => closeness(route, path));
  if (found.length === 0 && hasUnknownBase) found = answering(routes, (route) => suffixCloseness(route, path));
  return targetsOfOnly(resolver, found);
}

/** How well the end of a route matches a path. That end must start with a fixed segment, not a parameter. */
function suffixCloseness(route: string, path: string): number {
  const parts = route.split("/").filter(Boolean);
  const tail = parts.slice(-path.split("/").filter(Boolean).length);
  return /^[^:*]/.test(tail[0] ?? ":") ? closeness(joinPaths(UNKNOWN_PART, ...tail), path) : -1;
}

/** The procedure at a path of a router, such as `["loans", "renew"]`, with its middleware. */
export function procedureTargets(resolver: Resolver, path: string[]): Target[] {
  const { tracer, project } = resolver;
  const members = (project.index().members.get(path.at(-1) ?? "") ?? []).filter(
    (member) => ts.isObjectLiteralExpression(member.parent) && !project.isInTest(member),
  );
  const values = members.flatMap((member) => tracer.declared(member, frameAt(tracer, member)));
  const found = proceduresAmong(tracer, values).filter(({ start }) => start.request.path === path.join("."));
  return targetsOfOnly(resolver, found);
}

/** The procedure that a value is, with its middleware. */
export function targetsOfProcedure(resolver: Resolver, values: Values): Target[] {
  return targetsOfOnly(resolver, proceduresAmong(resolver.tracer, values));
}

function proceduresAmong(tracer: Tracer, values: Values): Route[] {
  return routesOf(
    values.flatMap((value) =>
      value.kind === "external" && value.madeBy ? registeredBy(tracer, value.madeBy.node) : [],
    ),
  );
}

function targetsOfOnly(resolver: Resolver, found: Route[]): Target[] {
  return new Set(found.map(({ registration }) => registration.node)).size === 1 ? targetsOf(resolver, found[0]!) : [];
}

/** The project's functions among some values. A package's wrapper is replaced by the function that it wraps. */
export function handlersOf(tracer: Tracer, values: Values, depth = 0): Closure[] {
  return values.flatMap((value) => {
    if (value.kind === "closure") return [value];
    const made = value.kind === "external" && depth < 3 ? value.madeBy : undefined;
    if (!made || !isInvocation(made.node)) return [];
    const given = argumentsOf(made.node).map((each) =>
      handlersOf(tracer, tracer.valuesOf(each, made.frame), depth + 1),
    );
    return given.findLast((closures) => closures.length > 0) ?? [];
  });
}

function targetsOf(resolver: Resolver, { registration, start }: Route): Target[] {
  const { node, handler, signature } = registration;
  const { values, frame } = sourceOf(handler);
  const items = signature ? argumentsFor(signature) : [UNKNOWN_ITEM];
  return closureTargets(resolver, handlersOf(resolver.tracer, values()), { node, frame, args: () => items }).map(
    (target) => ({
      ...withLayers(resolver, target, start.layers?.() ?? [], node, signature),
      writer: undefined,
    }),
  );
}
