// The servers that find their routes by files, traced with no packages. `test/file-servers` shows that the runs are real.
import { expect, it } from "vitest";
import { trace } from "../../src/index.js";
import { analysisOf } from "../support/entries.js";
import { makeProject } from "../support/project.js";
import { APPLICATIONS } from "./file-servers/applications.js";
import { faultsOf } from "./file-servers/steps.js";

it.each(Object.entries(APPLICATIONS))(
  "%s has its entries, their guards, and each real run as a path",
  (_name, { files, entries }) => {
    const { guards, flowOf } = analysisOf(makeProject(files).root);
    expect.soft(Object.keys(guards).toSorted()).toEqual(Object.keys(entries).toSorted());
    for (const [symbol, { guards: expected, runs, never = "" }] of Object.entries(entries)) {
      if (expected !== undefined) expect.soft(guards[symbol], symbol).toBe(expected);
      if (runs) expect.soft(faultsOf(flowOf(symbol), Object.values(runs), never), symbol).toEqual([]);
    }
  },
);

function entriesIn(files) {
  const { entries, guards } = analysisOf(makeProject(files).root);
  return entries
    .map(({ symbol, kind, note }) => [kind, symbol, guards[symbol], note && "noted"].filter(Boolean).join(" | "))
    .toSorted();
}

it("a Worker's handlers, its Durable Objects and its Workflows are entries", () => {
  const files = {
    "wrangler.toml":
      'main = "./edge/main.ts"\r\n[[durable_objects.bindings]]\r\nname = "ROOMS"\r\nclass_name = "Room"\r\n',
    "edge/main.ts": `import * as Sentry from "@sentry/cloudflare"; import { remind } from "./room"; export { Room } from "./room";
      function requireKey(request) { if (!request.headers.get("key")) throw new Response(null, { status: 401 }); }
      export default Sentry.withSentry(() => ({}), { async fetch(request) { requireKey(request); }, scheduled: remind, queue() {}, helper() {} });`,
    "edge/room.ts": `export function remind() {} export class Room { fetch() {} alarm() {} join() {} } export class Other { fetch() {} }
      export default { fetch() {} };`,
  };
  expect(entriesIn(files)).toEqual([
    "job | Room.alarm",
    "job | job queue",
    "job | job scheduled",
    "route | ALL /* | requireKey",
    "route | Room.fetch",
  ]);
});

it("a Lambda function has the events and authorizers of its template, or else a note", () => {
  const files = {
    "loans/package.json": "{}",
    "loans/serverless.yml": `functions:
      list: { handler: loans.list, events: [{ http: GET loans }, { schedule: rate(1 day) }] }
      renew:
        handler: ./dist/renew.run
        events:
          - http: { method: put, path: "loans/{id}", authorizer: { name: members, arn: !GetAtt Pool.Arn }, private: true }`,
    "loans/loans.js": "module.exports.list = async () => {}; module.exports.helper = () => {};",
    "loans/src/renew.js": "async function run() {} module.exports = { run };",
    "cards/package.json": '{ "devDependencies": { "@types/aws-lambda": "*" } }',
    "cards/template.yaml": `Globals: { Function: { CodeUri: src/ } }\nResources:
      Api: { Type: "AWS::Serverless::Api", Properties: { Auth: { DefaultAuthorizer: Cognito } } }
      Cards:
        Type: AWS::Serverless::Function
        Properties:
          Handler: cards.handler
          Events:
            All: { Type: Api, Properties: { Path: "/cards/{proxy+}", Method: ANY, RestApiId: !Ref Api } }
            Open: { Type: Api, Properties: { Path: /prices, Method: get, RestApiId: !Ref Api, Auth: { Authorizer: NONE } } }`,
    "cards/src/cards.ts": "export const handler = async () => {};",
    "cards/src/other.ts": `import type { SQSHandler } from "aws-lambda";
      export const printHandler: SQSHandler = async (event) => {}; export function errorHandler(error) {}`,
    "broken/package.json": "{}",
    "broken/serverless.yml": "functions: [",
    "broken/index.ts": "export function handler() {}",
    "tsconfig.json": '{ "compilerOptions": { "allowJs": true, "lib": ["esnext"], "types": [] } }',
  };
  expect(entriesIn(files)).toEqual([
    "handler | printHandler | noted",
    "job | job list",
    "route | ALL /cards/*proxy | Cognito",
    "route | GET /loans",
    "route | GET /prices",
    "route | PUT /loans/:id | members, apiKey",
  ]);
});

it.each([
  ["@remix-run/dev", "_auth.tsx", "_auth.users.$id_.edit/route.tsx", "_auth.users.$id_.edit/form.tsx"],
  ["remix-flat-routes", "_auth+/_layout.tsx", "_auth+/users.$id+/edit.tsx", "_auth+/users.$id+/edit.server.ts"],
  ["react-router-auto-routes", "_auth/_layout.tsx", "_auth/users/$id/edit.tsx", "_auth/users/+shared/form.tsx"],
])("%s names routes, layouts and other files in its own way", (name, layout, route, other) => {
  const action = "export function action() {}";
  const files = {
    "package.json": JSON.stringify({ dependencies: { "@remix-run/dev": "*", [name]: "*" } }),
    "app/root.tsx": "export {};",
    [`app/routes/${layout}`]:
      "function signedIn() { if (Date.now()) throw new Error(); } export const middleware = [signedIn];",
    [`app/routes/${route}`]: action,
    [`app/routes/${other}`]: action,
  };
  expect(entriesIn(files)).toEqual(["route | POST /users/:id/edit | signedIn"]);
});

it("folders that are named as a framework's hold no entries in a project that does not use it", () => {
  const files = {
    "server/api/loans.get.ts": "export default () => {};",
    "src/pages/feed.ts": "export function GET() {}",
    "app/root.tsx": "export {};",
    "app/routes/loans.ts": "export function loader() {}",
    "src/index.ts": "export default { fetch() {} }; export function handler() {}",
  };
  expect(entriesIn(files)).toEqual([]);
});

it("an application behind a file's route has that route's middleware, and another one has not", () => {
  const files = {
    "middleware.ts": `export function middleware() { if (Date.now()) return new Response(); } export const config = { matcher: "/api/loans/:path*" };`,
    "app/api/[[...rest]]/route.ts": `import { handle } from "hono/vercel"; import { api } from "../../../api"; export const GET = handle(api);`,
    "api.ts": `import { Hono } from "hono"; export const api = new Hono().basePath("/api"), other = new Hono();
      api.get("/loans", () => {}); api.get("/books", () => {}); other.get("/api/loans/late", () => {});`,
    "src/hooks.server.ts": `import { svelteKitHandler } from "better-auth/svelte-kit"; import { sequence } from "@sveltejs/kit/hooks";
      const signedIn = ({ event, resolve }) => (event.locals.user ? resolve(event) : new Response());
      export const handle = sequence(({ event, resolve }) => svelteKitHandler({ event, resolve }), signedIn);`,
    "src/routes/v2/[...rest]/+server.ts": `import { Elysia } from "elysia"; const app = new Elysia({ prefix: "/v2" }).post("/cards", () => {});
      export const POST = ({ request }) => app.handle(request);`,
  };
  expect(entriesIn(files)).toEqual([
    "route | GET /api/books",
    "route | GET /api/loans | middleware",
    "route | GET /api/loans/late",
    "route | POST /v2/*rest | signedIn",
    "route | POST /v2/cards | signedIn",
  ]);
});

it.each([
  ['import mm from "micromatch";', "mm.isMatch(path, OPEN)", "**", "*"],
  ['import { minimatch } from "minimatch";', "OPEN.some((each) => minimatch(path, each))", "**", "*"],
  ['import picomatch from "picomatch"; const isOpen = picomatch(OPEN);', "isOpen(path)", "**", "*"],
  ['import { match } from "path-to-regexp";', "OPEN.some((each) => match(each)(path))", ":rest*", ":id"],
  ['import { pathToRegexp } from "path-to-regexp";', "pathToRegexp(OPEN).test(path)", ":rest*", ":id"],
])("a middleware is no guard of the paths that it skips: %s %s", (head, test, rest, part) => {
  const routes = ["health", "auth/[...all]", "invites/[id]", "invites/[id]/accept", "authors/[id]", "loans"];
  const files = {
    "middleware.ts": `import "next/server"; const OPEN = ["/health", "/auth/${rest}", "/invites/${part}"]; ${head}
      export function middleware(req) { const path = req.nextUrl.pathname; if (${test}) return; if (!req.user) return new Response(); }`,
    ...Object.fromEntries(routes.map((route) => [`app/${route}/route.ts`, "export function GET() {}"])),
  };
  expect(entriesIn(files).filter((entry) => entry.endsWith("middleware"))).toEqual([
    "route | GET /authors/:id | middleware",
    "route | GET /invites/:id/accept | middleware",
    "route | GET /loans | middleware",
  ]);
});

it("a handler in a wrapper that cannot be seen has a note, and a cached function is followed", () => {
  const files = {
    "package.json": '{ "dependencies": { "nuxt": "*" } }',
    "server/api/loans.get.ts": "export default defineMemberHandler(async () => {});",
    "server/api/feed.ts": "export default defineWebSocketHandler({ open() {}, message: () => {} });",
    "server/api/cards.get.ts": 'import { withAuth } from "some-auth"; export default withAuth(async () => {});',
    "server/api/books.get.ts": `import { writeFile } from "node:fs/promises"; const list = defineCachedFunction(() => writeFile("a", ""));
      export default defineEventHandler(async (event) => { await requireUserSession(event); return await list(); });`,
  };
  expect(entriesIn(files)).toEqual([
    "listener | listener message /api/feed",
    "listener | listener open /api/feed",
    "route | GET /api/books | requireUserSession",
    "route | GET /api/cards | noted",
    "route | GET /api/loans | noted",
  ]);
  const { footprint } = analysisOf(makeProject(files).root).entries.find(({ symbol }) => symbol === "GET /api/books");
  expect(footprint.effects).toMatchObject([{ system: "files", action: "write" }]);
});

it("a stack of the CDK or of SST gives a Lambda function its routes and authorizers", () => {
  const handler = "export const handler = async () => {}; export const other = async () => {};";
  const files = {
    "lib/stack.ts": `import path from "node:path"; import { aws_apigateway as rest } from "aws-cdk-lib";
      import { NodejsFunction } from "aws-cdk-lib/aws-lambda-nodejs"; import * as http from "aws-cdk-lib/aws-apigatewayv2";
      import { HttpLambdaIntegration } from "aws-cdk-lib/aws-apigatewayv2-integrations";
      const members = new rest.CognitoUserPoolsAuthorizer(stack, "Members", {});
      const loans = new rest.RestApi(stack, "Api", { defaultMethodOptions: { authorizer: members } }).root.addResource("loans");
      const made = (name) => new NodejsFunction(stack, name, { entry: path.join(__dirname, "..", \`src/\${name}.ts\`) });
      loans.addResource("{id}").addMethod("PUT", new rest.LambdaIntegration(made("renew")));
      loans.addMethod("GET", new rest.LambdaIntegration(made("list")), { authorizationType: rest.AuthorizationType.NONE });
      const cards = new NodejsFunction(stack, "Cards", { entry: "./src/list.ts", handler: "other" });
      new http.HttpApi(stack, "Http").addRoutes({ path: "/cards", methods: [http.HttpMethod.POST], authorizer: members, integration: new HttpLambdaIntegration("Cards", cards) });`,
    "sst.config.ts":
      'const api = new sst.aws.ApiGatewayV2("Api"); api.route("GET /fines", "src/renew.other"); export {};',
    "src/renew.ts": handler,
    "src/list.ts": handler,
  };
  expect(entriesIn(files)).toEqual([
    "route | GET /fines | noted",
    "route | GET /loans",
    "route | POST /cards | members",
    "route | PUT /loans/:id | members",
  ]);
});

it("Express's middleware stands before the loaders that it serves", () => {
  const files = {
    "package.json": '{ "dependencies": { "@react-router/dev": "*" } }',
    "server.ts": `import express from "express"; import { createRequestHandler } from "@react-router/express"; const app = express();
      function signedIn(request, response, next) { if (request.user) next(); else response.sendStatus(401); }
      app.use("/desk", signedIn); app.all("*", createRequestHandler({}));`,
    "app/root.tsx": "export {};",
    "app/routes/desk.$id.ts": "export function action() {}",
    "app/routes/about.ts": "export function loader() {}",
  };
  expect(entriesIn(files)).toEqual(["route | GET /about", "route | POST /desk/:id | signedIn"]);
});

it("a remote function of SvelteKit passes every hook, and `fetch` and `$fetch` hop to the project's routes", () => {
  const { guards, entries } = analysisOf(
    makeProject({
      "package.json": '{ "dependencies": { "nuxt": "*" } }',
      "src/hooks.server.ts": `export const handle = ({ event, resolve }) =>
        event.url.pathname.startsWith("/desk") && !event.locals.user ? new Response() : resolve(event);`,
      "src/loans.remote.ts":
        'import { command } from "$app/server"; export const renew = command("unchecked", async () => {});',
      "src/routes/+page.server.ts": 'export const load = async ({ fetch }) => { await fetch("/api/loans/7"); };',
      "server/api/loans/[id].get.ts": "export default defineEventHandler(() => {});",
      "server/api/all.get.ts": 'export default defineEventHandler(async () => { await $fetch("/api/loans/7"); });',
    }).root,
  );
  expect(guards).toMatchObject({ renew: "handle", "GET /": "" });
  const senders = entries.filter(({ hops }) => hops.length > 0).map(({ symbol }) => symbol);
  expect(senders.toSorted()).toEqual(["GET /", "GET /api/all"]);
});

it("an entry that only its own test refuses has a note, and a wrapper that refuses is a guard", () => {
  const refusal = 'if (!request.headers.get("cookie")) return new Response(null, { status: 401 });';
  const files = {
    "app/loans/route.ts": `const withAuth = (handler) => async (request) => { ${refusal} return handler(request); };
      export const PUT = withAuth(async () => {});
      export function POST(request) { ${refusal} }
      export function GET(request) { if (request.url) return new Response(null, { status: 404 }); }`,
  };
  expect(entriesIn(files)).toEqual([
    "route | GET /loans",
    "route | POST /loans | noted",
    "route | PUT /loans | withAuth",
  ]);
});

it("a guard hides the note of an entry's own refusal only if it accounts for that refusal", () => {
  const deny = "return new Response(null, { status: 401 });";
  const files = {
    "app/loans/route.ts": `function checkRate() { if (Date.now()) throw new Error(); } const isAdmin = (request) => request.admin;
      export function POST(request) { checkRate(); if (!request.headers.get("cookie")) ${deny} }
      export function PUT(request) { checkRate(); if (!isAdmin(request)) ${deny} }
      export function DELETE() { try { checkRate(); } catch { ${deny} } }`,
  };
  expect(entriesIn(files)).toEqual([
    "route | DELETE /loans | checkRate",
    "route | POST /loans | checkRate | noted",
    "route | PUT /loans | checkRate, isAdmin",
  ]);
});

it("a Nuxt application has the names, aliases and middleware of its config and of its layers", () => {
  const guard = (name) => `export function ${name}() { if (Date.now()) throw new Error(); }`;
  const files = {
    "package.json": '{ "workspaces": ["*"] }',
    "core/package.json": '{ "name": "@desk/core", "dependencies": { "nuxt": "*" } }',
    "core/nuxt.config.ts": 'export default defineNuxtConfig({ modules: ["@nuxthub/core"] });',
    "core/server/utils/members.ts": `export async function requireMember(event) { return (await requireUserSession(event)).user; }`,
    "core/server/middleware/open.ts":
      "export default defineEventHandler(() => { if (Date.now()) throw new Error(); });",
    "base/package.json": "{}",
    "base/nuxt.config.ts": 'export default { extends: ["@desk/core"], alias: { "#rules": resolve("./rules") } };',
    "base/rules/cards.ts": guard("requireCard"),
    "app/package.json": "{}",
    "app/tsconfig.json": '{ "extends": "./.nuxt/tsconfig.json", "compilerOptions": { "paths": { "x": ["./x"] } } }',
    "app/nuxt.config.ts": `export default defineNuxtConfig({ extends: "../base", // extends: "../other",
      imports: { dirs: ["stores"] }, nitro: { imports: { dirs: ["./server/services"] } } });`,
    "app/stores/loans.ts": "export class Loans { add() {} }",
    "app/server/db/schema.ts":
      'import { pgTable } from "drizzle-orm/pg-core"; export const loans = pgTable("loan", {});',
    "app/server/services/loans.ts": "export class Loans { async add() { await db.insert(schema.loans).values({}); } }",
    "app/server/api/loans.post.ts": `import { requireCard } from "#rules/cards";
      export default defineEventHandler(async () => { const user = await requireMember(); requireCard(); await new Loans().add(user); });`,
  };
  const { guards, entries } = analysisOf(makeProject(files).root);
  expect(guards).toEqual({ "POST /api/loans": "open, requireMember, requireCard, requireUserSession" });
  expect(entries[0].footprint.effects).toMatchObject([{ action: "write", subject: "loan" }]);
});

it("a story has the status that is really sent, and ends in a thrown redirect with no note", async () => {
  const { root } = makeProject({
    "package.json": '{ "dependencies": { "@sveltejs/kit": "*", "@react-router/dev": "*" } }',
    "tsconfig.json":
      '{ "extends": "./.svelte-kit/tsconfig.json", "compilerOptions": { "lib": ["esnext"], "types": [] } }',
    "svelte.config.js": 'export default { kit: { alias: { "$store/*": "src/store/*" } } };',
    "src/store/loans.ts":
      'import { writeFile } from "node:fs/promises"; export async function save() { await writeFile("a", ""); }',
    "src/routes/+page.server.ts": `import { fail, json, redirect } from "@sveltejs/kit"; import { save } from "$store/loans";
      export const actions = {
        async lend({ locals }) {
          if (!locals.user) return fail(401, {});
          if (!locals.card) return { status: 403, body: {} };
          await save(); redirect(302, "/");
        },
        async body({ locals }) { if (!locals.user) return json({ status: 401 }); await save(); },
        async caught() { try { await save(); redirect(302, "/"); } catch { await save(); } },
      };`,
    ...Object.fromEntries(
      [
        ["next/navigation", ""],
        ["react-router", "throw"],
        ["@tanstack/react-router", "throw"],
      ].map(([from, verb], at) => [
        `src/go${at}.ts`,
        `import { redirect } from "${from}"; import { save } from "$store/loans";
        export async function go${at}() { await save(); ${verb} redirect("/"); }`,
      ]),
    ),
  });
  const drawn = async (symbol) => (await trace(symbol, { root, cache: false })).output;
  const lend = await drawn("POST /?/lend");
  expect(lend).toMatch(/returns 401 if !locals.user[^]*returns if !locals.card[^]*writeFile/);
  for (const output of [lend, await drawn("go0"), await drawn("go1"), await drawn("go2")])
    expect.soft(output).toMatch(/client: redirect \/ #send\s*$/);
  expect(await drawn("POST /?/body")).not.toContain("401");
  expect(await drawn("POST /?/caught")).toContain("throws");
});

it("React Router's context gives what was set under the same key", () => {
  const files = {
    "package.json": '{ "dependencies": { "@react-router/dev": "*" } }',
    "app/root.tsx": `import { createContext } from "react-router"; export const members = createContext(), staff = createContext();
      export const middleware = [({ context }) => {
        context.set(members, { requireMember() { if (Date.now()) throw new Error(); } });
        context.set(staff, { requireMember() {} }); }];`,
    "app/routes/loans.ts": `import { members, staff } from "../root";
      export function action({ context }) { context.get(members).requireMember(); }
      export function loader({ context }) { context.get(staff).requireMember(); }`,
  };
  expect(entriesIn(files)).toEqual(["route | GET /loans", "route | POST /loans | requireMember"]);
});

it("what a hook puts in `locals` is followed", () => {
  const files = {
    "src/hooks.server.ts": `import type { Handle } from "@sveltejs/kit";
      export const handle: Handle = ({ event, resolve }) => {
        event.locals.requireMember = () => { if (Date.now()) throw new Error(); };
        return resolve(event);
      };`,
    "src/routes/+server.ts": "export function POST({ locals }) { locals.requireMember(); }",
  };
  expect(entriesIn(files)).toEqual(["route | POST / | requireMember"]);
});
