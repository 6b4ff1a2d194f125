// Builds a small site with each generator and this checkout's plugins, then reads it in Chromium.
// Usage: node run.mjs [--keep] [names in TRIALS]. With --keep, the sites and screenshots stay in .work.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import express from "express";
import { chromium } from "playwright-core";
import { BROWSER_FLAGS, findBrowser } from "../../dist/formats/browser.js";
import { shop } from "./shop.mjs";

const HERE = import.meta.dirname;
const WORK = path.join(HERE, ".work");
const SITES = {
  vitepress: { command: "vitepress build", pages: "docs", hasMdx: false },
  docusaurus: { command: "docusaurus build --out-dir dist", pages: "docs", hasMdx: true },
  starlight: { command: "astro build", pages: "src/content/docs", hasMdx: true },
};

function run(command, cwd) {
  const [program, ...args] = command.split(" ");
  const PATH = path.join(HERE, "node_modules/.bin") + path.delimiter + process.env.PATH;
  const quiet = { ASTRO_TELEMETRY_DISABLED: "1", NO_UPDATE_NOTIFIER: "1" };
  execFileSync(program, args, { cwd, stdio: "inherit", env: { ...process.env, ...quiet, PATH } });
}

/** The folder of the shop's pages, as `seqdoc build` leaves them. */
function builtPages(hasMdx) {
  const root = fs.mkdtempSync(path.join(WORK, "shop-"));
  for (const [name, text] of Object.entries(shop(hasMdx))) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), text);
  }
  run("git init -q", root);
  run("seqdoc build --no-cache", root);
  return path.join(root, "docs");
}

async function read(page, url, name) {
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "console",
    (message) => message.type() === "error" && !message.text().includes("404") && faults.push(message.text()),
  );
  const go = async (title) => {
    await page.locator(`a[href*="/${title.toLowerCase()}"]:visible`).first().click();
    await page.waitForSelector(`#flow-${title.toLowerCase()}.ready`);
  };
  const chosen = () => page.getAttribute(".step.chosen", "id");
  const style = (selector, property) =>
    page
      .locator(selector)
      .first()
      .evaluate((element, key) => getComputedStyle(element)[key], property);

  await page.goto(`${url}/start`, { waitUntil: "networkidle" });
  await page.evaluate(() => (window.isSameLoad = true));
  await go("Checkout");
  const sizes = await page.$$eval(".canvas text", (all) =>
    all.map((text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a),
  );
  assert.ok(Math.min(...sizes) >= 11, `the smallest text has ${Math.min(...sizes)} pixels`);
  for (const part of [".messageText", ".loopText", ".steps li"])
    assert.match(await page.textContent(part), /\{\{\s*6\s*\*\s*7\s*\}\}/);
  for (const step of [1, 2, 3])
    assert.match(
      await page.getAttribute(`#flow-checkout-step-${step}`, "href"),
      /^https:\/\/github.com\/acme\/shop\/blob/,
    );
  assert.equal(await page.getAttribute("text=takes the money", "title"), "Bank.confirm");
  assert.equal(await page.locator("text=sequenceDiagram").count(), 0);

  await page.click(".walk");
  for (let count = 0; count < 16; count++) await page.keyboard.press("j");
  assert.equal(await chosen(), "flow-checkout-step-17");
  const [step, panel] = [await page.locator(".step.chosen").boundingBox(), await page.locator(".panel").boundingBox()];
  assert.ok(step.y > 100 && step.y + step.height < panel.y && panel.y < 800, "the step and the panel are in view");
  await page.screenshot({ path: path.join(WORK, `${name}-light.png`) });

  const light = await style(".flow", "backgroundColor");
  await page.evaluate(() => {
    document.documentElement.classList.add("dark");
    document.documentElement.dataset.theme = "dark";
  });
  assert.notEqual(await style(".flow", "backgroundColor"), light);
  const width = (await page.locator(".canvas > svg").boundingBox()).width;
  await page.click("[aria-label='Zoom in']");
  assert.ok((await page.locator(".canvas > svg").boundingBox()).width > width);
  await page.screenshot({ path: path.join(WORK, `${name}-dark.png`) });
  await page.click("[aria-label='Full screen']");
  assert.deepEqual(await page.locator(".flow").boundingBox(), { x: 0, y: 0, width: 1280, height: 800 });
  for (const key of ["Escape", "Escape"]) await page.keyboard.press(key);
  await page.waitForSelector(".full-screen", { state: "detached" });

  await page.click(".walk");
  await go("Cancel");
  assert.equal(await page.locator("figure.flow.ready").count(), 2);
  await page.click(".walk");
  await page.keyboard.press("j");
  assert.equal(await chosen(), "flow-cancel-step-2");
  await page.screenshot({ path: path.join(WORK, `${name}-second.png`), fullPage: true });
  assert.ok(await page.evaluate(() => window.isSameLoad), "moving between pages needs no reload");

  for (const address of ["checkout#flow-checkout-step-9", "cancel#sketch-cancel-step-2", "plain#flow-cancel-step-2"]) {
    await page.goto(`${url}/${address}`, { waitUntil: "networkidle" });
    assert.equal(await chosen(), address.split("#")[1]);
  }
  // Below desktop width, each site pins other bars.
  for (const size of [1280, 1000, 390]) {
    await page.setViewportSize({ width: size, height: 600 });
    await page.goto("about:blank");
    await page.goto(`${url}/checkout#flow-checkout-step-9`, { waitUntil: "networkidle" });
    const [arrow, names] = [
      await page.locator(".chosen.step").boundingBox(),
      await page.locator(".lifelines").boundingBox(),
    ];
    await page.screenshot({ path: path.join(WORK, `${name}-${size}.png`) });
    assert.ok(arrow.y >= names.y + names.height, `at ${size} pixels, the step is clear of the names`);
    const isOnTop = (button) => {
      const { x, y, width: wide } = button.getBoundingClientRect();
      return button.contains(document.elementFromPoint(x + wide / 2, y + 1));
    };
    assert.ok(await page.locator(".full").evaluate(isOnTop), `at ${size} pixels, the toolbar is clear of the bars`);
  }
  assert.deepEqual(faults, []);
  console.log(`${name}: passed. The smallest text has ${Math.min(...sizes).toFixed(1)} pixels.`);
}

async function trySite(name) {
  const { command, pages, hasMdx } = SITES[name];
  const folder = path.join(WORK, name);
  fs.cpSync(path.join(HERE, name), folder, { recursive: true });
  fs.cpSync(builtPages(hasMdx), path.join(folder, pages), { recursive: true });
  run(command, folder);
  const server = express()
    .use(express.static(path.join(folder, "dist"), { extensions: ["html"] }))
    .listen(0, "127.0.0.1");
  await once(server, "listening");
  const browser = await chromium.launch({ executablePath: findBrowser({ root: HERE }), args: BROWSER_FLAGS });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await read(page, `http://127.0.0.1:${server.address().port}`, name);
  } finally {
    await browser.close();
    server.close();
  }
}

/** Vue evaluates `{{ }}` in a page, so this is tried without the plugin too. */
function tryPlainVitePress() {
  const folder = builtPages(false);
  run("vitepress build", folder);
  const text = fs.readFileSync(path.join(folder, ".vitepress/dist/checkout.html"), "utf8").replace(/<[^>]*>/g, "");
  assert.doesNotMatch(text, /render 42/);
  console.log("vitepress with no plugin: passed.");
}

const TRIALS = {
  ...Object.fromEntries(Object.keys(SITES).map((name) => [name, trySite])),
  plain: tryPlainVitePress,
  markdownlint: () => run("markdownlint-cli2 --config ../../../.markdownlint.jsonc *.md", builtPages(false)),
};

const { values, positionals } = parseArgs({ options: { keep: { type: "boolean" } }, allowPositionals: true });
fs.rmSync(WORK, { recursive: true, force: true });
fs.mkdirSync(WORK);
// A copy, as a user would install it. Bundlers treat a linked package as the site's own source.
fs.rmSync(path.join(HERE, "node_modules/seqdoc"), { recursive: true, force: true });
run("npm install --no-save --install-links --ignore-scripts --no-audit --no-fund ../..", HERE);
for (const name of positionals.length > 0 ? positionals : Object.keys(TRIALS)) await TRIALS[name](name);
if (!values.keep) fs.rmSync(WORK, { recursive: true });
