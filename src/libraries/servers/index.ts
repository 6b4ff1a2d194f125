import type { Library } from "../model.js";
import { astro } from "./astro.js";
import { betterAuth } from "./better-auth.js";
import { casl } from "./casl.js";
import { commandLines, schedulers } from "./commands.js";
import { elysia } from "./elysia.js";
import { express } from "./express.js";
import { fastify } from "./fastify.js";
import { fileMiddleware } from "./file-middleware.js";
import { h3 } from "./h3.js";
import { h3Routers } from "./h3-routers.js";
import { hono } from "./hono.js";
import { inversifyExpress } from "./inversify.js";
import { ittyRouter } from "./itty-router.js";
import { koa } from "./koa.js";
import { lambda } from "./lambda.js";
import { nest } from "./nest.js";
import { next } from "./next.js";
import { nitro } from "./nitro.js";
import { nodeServer } from "./node-http.js";
import { overnight } from "./overnight.js";
import { passport } from "./passport.js";
import { credentials, documents, passwords } from "./computing.js";
import { identityMiddleware, plumbing, superTokens, tokenMiddleware, vercelFunctions } from "./plumbing.js";
import { reactRouter } from "./react-router.js";
import { routingControllers } from "./routing-controllers.js";
import { safeAction } from "./safe-action.js";
import { svelteKit } from "./sveltekit.js";
import { tanStackStart } from "./tanstack-start.js";
import { trpc } from "./trpc.js";
import { tsoa } from "./tsoa.js";
import { workers } from "./workers.js";

export const SERVERS: Library[] = [
  express,
  koa,
  fastify,
  hono,
  nest,
  inversifyExpress,
  tsoa,
  overnight,
  routingControllers,
  nodeServer,
  next,
  safeAction,
  svelteKit,
  nitro,
  h3,
  h3Routers,
  astro,
  reactRouter,
  tanStackStart,
  elysia,
  ittyRouter,
  workers,
  lambda,
  trpc,
  commandLines,
  schedulers,
  passport,
  tokenMiddleware,
  identityMiddleware,
  superTokens,
  fileMiddleware,
  betterAuth,
  passwords,
  credentials,
  documents,
  casl,
  plumbing,
  vercelFunctions,
];
