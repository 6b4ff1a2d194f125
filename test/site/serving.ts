// What a reader does under `serve` while the code is edited. The tests share one server, and each puts its files back.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { build } from "../../src/commands/build.js";
import { check } from "../../src/commands/check.js";
import { serve } from "../../src/commands/serve.js";
import { openClient } from "../../src/engine/client.js";
import { makeProject, projectAt, TSCONFIG } from "../support/project.js";

const FILES = {
  "tsconfig.json": TSCONFIG,
  "src/orders.ts": `import { EventEmitter } from "node:events";
import { PrismaClient } from "@prisma/client";
const db = new PrismaClient();
const bus = new EventEmitter();
async function audit() { await db.audit.create({}); }
async function mail() { await db.outbox.create({}); }
bus.on("paid", async () => { await audit(); });
bus.on("paid", async () => { await mail(); });
function round(sum: number) { return Math.round(sum); }
function total(sum: number) { return round(sum); }
async function store() { const sum = total(1); await db.order.create({ sum }); await db.cart.deleteMany({}); }
export async function pay() {
  await db.user.findFirst({});
  await store();
  bus.emit("paid");
}
export function idle() {
  return 41 + 1; // nothing to draw
}
export async function refund() { await mail(); }`,
  "src/take.ts": `import { PrismaClient } from "@prisma/client";
const db = new PrismaClient();
async function keep() { await db.order.create({}); }
async function empty() { await db.cart.deleteMany({}); }
export async function take() { await keep(); }`,
  "src/app.ts": `import express from "express";
import { notify } from "./notify";
const app = express();
app.get("/health", (_request, response) => response.end());
app.post("/notes", async () => { await notify(); });`,
  "src/notify.ts": "export async function notify() { await fetch('https://mail.example/send'); }",
  "README.md": "# Home\n",
  "docs/take.md": "# Take\n\nFirst words.\n\n<!-- seqdoc take { depth: 1 } -->\n",
};

/** The browser logs an answer of 404, and a server that is gone. */
const FAILED_REQUEST = /Failed to load resource/;
const SMALL = { viewport: { width: 1000, height: 420 } };

const labels = (page) => page.locator(".steps [data-step] > span").allTextContents();
const chosenLabel = (page) => page.locator(".panel-title");
const choose = (page, label, nth = 0) =>
  page.locator(".step").filter({ hasText: label }).nth(nth).dispatchEvent("click");
const idle = (page) => page.locator(".live-status").waitFor({ state: "hidden" });

/** Takes an offer of the panel, and gives the marker of the story that it leads to. */
async function take(page, words) {
  await page.getByRole("link", { name: words }).click();
  await idle(page);
  return page.textContent(".marker code");
}

/** `reading.test.ts` runs these, so that they share its browser. */
export function testsOfServe(open) {
  let project;
  let served;
  /** The compiler answers once this settles. */
  let gate;
  const hold = () => {
    let release;
    gate = new Promise((resolve) => (release = resolve));
    return release;
  };
  const gated = (...args) => {
    const client = openClient(...args);
    let isClosed = false;
    async function ask(name, ...more) {
      if (name === "flow") await gate;
      // The command line's thread forgets a client that is closed.
      if (isClosed) throw new TypeError("closed");
      return client.ask(name, ...more);
    }
    return { ...client, ask, close: () => (isClosed = true) };
  };
  const story = (symbol, view) =>
    `${served.url}_seqdoc/story.html?${new URLSearchParams({ symbol, ...(view && { view }) })}`;
  const textAt = async (address) => (await fetch(address)).text();
  const version = async () => /data-version="(.*?)"/.exec(await textAt(served.url))[1];
  /** Makes an edit, and waits until the server has taken it in. */
  async function saved(edit) {
    const before = await version();
    edit();
    await expect.poll(version, { timeout: 20_000 }).not.toBe(before);
  }

  beforeAll(async () => {
    project = projectAt(fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "seqdoc-"))), FILES);
    served = await serve({ root: project.root, port: 0, openClient: gated });
  });
  afterEach(async () => {
    const edited = Object.entries(FILES).filter(([file, text]) => !project.has(file) || project.read(file) !== text);
    if (edited.length > 0) await saved(() => project.write(Object.fromEntries(edited)));
  });
  afterAll(async () => {
    await served.close();
    fs.rmSync(project.root, { recursive: true });
  });

  test("a syntax error shows over the last good story, and the place is kept", async () => {
    const page = await open(story("pay"), { ...SMALL, expected: FAILED_REQUEST });
    await choose(page, "deleteMany cart");
    await page.getByRole("button", { name: "Zoom in" }).click();
    const place = () => page.locator(".step.chosen").boundingBox();
    const before = await place();
    expect(await page.evaluate(() => scrollY)).toBeGreaterThan(0);

    project.edit("src/orders.ts", "await store();", "await store(;");
    await page.getByRole("alert").getByText("src/orders.ts:14: Syntax error").waitFor();
    expect(await place()).toEqual(before);
    // Neither of these was opened before the error.
    expect(await textAt(story("refund"))).toMatch(/1\. mail.*src\/orders.ts:14/s);
    expect(await textAt(`${served.url}_seqdoc/explore.html`)).toContain("<code>refund</code>");

    project.edit("src/orders.ts", "function pay", "function paid").edit("src/orders.ts", "store(;", "store();");
    await page.getByRole("alert").getByText("`pay` is not in the code").waitFor();
    project.edit("src/orders.ts", "function paid() {", "function pay() { await db.user.count();");
    await page.getByRole("alert").waitFor({ state: "detached" });
    expect(await labels(page)).toContain("count user");
    expect(await chosenLabel(page).textContent()).toBe("deleteMany cart");
    expect((await place()).width).toBeCloseTo(before.width, 0);
    expect((await place()).y).toBeCloseTo(before.y, -1);
  });

  test("a call folds, opens again, opens whole and hides, and each marker passes `check`", async () => {
    const page = await open(story("pay"));
    const whole = await labels(page);
    const markers = [];
    const step = async (label, words, nth) => {
      await choose(page, label, nth);
      markers.push(await take(page, words));
      return labels(page);
    };
    const inside = ["total …", "create order", "deleteMany cart"];
    const folded = whole.filter((label) => !inside.includes(label)).map((label) => label.replace(/^store$/, "$& …"));
    expect(await step("store", "Fold")).toEqual(folded);
    expect(await take(page, "Open here")).toBe("<!-- seqdoc pay -->");
    expect(await labels(page)).toEqual(whole);

    expect(await step("total", "Open here")).toContain("round");
    expect(await step("store", "Fold")).toEqual(folded);
    expect(markers.at(-1)).toBe("<!-- seqdoc pay { leaf: [ store ] } -->");
    await page.goBack();
    await page.locator(".step").getByText("round").waitFor();
    expect(await chosenLabel(page).textContent()).toBe("store");
    expect(await step("round", "Hide")).not.toContain("round");
    expect(await step("store", "Fold")).toEqual(folded);
    await take(page, "Start afresh");

    expect(await step("listener", "Open here", 1)).toEqual([...whole.slice(0, -1), "listener", "mail …"]);
    expect(markers.at(-1)).toContain("src/orders.ts#on(paid)@2");
    expect(await step("findFirst", "Hide")).not.toContain("findFirst user");
    await take(page, /^Show /);
    expect(await labels(page)).toContain("findFirst user");

    await page.goto(story("pay", "{ budget: 2 }"));
    expect(await step("store …", "Open the rest")).toEqual(expect.arrayContaining(inside));
    expect(await step("total", "Hide")).not.toContain("total …");
    expect(await step("store", "Fold")).toContain("store …");

    const { root } = makeProject({ ...FILES, "seqdoc.yaml": "site: false", "README.md": markers.join("\n\n") });
    await build({ root });
    expect((await check({ root })).findings).toEqual([]);
  });

  test("a save redraws in place, and nothing that is open closes", async () => {
    const page = await open(`${served.url}docs/take.html#flow-take-step-1`);
    let loads = 0;
    page.on("load", () => loads++);
    await page.click(".steps summary");
    await page.getByRole("button", { name: "Full screen" }).click();
    await page.keyboard.press("/");
    await page.keyboard.type("empt");
    const isAsItWas = async () => {
      await page.getByRole("option").filter({ hasText: "step 1" }).waitFor();
      expect(await page.locator("input:focus").inputValue()).toBe("empt");
      expect(await page.locator(".full-screen .steps[open]").count()).toBe(1);
      expect(await chosenLabel(page).textContent()).toBe("keep …");
    };
    // The diagram comes first, and then the names that its steps fold.
    project.edit("src/take.ts", "await keep();", "await empty(); await keep();");
    await page.locator(".steps").getByText("deleteMany cart").waitFor();
    await isAsItWas();
    expect(loads).toBe(0);
    project.edit("docs/take.md", "First", "Other");
    await page.getByText("Other words.").waitFor();
    await isAsItWas();
    expect(loads).toBe(1);
  });

  test("each long wait says what is being done, and a save in the middle of one does no harm", async () => {
    const page = await open(served.url);
    const status = (words) => page.getByRole("status").getByText(words).waitFor();
    let release = hold();
    await page.goto(story("refund", "{ depth: 1 }"), { waitUntil: "commit" });
    await status("Working: tracing refund");
    const underway = fetch(story("refund", "{ depth: 1 }"));
    await saved(() => project.edit("src/orders.ts", "refund() {", "refund() { await audit();"));
    release();
    expect((await underway).status).toBe(200);
    await page.locator(".ready .step").getByText("audit").waitFor();

    await choose(page, "mail");
    release = hold();
    await page.keyboard.press("e");
    await status("Drawing");
    release();
    await page.locator(".step").getByText("create outbox").waitFor();

    release = hold();
    project.edit("src/take.ts", "await keep();", "await empty();");
    await status("Refreshing: tracing take");
    release();
    await idle(page);
  });

  test("the trail leads back to the same call after an edit, and to the filtered list", async () => {
    const page = await open(`${served.url}_seqdoc/explore.html`);
    await page.fill(".filter", "pay");
    await page.locator(".entries a:visible").first().click();
    await page.waitForSelector(".ready");
    await choose(page, "store");
    await page.keyboard.press("o");
    await page.locator("h1").getByText("store").waitFor();
    await saved(() => project.edit("src/orders.ts", "pay() {", "pay() { await audit();"));
    await page.locator(".trail").getByText("pay").click();
    await chosenLabel(page).getByText("store").waitFor();
    expect(page.url()).toMatch(/#story-step-4$/);
    await page.locator(".trail").getByText("Entries").click();
    await expect.poll(() => page.inputValue(".filter")).toBe("pay");

    await page.goto(`${served.url}_seqdoc/catalogue/entries.html`);
    await page.fill(".filters input", "notes");
    await page.locator(".row:visible a").first().click();
    await page.waitForSelector(".ready");
    await choose(page, "notify");
    await page.keyboard.press("o");
    await page.locator("h1").getByText("notify").waitFor();
    await page.locator(".trail a").first().click();
    await expect.poll(() => page.inputValue(".filters input")).toBe("notes");

    const foreign = ["javascript:alert(1)", "//example.org/index.html", "/\\example.org", "/index.html <i>Home"];
    await page.goto(`${story("idle")}&${new URLSearchParams(foreign.map((from) => ["from", from]))}`);
    expect(await page.locator(".trail a").allTextContents()).toEqual(["Entries", "<i>Home"]);
    // This story has no arrows.
    expect(await page.textContent("main .code")).toMatch(/^\s*export function idle.*nothing to draw/s);
    await page.click(".where a");
    expect(await page.textContent(".panel-place")).toBe("src/orders.ts:17");
  });

  test("a deleted page keeps the site's frame, and a page says when the server has stopped", async () => {
    const page = await open(`${served.url}docs/take.html`, { expected: FAILED_REQUEST });
    project.write({ "docs/take.md": undefined });
    await page.getByRole("heading", { name: "No such page" }).waitFor();
    await page.locator(".sidebar").getByText("Home").click();
    await page.getByRole("heading", { name: "Home" }).waitFor();

    await served.close();
    await page.getByRole("status").getByText("has stopped").waitFor();
    project.write({ "README.md": "# Back again\n" });
    served = await serve({ root: project.root, port: Number(new URL(served.url).port), openClient: gated });
    await page.getByRole("heading", { name: "Back again" }).waitFor();
    expect(await page.isVisible(".live-status")).toBe(false);
  });
}
