// Finds what a request passes before a server that is mounted on another, as in `app.use("/graphql", auth, yoga)`.
import type { LibraryCall, PackageValue, Search } from "../code.js";
import type { Start } from "../entries.js";
import { dialect as express } from "./express.js";
import { fastify, startsOf } from "./fastify.js";
import { dialect as hono } from "./hono.js";
import { dialect as koa } from "./koa.js";
import { startsThrough, type Dialect } from "./routers.js";

/**
 * Each path to the last handler of a call of Express, Koa, Hono or Fastify, with the layers that run before that
 * handler. `method` is the request's, if the call takes any.
 */
export function startsOfMount(call: LibraryCall, search: Search, method = "post"): Start[] {
  const dialect = dialectOf(call.receiver);
  if (dialect) return startsThrough(dialect, call, method, search);
  return fastify.packages.includes(call.receiver.package) ? startsOf(call, search) : [];
}

export function dialectOf(router: PackageValue): Dialect | undefined {
  return [express, koa, hono].find(({ packages }) => packages.includes(router.package));
}
