import type { Library } from "../model.js";

/** Middleware that parses, decorates, documents, validates a shape or logs. It is not drawn among the guards. */
export const plumbing: Library = {
  name: "Plumbing of servers",
  family: "Noise",
  packages: `body-parser cookie-parser cors helmet compression morgan serve-static serve-favicon method-override
    response-time multer hpp xss-clean express-validator celebrate express-winston express-useragent express-mongo-sanitize
    koa-body koa-bodyparser @koa/bodyparser @koa/cors @koa/multer koa-helmet koa-compress
    koa-logger koa-json koa-static koa-etag koa-conditional-get koa-useragent koa-pino-logger @hono/zod-validator
    @hono/valibot-validator @hono/standard-validator hono-openapi @hono/swagger-ui @scalar/hono-api-reference
    @scalar/express-api-reference @scalar/nestjs-api-reference swagger-ui-express koa2-swagger-ui redoc-express
    express-session cookie-session koa-session connect-flash express-fileupload express-request-id request-ip
    express-http-context express-prom-bundle i18next-http-middleware hono-pino nocache
    @hono/sentry @hono/otel @hono/prometheus @hono/typebox-validator @hono/arktype-validator express-pino-logger
    express-status-monitor koa-response-time koa-favicon koa-requestid koa2-cors
    @wesleytodd/openapi @scalar/koa-api-reference express-oas-generator express-jsdoc-swagger express-swagger-generator
    swagger-stats swagger-ui-koa koa-swagger-ui-ts koa-redoc zod-express-middleware express-zod-safe
    express-joi-validation express-json-validator-middleware express-validation koa-joi-validate @hono/effect-validator
    @hono/typia-validator @hono/class-validator @hono/conform-validator @hono/ajv-validator connect-timeout errorhandler
    express-static-gzip connect-history-api-fallback koa-static-cache koa-qs express-query-boolean
    express-robots-txt locale graphql-upload graphql-upload-ts graphql-upload-minimal
    connect-busboy koa-busboy express-busboy
    http-errors http-status http-status-codes @hapi/boom`.split(/\s+/),
  rows: [{ methods: "*", noise: true }],
};

export const vercelFunctions: Library = {
  name: "Vercel's functions",
  family: "Noise",
  packages: ["@vercel/functions"],
  isPartial: true,
  rows: [{ methods: "waitUntil geolocation ipAddress", noise: true }],
};

/** These identify the user, and leave it to later code to refuse. */
export const identityMiddleware: Library = {
  name: "Clerk and Auth.js middleware",
  family: "Servers",
  packages: ["@clerk/express", "@hono/clerk-auth", "@hono/auth-js"],
  rows: [{ methods: "clerkMiddleware initAuthConfig", admitsAll: () => true }],
};

/** Its middleware only serves the package's own routes. `verifySession` is what refuses. */
export const superTokens: Library = {
  name: "SuperTokens",
  family: "Servers",
  packages: ["supertokens-node"],
  isPartial: true,
  plumbing: /\bmiddleware\(\)$/,
  rows: [{ methods: "()", on: /\bmiddleware\(\)$/, noise: true, callback: "now" }],
};

export const tokenMiddleware: Library = {
  name: "express-jwt and koa-jwt",
  family: "Servers",
  packages: ["express-jwt", "koa-jwt"],
  rows: [
    {
      methods: "() expressjwt",
      admitsAll: (call) =>
        call.argument(0).property("credentialsRequired").isFalse() || call.argument(0).property("passthrough").isTrue(),
    },
  ],
};
