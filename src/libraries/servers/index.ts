import type { Library } from "../model.js";
import { commandLines, schedulers } from "./commands.js";
import { express } from "./express.js";
import { fastify } from "./fastify.js";
import { hono } from "./hono.js";
import { koa } from "./koa.js";
import { nest } from "./nest.js";
import { next } from "./next.js";
import { passwords } from "./passwords.js";
import { identityMiddleware, passport, plumbing, tokenMiddleware } from "./plumbing.js";
import { safeAction } from "./safe-action.js";
import { trpc } from "./trpc.js";

export const SERVERS: Library[] = [
  express,
  koa,
  fastify,
  hono,
  nest,
  next,
  safeAction,
  trpc,
  commandLines,
  schedulers,
  passport,
  tokenMiddleware,
  identityMiddleware,
  passwords,
  plumbing,
];
