// The request on its way to a server that is mounted on another, as in `app.use("/graphql", auth, yoga)`.
import type { LibraryCall, Search } from "../code.js";
import type { Start } from "../entries.js";
import { dialect as express } from "./express.js";
import { fastify, startsOf } from "./fastify.js";
import { dialect as hono } from "./hono.js";
import { dialect as koa } from "./koa.js";
import { startsThrough } from "./routers.js";

/**
 * Each way to the last handler of a call of Express, Koa, Hono or Fastify. Its layers are what has run before that handler.
 * @param method That of the request, where the call takes any.
 */
export function startsOfMount(call: LibraryCall, search: Search, method = "post"): Start[] {
  const isOf = ({ packages }: { packages: string[] }): boolean => packages.includes(call.receiver.package);
  const dialect = [express, koa, hono].find(isOf);
  return dialect ? startsThrough(dialect, call, method, search) : isOf(fastify) ? startsOf(call, search) : [];
}
