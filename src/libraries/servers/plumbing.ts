import { firstConstant, type Library } from "../model.js";

/** Middleware that parses, decorates, checks a shape or logs. Nobody draws it among the guards. */
export const plumbing: Library = {
  name: "Plumbing of servers",
  family: "Noise",
  packages: `body-parser cookie-parser cors helmet compression morgan serve-static serve-favicon method-override
    response-time multer hpp xss-clean express-validator celebrate express-winston express-useragent express-mongo-sanitize
    koa-body koa-bodyparser @koa/bodyparser @koa/cors @koa/multer koa-helmet koa-compress
    koa-logger koa-json koa-static koa-etag koa-conditional-get koa-useragent koa-pino-logger @hono/zod-validator
    @hono/valibot-validator @hono/standard-validator http-errors http-status http-status-codes @hapi/boom`.split(/\s+/),
  rows: [{ methods: "*", noise: true }],
};

export const passport: Library = {
  name: "Passport",
  family: "Servers",
  packages: ["passport", "koa-passport"],
  plumbing: /^initialize\(\)$/,
  rows: [{ methods: "authenticate", subject: firstConstant }],
};
