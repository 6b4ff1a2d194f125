// An application such as Hono's may be behind a file route, or a Worker's `fetch`, that passes it each request.
import type { Expression, PackageValue, Search } from "../code.js";
import type { Layer, Request, Start } from "../entries.js";
import { eventFact, requestFact } from "./file-routes.js";
import { ANY_METHOD, covers } from "./paths.js";

const HANDING_METHODS = ["fetch", "handle"];

/** Adds the layers that a request passes before it reaches the application. */
export function behindFront(start: Start, app: PackageValue, search: Search): Start {
  return { ...start, layers: () => [...frontLayers(app, start.request!, search), ...start.layers!()] };
}

function frontLayers(app: PackageValue, request: Request, search: Search): Layer[] {
  const isApp = (value: Expression): boolean => value.origins().some((origin) => origin.isOfSameObject(app));
  // The last wildcard of a file route may match nothing.
  const takes = (route: string): boolean => covers(route.replace(/\/\*\w*$/, ""), request.path, true) === true;
  const found = search.files.entries("request", (route) => route === "" || (route.includes("*") && takes(route)));
  for (const { exported, entry } of found) {
    const { method = "", path = "" } = entry.starts()[0]?.request ?? {};
    const isMethod = [method, request.method].includes(ANY_METHOD) || method === request.method;
    if (!isMethod || !path.includes("*") || !takes(path)) continue;
    const handler = entry.handler ?? entry.part ?? exported.value;
    const outer = (): Layer[] => entry.layersFor?.(request) ?? [];
    // As in `export const GET = app.fetch` and `handle(app)`.
    if (isApp(handler) || handler.origins().some(({ calls }) => calls.at(-1)?.arguments.some(isApp))) return outer();
    const nextCalls = HANDING_METHODS.flatMap((name) => search.files.callsIn(exported.file, name)).filter(
      ({ receiver }) => receiver.isOfSameObject(app),
    );
    if (nextCalls.length === 0 || !handler.isFunction()) continue;
    const { signature } = entry;
    const name = exported.name === "default" && entry.part ? "Worker" : `${method} ${path}`;
    const facts = [signature?.parameters[0]?.endsWith("Request") ? requestFact(request) : eventFact(request)];
    return [...outer(), { kind: "middleware", seesErrors: true, handler, name, signature, facts, nextCalls }];
  }
  return [];
}
