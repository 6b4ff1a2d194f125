import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { AxeBuilder } from "@axe-core/playwright";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { serve } from "../../src/commands/serve.js";
import { build } from "../../src/index.js";
import { filesIn } from "../site/shop.js";
import { describeInBrowser } from "../support/browser.js";
import { makeProject, projectAt, TSCONFIG } from "../support/project.js";
import { ALL_REGIONS, APP } from "./app.js";

const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "seqdoc-")));
const project = projectAt(root, {
  ...APP,
  "tsconfig.json": TSCONFIG,
  "README.md": `${ALL_REGIONS}\n<!-- seqdoc place -->\n`,
});
const home = pathToFileURL(path.join(root, "site/index.html")).href;
const progress = [];
beforeAll(() => build({ root, onProgress: (doing) => progress.push(doing) }), 120_000);
afterAll(() => fs.rmSync(root, { recursive: true }));

test("long work counts its entries and stories", () => {
  expect(progress).toEqual(
    expect.arrayContaining([expect.stringMatching(/entry 6 of 6: /), expect.stringMatching(/story 6 of 6: /)]),
  );
});

test("every link of the catalogue leads to a file of the site", () => {
  const files = filesIn(project);
  const targets = Object.entries(files).flatMap(([name, html]) =>
    [...html.matchAll(/ href="([^"#?:]+\.html)/g)].map(([, href]) => path.posix.join(name, "..", href)),
  );
  expect(targets).toContain("_seqdoc/catalogue/systems/database/order.html");
  expect(targets.filter((target) => !(target in files))).toEqual([]);
});

describeInBrowser("the built catalogue", (open) => {
  test("leads from the map to a table, a route that writes it, the job that it sends, and back", async () => {
    const page = await open(home);
    await page.locator(".map svg a", { hasText: "database" }).hover();
    expect(await page.locator(".map .edge:not(.faint)").count()).toBe(1);
    await page.locator(".map svg a", { hasText: "database" }).click();
    await page.getByRole("link", { name: "order", exact: true }).click();
    await page.locator("section", { hasText: "Written by" }).getByRole("link", { name: "POST /orders" }).click();
    await page.locator("figure.flow .step", { hasText: "create order" }).waitFor();
    await page.locator("section", { hasText: "Sends" }).getByRole("link", { name: "mail job" }).click();
    await expect.poll(() => page.locator(".reach").innerText()).toMatch(/^Reached by POST \/orders\s*$/);
    expect((await new AxeBuilder({ page }).options({ preload: false }).setLegacyMode().analyze()).violations).toEqual(
      [],
    );
  });

  test("filters its lists, keeps the filters in the address, and finds a table", async () => {
    const page = await open(home);
    const shown = () => page.locator(".row:visible .name").allInnerTexts();
    expect(await page.locator(".reach").innerText()).toMatch(/^Reached by POST \/orders\s*$/);
    await page.locator(".map svg a", { hasText: "server" }).click();
    await page.getByLabel("Without guard").selectOption("auth");
    expect(await shown()).toEqual(["GET /health", "POST /hooks"]);
    await page.getByLabel("Subject").selectOption("hook");
    await page.reload();
    expect(await shown()).toEqual(["POST /hooks"]);
    await page.getByRole("button", { name: "Show all" }).click();
    await page.getByLabel("System").selectOption("queue");
    expect(await shown()).toEqual(["POST /orders", "mail job"]);
    await page.getByLabel("With guard").selectOption("auth");
    expect(await shown()).toEqual(["POST /orders"]);

    await page.getByRole("button", { name: "Search" }).click();
    await page.keyboard.type("receipt");
    await page.locator(".results a[href$='queue/receipt.html']").waitFor();
  });
});

test("nothing is published that no region asks for", async () => {
  const own = makeProject({
    ...APP,
    "README.md": "<!-- seqdoc:map -->\n\n<!-- seqdoc:entries { match: /health } -->\n",
    "docs/draft.md": "---\ndraft: true\n---\n<!-- seqdoc:entries -->\n",
  });
  await build({ root: own.root });
  const files = filesIn(own);
  expect(Object.keys(files).filter((name) => name.includes("/entries/"))).toEqual([
    "_seqdoc/catalogue/entries/get-health.html",
  ]);
  expect(Object.values(files).join()).not.toMatch(/\/hooks|\/orders|\/letters|mail job/);
});

test("serve shows the whole catalogue with no page, and follows the code", async () => {
  const own = makeProject(APP);
  const { url, close } = await serve({ root: own.root, port: 0 });
  onTestFinished(close);
  const get = async (address) => (await fetch(url + address)).text();
  expect(await get("")).toMatch(/<a href="_seqdoc\/catalogue\/systems\/database.html"><g class="node/);
  expect(await get("_seqdoc/catalogue/entries/post-orders.html")).toMatch(/story-step-1.*received by.*mail job/s);
  expect(await get("_seqdoc/story.html?symbol=owner")).toMatch(/Reached by <a[^>]*>DELETE \/orders\/:id<\/a> <\/div>/);
  expect(await get("_seqdoc/search-stories.js")).toContain("systems/database/hook.html");
  own.edit("src/app.ts", "db.hook", "db.delivery");
  await expect.poll(() => get("_seqdoc/catalogue/systems.html"), { timeout: 20_000 }).toContain(">delivery<");
});
