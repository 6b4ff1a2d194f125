// Small applications for the servers that find their routes by files. `test/file-servers` builds and runs them.
// Each entry has its guards, with `?` for a conditional one, and the steps that a request runs for each `x-role`.
import { IMPORT, STEPS_FILE } from "./steps.js";

function manifest(...names) {
  return JSON.stringify({ type: "module", dependencies: Object.fromEntries(names.map((name) => [name, "*"])) });
}

const svelteKit = {
  files: {
    "package.json": manifest("@sveltejs/kit").replace("{", '{ "imports": { "#lib/*": "./src/lib/*" },'),
    "tsconfig.json": '{ "extends": "$app/tsconfig", "compilerOptions": { "lib": ["esnext"], "types": [] } }',
    "vite.config.js": `import node from "@sveltejs/adapter-node"; import { sveltekit } from "@sveltejs/kit/vite";
      export default { plugins: [sveltekit({ adapter: node(), csrf: { trustedOrigins: ["*"] } })] };`,
    "src/app.html": "%sveltekit.head%<div>%sveltekit.body%</div>",
    "src/lib/steps.ts": STEPS_FILE,
    "src/hooks.server.js": `import { error } from "@sveltejs/kit"; import { sequence } from "@sveltejs/kit/hooks"; ${IMPORT} "#lib/steps.ts";
      async function timed({ event, resolve }) { open(); const response = await resolve(event); close(); return response; }
      function admit({ event, resolve }) {
        if (event.url.pathname.startsWith("/.well-known")) return resolve(event);
        check();
        if (!event.request.headers.get("x-role")) return new Response(null, { status: 401 });
        return resolve(event);
      }
      const signedIn = ({ event, resolve }) => admit({ event, resolve });
      function staffOnly({ event, resolve }) {
        if (event.route.id?.startsWith("/(staff)")) { staff(); if (event.request.headers.get("x-role") !== "staff") error(403); }
        return resolve(event);
      }
      export const handle = sequence(timed, signedIn, staffOnly);
      export function handleError() { report(); }`,
    "src/routes/.well-known/keys/+server.ts": `${IMPORT} "#lib/steps.ts"; export function GET() { read(); return new Response(); }`,
    "src/routes/api/[[lang]]/loans/[id]/+server.ts": `import { json } from "@sveltejs/kit"; ${IMPORT} "#lib/steps.ts";
      export const PUT = async ({ request }) => { save(); if (request.headers.get("x-role") === "broken") throw new Error(); return json({}); };
      export function fallback() { read(); return json({}); }`,
    "src/routes/(staff)/desk/+layout.server.ts": `import { redirect } from "@sveltejs/kit"; import { frame } from "#lib/steps.ts";
      export function load({ request }) { frame(); if (request.headers.has("x-away")) redirect(303, "/"); }`,
    "src/routes/+layout.server.ts": "export function load() { return {}; }",
    "src/routes/(staff)/desk/+page.svelte": "",
    "src/routes/(staff)/desk/+page.server.ts": `import * as steps from "#lib/steps.ts";
      export const load = () => { steps.read(); };
      export const actions = { async renew() { steps.save(); }, lend: () => { steps.save(); steps.save(); } };`,
    "src/routes/(staff)/desk/print/+page@.svelte": "",
    "src/routes/(staff)/desk/print/+page.server.ts":
      'import * as steps from "#lib/steps.ts"; export const load = () => { steps.read(); };',
  },
  entries: {
    "GET /.well-known/keys": { guards: "", runs: { "": "open read close" }, never: "report" },
    "PUT /api/:lang?/loans/:id": {
      request: "PUT /api/loans/7",
      guards: "signedIn",
      runs: { member: "open check save close", broken: "open check save report close", "": "open check close" },
    },
    "ALL /api/:lang?/loans/:id": {
      request: "DELETE /api/en/loans/7",
      runs: { member: "open check read close" },
      never: "report",
    },
    "GET /desk": {
      guards: "signedIn, staffOnly, layout /(staff)/desk?",
      runs: { staff: "open check staff frame read close", member: "open check staff report" },
    },
    "GET /desk/print": {
      guards: "signedIn, staffOnly",
      runs: { staff: "open check staff read close" },
      never: "report",
    },
    "POST /desk?/renew": {
      guards: "signedIn, staffOnly",
      runs: { staff: "open check staff save close" },
      never: "report",
    },
    "POST /desk?/lend": { runs: { staff: "open check staff save save close" }, never: "report" },
    "layout /": { guards: "signedIn, staffOnly" },
    "layout /(staff)/desk": {},
  },
};

const nitro = {
  files: {
    "package.json": manifest("nitropack"),
    "nitro.config.ts": 'export default { srcDir: "server", compatibilityDate: "2025-01-01" };',
    "server/utils/steps.ts": STEPS_FILE,
    "server/utils/define-staff-handler.ts": `export default (handler) => defineEventHandler((event) => { requireStaff(event); return handler(event); });`,
    "server/utils/roles/staff.ts": `export function requireStaff(event) {
      staff(); if (getHeader(event, "x-role") !== "staff") throw createError({ statusCode: 403 }); }`,
    "server/middleware/10.session.ts": `export default defineEventHandler((event) => {
      if (!getRequestURL(event).pathname.startsWith("/api/")) return;
      check(); if (!getHeader(event, "x-role")) return "Sign in"; });`,
    "server/middleware/01.timing.ts": "export default defineEventHandler(() => { open(); });",
    "server/api/loans/[id].put.ts": "export default defineStaffHandler(async () => { save(); return {}; });",
    "server/api/(shelves)/books/index.ts": `import { defineEventHandler, read } from "#imports";
      export default defineEventHandler({ onRequest: [requireStaff], onBeforeResponse: [() => close(), () => report()], handler() { read(); return []; } });`,
    "server/routes/files/[...path].get.ts": 'export default eventHandler(() => { read(); return ""; });',
    "server/tasks/loans/remind.ts": "export default defineTask({ run() { save(); return {}; } });",
  },
  entries: {
    "PUT /api/loans/:id": {
      request: "PUT /api/loans/7",
      guards: "session, defineStaffHandler, requireStaff",
      runs: { staff: "open check staff save", member: "open check staff", "": "open check" },
    },
    "ALL /api/books": {
      request: "POST /api/books",
      guards: "session, requireStaff",
      runs: { staff: "open check staff read close report", member: "open check staff" },
    },
    "GET /files/*path": { request: "GET /files/a/b", guards: "", runs: { "": "open read" } },
    "job loans:remind": { guards: "" },
  },
};

const astro = {
  files: {
    "package.json": manifest("astro"),
    "astro.config.mjs": `import node from "@astrojs/node";
      export default { output: "server", base: "/library", adapter: node({ mode: "standalone" }), security: { checkOrigin: false } };`,
    "src/steps.ts": STEPS_FILE,
    "src/middleware/index.js": `import { defineMiddleware, sequence } from "astro:middleware"; ${IMPORT} "../steps";
      const timed = defineMiddleware(async (_context, next) => {
        open(); try { return await next(); } catch { report(); return new Response(); } finally { close(); } });
      function signedIn(context, next) {
        if (!context.url.pathname.startsWith("/library/api")) return next();
        check(); return context.request.headers.get("x-role") ? next() : context.redirect("/");
      }
      export const onRequest = sequence(timed, signedIn);`,
    "src/pages/api/loans/[id].ts": `${IMPORT} "../../../steps";
      export const PUT = ({ request }) => { save(); if (request.headers.get("x-role") === "broken") throw new Error(); return new Response(); };`,
    "src/pages/feed.xml.ts": `${IMPORT} "../steps"; export function ALL() { read(); return new Response(); }`,
    "src/pages/_draft.ts": "export function GET() {}",
    "src/actions/index.ts": `import { defineAction } from "astro:actions"; ${IMPORT} "../steps";
      const loans = { renew: defineAction({ handler: async () => { save(); } }) };
      export const server = { loans };`,
  },
  entries: {
    "PUT /library/api/loans/:id": {
      request: "PUT /library/api/loans/7",
      guards: "signedIn",
      runs: { member: "open check save close", broken: "open check save report close", "": "open check close" },
    },
    "ALL /library/feed.xml": {
      request: "GET /library/feed.xml",
      guards: "",
      runs: { "": "open read close" },
      never: "report",
    },
    "POST /_actions/loans.renew": {
      request: "POST /library/_actions/loans.renew",
      runs: { "": "open save close" },
      never: "check report",
    },
  },
};

const reactRouter = {
  files: {
    "package.json": manifest("@react-router/dev", "@react-router/node", "isbot"),
    "vite.config.js":
      'import { reactRouter } from "@react-router/dev/vite"; export default { plugins: [reactRouter()] };',
    "app/steps.ts": STEPS_FILE,
    "app/root.tsx": `import { Outlet } from "react-router"; ${IMPORT} "./steps";
      async function timed(_arguments, next) { open(); const response = await next(); close(); return response; }
      export const middleware = [timed];
      export default function Root() { return <Outlet />; }`,
    "app/routes.ts": `import { index, layout, prefix, route } from "@react-router/dev/routes"; import { flatRoutes } from "@react-router/fs-routes";
      export default [
        layout("./desk/frame.tsx", [...prefix("desk", [index("desk/home.tsx"), route("loans/:id", "desk/loan.ts")])]),
        ...(await flatRoutes()),
      ];`,
    "app/desk/frame.tsx": `import { redirect, Outlet } from "react-router"; ${IMPORT} "../steps";
      function signedIn({ request }) { check(); if (!request.headers.get("x-role")) throw redirect("/"); }
      export const middleware = [signedIn];
      export function loader({ request }) { frame(); if (request.headers.get("x-role") !== "staff") throw new Response(null, { status: 403 }); return {}; }
      export default function Frame() { return <Outlet />; }`,
    "app/desk/home.tsx": `${IMPORT} "../steps"; export function loader() { read(); return {}; } export default () => null;`,
    "app/desk/loan.ts": `${IMPORT} "../steps"; export function loader() { read(); return {}; } export { action } from "./renew";`,
    "app/desk/renew.ts": `${IMPORT} "../steps"; export async function action() { save(); return {}; }`,
    "app/routes/books.tsx": `${IMPORT} "../steps";
      const staffOnly = async ({ request }, next) => {
        if (request.method === "GET") return;
        staff(); if (request.headers.get("x-role") !== "staff") return new Response(null, { status: 403 });
        return next();
      };
      export const middleware = [staffOnly];`,
    "app/routes/books.$id/route.ts": `${IMPORT} "../../steps";
      export function action() { save(); return {}; } export function loader() { read(); return {}; }`,
    "app/routes/books.$id/helper.ts": "export function action() {}",
    "app/routes/books_.($lang).feed[.]xml.ts": `${IMPORT} "../steps"; export function action() { save(); return {}; }`,
  },
  entries: {
    "GET /desk": {
      guards: "signedIn, layout /desk/frame?",
      runs: { staff: "open check frame read close", member: "open check frame read close", "": "open check close" },
    },
    "GET /desk/loans/:id": {
      request: "GET /desk/loans/7",
      guards: "signedIn",
      runs: { member: "open check read close" },
    },
    "POST /desk/loans/:id": {
      request: "POST /desk/loans/7",
      guards: "signedIn",
      runs: { member: "open check save close", "": "open check close" },
    },
    "GET /books/:id": { request: "GET /books/7", guards: "", runs: { "": "open read close" } },
    "POST /books/:id": {
      request: "POST /books/7",
      guards: "staffOnly",
      runs: { staff: "open staff save close", "": "open staff close" },
    },
    "POST /books/:lang?/feed.xml": { request: "POST /books/en/feed.xml", guards: "", runs: { "": "open save close" } },
    "layout /desk/frame": { guards: "signedIn" },
  },
};

const tanStackStart = {
  files: {
    "package.json": manifest("@tanstack/react-start"),
    "vite.config.js":
      'import { tanstackStart } from "@tanstack/react-start/plugin/vite"; export default { plugins: [tanstackStart()] };',
    "src/steps.ts": STEPS_FILE,
    "src/router.ts": `import { createRouter } from "@tanstack/react-router"; import { routeTree } from "./routeTree.gen";
      export const getRouter = () => createRouter({ routeTree });`,
    "src/guards.ts": `import { createMiddleware } from "@tanstack/react-start"; import { getRequest } from "@tanstack/react-start/server"; ${IMPORT} "./steps";
      export const timed = createMiddleware().server(async ({ next }) => { open(); try { return await next(); } finally { close(); } });
      export const signedIn = createMiddleware().middleware([timed]).server(({ next }) => {
        check(); if (!getRequest().headers.get("x-role")) throw new Response(null, { status: 401 }); return next(); });
      export const hasRole = (role) => createMiddleware().server(({ next }) => {
        staff(); if (getRequest().headers.get("x-role") !== role) throw new Response(null, { status: 403 }); return next(); });`,
    "src/start.ts": `import { createStart } from "@tanstack/react-start"; import { timed } from "./guards";
      export const startInstance = createStart(() => ({ requestMiddleware: [timed] }));`,
    "src/loans.ts": `import { createServerFn } from "@tanstack/react-start"; import { hasRole, signedIn } from "./guards"; ${IMPORT} "./steps";
      const forMembers = createServerFn({ method: "POST" }).middleware([signedIn]);
      export const renew = forMembers().middleware([signedIn, hasRole("staff")]).handler(async () => { save(); });`,
    "src/routes/__root.tsx":
      'import { createRootRoute } from "@tanstack/react-router"; export const Route = createRootRoute();',
    "src/routes/_members.ts": `import { createFileRoute } from "@tanstack/react-router"; import { signedIn } from "../guards";
      export const Route = createFileRoute("/_members")({ server: { middleware: [signedIn] } });`,
    "src/routes/_members/loans.$id.ts": `import { createFileRoute } from "@tanstack/react-router"; import { hasRole } from "../../guards"; ${IMPORT} "../../steps";
      export const Route = createFileRoute("/_members/loans/$id")({ server: { handlers: ({ createHandlers }) => createHandlers({
        GET() { read(); return new Response(); },
        PUT: { middleware: [hasRole("staff")], handler: () => { save(); return new Response(); } },
      }) } });`,
    "src/routes/renew.ts": `import { createFileRoute } from "@tanstack/react-router"; import { renew } from "../loans";
      export const Route = createFileRoute("/renew")({ loader: () => renew(), server: { handlers: { POST: async () => Response.json({ done: await renew() }) } } });`,
  },
  entries: {
    "GET /loans/:id": {
      request: "GET /loans/7",
      guards: "signedIn",
      runs: { member: "open check read close", "": "open check close" },
    },
    "PUT /loans/:id": {
      request: "PUT /loans/7",
      guards: "signedIn, hasRole",
      runs: { staff: "open check staff save close", member: "open check staff close" },
    },
    "POST /renew": {
      guards: "signedIn, hasRole",
      runs: { staff: "open check staff save close", "": "open check close" },
    },
    renew: { guards: "signedIn, hasRole" },
  },
};

const pages = {
  files: {
    "tsconfig.json": '{ "include": ["src"], "compilerOptions": { "lib": ["esnext"], "types": [] } }',
    "src/steps.ts": STEPS_FILE,
    "functions/_middleware.js": `${IMPORT} "../src/steps";
      export async function onRequest(context) {
        open(); try { return await context.next(); } catch { report(); return new Response(); } finally { close(); } }`,
    "functions/api/_middleware.ts": `${IMPORT} "../../src/steps";
      function staffOnly({ request, next }) { staff(); return request.headers.get("x-role") === "staff" ? next() : new Response(null, { status: 403 }); }
      function signedIn({ request, next }) { check(); return request.headers.get("x-role") ? next() : new Response(null, { status: 401 }); }
      export const onRequestPut = staffOnly; export const onRequest = [signedIn];`,
    "functions/api/loans/[id].ts": `${IMPORT} "../../../src/steps";
      export const onRequestPut = [({ next }) => { frame(); return next(); }, async () => { save(); throw new Error(); }];
      export function onRequestGet() { read(); return new Response(); }`,
    "functions/api.ts": `${IMPORT} "../src/steps"; export function onRequestGet() { read(); return new Response(); }`,
    "functions/files/[[path]].ts": `${IMPORT} "../../src/steps"; export const onRequest = () => { read(); return new Response(); };`,
  },
  entries: {
    "PUT /api/loans/:id": {
      request: "PUT /api/loans/7",
      guards: "signedIn, staffOnly",
      runs: {
        staff: "open check staff frame save report close",
        member: "open check staff close",
        "": "open check close",
      },
    },
    "GET /api/loans/:id": {
      request: "GET /api/loans/7",
      guards: "signedIn",
      runs: { member: "open check read close" },
      never: "report",
    },
    "GET /api": {
      guards: "signedIn",
      runs: { "": "open check close", member: "open check read close" },
      never: "report",
    },
    "ALL /files/*path": { request: "POST /files/a/b", guards: "", runs: { "": "open read close" }, never: "report" },
  },
};

export const APPLICATIONS = { svelteKit, nitro, astro, reactRouter, tanStackStart, pages };
