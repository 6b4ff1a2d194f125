import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { serve } from "../../src/commands/serve.js";
import { makeProject } from "../support/project.js";
import { SHOP } from "./shop.js";

async function served(files) {
  const project = makeProject({ ...SHOP, ...files });
  const { url, close } = await serve({ root: project.root, port: 0 });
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

test("a port that is taken, or is no port, is one clear error", async () => {
  const { project, url } = await served();
  const { port } = new URL(url);
  expect(project.seqdoc("serve", "--port", port)).toMatchObject({
    status: 2,
    stderr: `error: Port ${port} is in use. Choose another with --port.\n`,
  });
  await expect(serve({ root: project.root, port: Number.NaN })).rejects.toThrow("whole number");
});
