import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { serve } from "../../src/commands/serve.js";
import { startServer } from "../../src/site/server.js";
import { makeProject } from "../support/project.js";
import { SHOP } from "./shop.js";

async function served(files, onRefresh) {
  const project = makeProject({ ...SHOP, ...files });
  const { url, close } = await serve({ root: project.root, port: 0, onRefresh });
  onTestFinished(close);
  // `fetch` would tidy the path and the Host header.
  async function get(path, headers = {}) {
    const [response] = await once(http.get(url, { path, headers }), "response");
    return { status: response.statusCode, body: await text(response) };
  }
  const shows = (path) => expect.poll(async () => (await get(path)).body, { timeout: 20_000 });
  return { project, url, get, shows };
}

test("it shows today's flows with excerpts, and writes neither a page nor the site", async () => {
  const { project, get } = await served();
  expect((await get("/docs/checkout.html?x")).body).toMatch(/flow-checkout-step-3.*unpublished remark/s);
  expect((await get("/")).body).toContain("Welcome");
  expect(project.read("docs/checkout.md")).toBe(SHOP["docs/checkout.md"]);
  expect(project.has("site")).toBe(false);
});

test("it serves nothing outside the site, and only under a loopback name", async () => {
  const { url, get } = await served();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  for (const path of ["/src/shop.ts", "/../src/shop.ts", "/%2e%2e/seqdoc.yaml", "/..%5cREADME.md", "/%", "/%00"])
    expect((await get(path)).status).toBe(404);
  expect((await get("/", { host: "example.org" })).status).toBe(403);
  expect((await get("/", { host: "localhost:80" })).status).toBe(200);
});

test("it starts on a broken project, and follows new pages, removed pages and the config", async () => {
  const { project, get, shows } = await served({ "docs/cancel.md": "<!-- /seqdoc -->\n" });
  expect(await get("/")).toEqual({ status: 500, body: expect.stringContaining("docs/cancel.md:1: This closing") });
  project.write({ "docs/cancel.md": undefined, "docs/new/deep.md": "# Deep" });
  await shows("/docs/new/deep.html").toContain("Deep · Shop");
  project.write({ "seqdoc.yaml": "title: Market\n" });
  await shows("/").toContain("Welcome · Market");
});

test("it follows sources in an installed package", async () => {
  const { project, shows } = await served({
    "seqdoc.yaml": "sources: [{ tsconfig: tsconfig.json }, { root: node_modules/far }]\n",
    "node_modules/far/far.ts": "function one() {}\nfunction two() {}\nexport function far() { one(); }\n",
    "docs/far.md": "<!-- seqdoc far -->\n",
  });
  project.edit("node_modules/far/far.ts", "one();", "one(); two();");
  await shows("/docs/far.html").toContain("flow-far-step-2");
});

test("after a save it shows the diagram that draws the edit, and then any other that changes", async () => {
  const gap = "\n".repeat(40);
  let refreshes = 0;
  const { project, get, shows } = await served(
    {
      "src/jobs.ts": `export const hooks = { after() {} };${gap}export function far() { hooks.after(); }${gap}function mail() {}
        export function near() { mail(); }`,
      "docs/jobs.md": "<!-- seqdoc near -->\n\n<!-- seqdoc far -->\n",
    },
    () => refreshes++,
  );
  project.edit("src/jobs.ts", "mail(); }", "mail(); hooks.after = mail; mail(); }");
  await shows("/docs/jobs.html").toContain("flow-far-step-2");
  expect((await get("/docs/jobs.html")).body).toContain("flow-near-step-2");
  // One at the start, and one for each diagram.
  expect(refreshes).toBe(3);
});

test("after a save it shows the diagram, and then the names that its steps fold", async () => {
  let refreshes = 0;
  const { project, shows } = await served(
    {
      "src/take.ts": `import { PrismaClient } from "@prisma/client"; const db = new PrismaClient();
        async function store() { await db.order.create({}); }
        async function empty() { await db.cart.deleteMany({}); }
        export async function take() { await store(); }`,
      "docs/take.md": "<!-- seqdoc take { depth: 1, detail: all } -->\n",
    },
    () => refreshes++,
  );
  project.edit("src/take.ts", "await store();", "await store(); await empty();");
  await shows("/docs/take.html").toMatch(/create order.*deleteMany cart/s);
  expect(refreshes).toBe(3);
});

test("a request that comes while it starts waits for the site", async () => {
  const server = await startServer(0);
  onTestFinished(server.close);
  const answer = fetch(server.url);
  await new Promise((resolve) => setTimeout(resolve, 50));
  await server.refresh(async () => ({ error: "the first refresh", findings: [] }));
  expect(await (await answer).text()).toContain("the first refresh");
});

test("it tells of findings that `build` would not mend, in the page and to its caller", async () => {
  const states = [];
  const { get } = await served({ "docs/cancel.md": "<!-- seqdoc cancle -->\n" }, (state) => states.push(state));
  expect(states[0].findings).toMatchObject([{ file: "docs/cancel.md", rule: "symbol" }]);
  expect((await get("/")).body).toMatch(/role="alert".*docs\/cancel.md:1: `cancle` is not in the code/s);
});

test("with no pages it lists the entries, and any function opens as a story that follows the code", async () => {
  const { project, get, shows } = await served({
    "README.md": undefined,
    docs: undefined,
    "src/jobs.ts":
      "function pack() {}\nfunction each(run: () => void) { run(); }\nexport function ship() {\n  each(() => {\n    pack();\n  });\n}\nfunction first() {} function second() {}\n",
  });
  const [, first] = /<dt><a href="([^"]*)"><code>checkout/.exec((await get("/")).body);
  expect((await get(first)).body).toMatch(/story-step-3.*&lt;!-- seqdoc checkout --&gt;.*unpublished remark/s);
  expect((await get("/_seqdoc/search-stories.js")).body).toContain('"title":"Bank.chargeCard"');
  expect((await get("/_seqdoc/story.html?symbol=src/jobs.ts:4")).body).toMatch(/id="story-step-1" aria-label="1. pack/);
  expect((await get("/_seqdoc/story.html?symbol=src/jobs.ts:8&callee=second")).body).toContain("seqdoc second --");
  project.edit("src/shop.ts", /chargeCard/g, "takeCash");
  await shows(first).toContain("2. takeCash");
});

test("a story's address is checked, and cannot put markup in the page", async () => {
  const { get } = await served();
  const story = (query) => get(`/_seqdoc/story.html?${new URLSearchParams(query)}`);
  expect(await story({ symbol: "<i>" })).toEqual({
    status: 404,
    body: expect.stringContaining("`&lt;i&gt;` is not in"),
  });
  expect(await story({ symbol: "cancel", view: "{ dept: 1 }" })).toEqual({
    status: 404,
    body: expect.stringContaining("depth"),
  });
});

test("a port that is taken, or is no port, is one clear error", async () => {
  const { project, url } = await served();
  const { port } = new URL(url);
  expect(project.seqdoc("serve", "--port", port)).toMatchObject({
    status: 2,
    stderr: `error: Port ${port} is in use. Choose another with --port.\n`,
  });
  await expect(serve({ root: project.root, port: Number.NaN })).rejects.toThrow("whole number");
});
