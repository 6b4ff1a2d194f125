// What a reader does in a long diagram, in search and in the indexes.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import MarkdownIt from "markdown-it";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { build } from "../../src/commands/build.js";
import { serve } from "../../src/commands/serve.js";
import markdownItPlugin from "../../src/plugins/markdown-it.js";
import { describeInBrowser } from "../support/browser.js";
import { projectAt, TSCONFIG } from "../support/project.js";
import { testsOfServe } from "./serving.js";

const numbers = Array.from({ length: 45 }, (_, at) => at + 1);
const LONG_CONDITION = "pod.isScheduledOnThisVeryNode && pod.hasEveryVolumeMounted && pod.isAllowedByTheQuota";

const FILES = {
  "tsconfig.json": TSCONFIG,
  "seqdoc.yaml": "title: Pods\nexcerpts: true\n",
  "src/pods.ts": `class Manager { ${numbers.map((n) => `readPodStatus${n}() {}`).join(" ")} }
class Disk { write() {} flush() {} close() {} }
function setPodStatus(disk: Disk) { // the declaration
  disk.write();
  // @seq label ${"a title that takes several lines ".repeat(4)}
  disk.close();
}
export function sync(manager: Manager, disk: Disk, pod: any) {
${numbers.map((n) => `  ${n % 5 === 0 ? `if (pod.is${n}) ` : ""}manager.readPodStatus${n}();`).join("\n")}
  if (${LONG_CONDITION}) setPodStatus(disk);
  // @seq note the quince is ripe
}`,
  "README.md": `# Pods\n\nThe pod status is kept on disk.\n\n| ${"Unbreakable | ".repeat(9)}\n|${"-|".repeat(9)}\n`,
  "docs/set.md": "# Set a pod\n\nIt starts, and sets the status.\n",
  "docs/sync.md":
    "# Sync\n\n<!-- seqdoc sync { depth: 1 } -->\n\n## Saving\n\n<!-- seqdoc setPodStatus { depth: 1 } -->\n",
};

const chosen = (page) => page.getAttribute(".step.chosen", "id");
const boxOf = (page, selector) => page.locator(selector).boundingBox();
const setHash = (page, hash) =>
  page.evaluate(
    (next) =>
      new Promise((done) => {
        addEventListener("hashchange", () => done());
        location.hash = next;
      }),
    hash,
  );
const press = (page, name) => page.getByRole("button", { name }).first().click();

/** Whether each element is on the screen, with nothing over it. */
const isClear = (page, ...locators) =>
  Promise.all(
    locators.map((locator) =>
      locator.evaluate(async (element) => {
        await new Promise(requestAnimationFrame);
        const { left, top, width, bottom } = element.getBoundingClientRect();
        const names = element.closest(".flow")?.querySelector(".lifelines.pinned");
        const isOnTop = (y) => element.closest("svg, nav").contains(document.elementFromPoint(left + width / 2, y));
        return top >= (names?.getBoundingClientRect().bottom ?? 0) && isOnTop(top + 1) && isOnTop(bottom - 1);
      }),
    ),
  ).then((answers) => answers.every(Boolean));

/** Goes to the next step and back. */
async function expectNextToStay(page) {
  const before = await boxOf(page, "[aria-label='Next step']");
  await page.mouse.click(before.x + 16, before.y + 16);
  expect(await page.textContent(".panel-title")).toContain("several lines");
  expect(await boxOf(page, "[aria-label='Next step']")).toEqual(before);
  await press(page, "Previous step");
}

describeInBrowser("reading", (open) => {
  let project;
  let served;
  const fileUrl = (name) => pathToFileURL(path.join(project.root, "site", name)).href;
  const atStep = (number, options) => open(`${fileUrl("docs/sync.html")}#flow-sync-step-${number}`, options);

  beforeAll(async () => {
    project = projectAt(fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "seqdoc-"))), FILES);
    await build({ root: project.root });
    served = await serve({ root: project.root, port: 0 });
  });
  afterAll(async () => {
    await served.close();
    fs.rmSync(project.root, { recursive: true });
  });

  test("the chosen step and its condition stay in view through zoom, full screen and steps back", async () => {
    const page = await atStep(30);
    const step = page.locator(".step.chosen");
    for (const name of ["Zoom in", "Zoom in", "Full screen", "Zoom out", "Full screen", "Full screen"]) {
      await press(page, name);
      expect(await isClear(page, step), name).toBe(true);
      const [mark, source] = [await boxOf(page, ".panel mark"), await boxOf(page, ".panel-source")];
      expect(mark.y > source.y && mark.y < source.y + source.height, name).toBe(true);
    }
    for (let count = 0; count < 15; count++) await page.keyboard.press("k");
    expect(await isClear(page, step, page.locator(".loopText").getByText("pod.is15"))).toBe(true);

    for (let count = 0; count < 8; count++) await page.keyboard.press("Shift+Tab");
    expect(await page.locator(":focus:not(.screen, .screen *)").count()).toBe(0);
    await page.keyboard.press("/");
    await page.keyboard.type("write");
    await page.getByRole("option").filter({ hasText: "step 1" }).click();
    await page.waitForSelector("#flow-setpodstatus-step-1.chosen");
    expect(await page.locator(".full-screen").count()).toBe(0);
    expect(await isClear(page, step)).toBe(true);
  });

  test("the panel gives a step's whole condition, its call, its declaration and its diagram", async () => {
    const page = await atStep(45);
    await press(page, "Next step");
    expect(await page.evaluate(() => document.activeElement.id)).toBe("flow-sync-step-46");
    expect(await page.textContent(".panel-when")).toContain(LONG_CONDITION);
    expect(await page.locator(".panel-source").evaluate((source) => source.scrollLeft)).toBeGreaterThan(100);
    expect(await page.textContent(".legend")).toContain("… marks a call");
    await page.click(".panel .declaration");
    expect(await page.textContent(".panel-place")).toBe("src/pods.ts:3");
    expect(await page.textContent(".panel-source")).toContain("// the declaration");
    await page.click(".panel-source");
    for (const key of ["k", "k", "j", "j"]) await page.keyboard.press(key);
    expect(await chosen(page)).toBe("flow-sync-step-46");
    await page.getByRole("link", { name: "Its diagram" }).click();
    await page.waitForURL(/#flow-setpodstatus$/);
    await page.waitForSelector("#flow-setpodstatus .panel");
    await page.keyboard.press("ArrowRight");
    expect(await chosen(page)).toBe("flow-setpodstatus-step-2");
    await page.goBack();
    await page.waitForSelector("#flow-sync-step-46.chosen");

    for (const hash of ["#100%", "#flow-sync-step-99"]) await setHash(page, hash);
    await page.getByRole("status").getByText("no longer in the diagram").waitFor();
    expect(await page.locator(".panel").count()).toBe(0);
  });

  test("search forgives slips, knows notes and conditions, and lists every result", async () => {
    const page = await open(fileUrl("index.html"));
    await page.keyboard.press("/");
    const best = async (words) => {
      await page.getByRole("combobox").fill(words);
      await page
        .getByRole("status")
        .getByText(/results?$/)
        .waitFor();
      return (await page.getByRole("option").allTextContents()).slice(0, 6).join("\n");
    };
    for (const words of ["setPodStauts", "setpodstatus", "quince", "isAllowedByTheQuota"])
      expect(await best(words), words).toContain("sync, step 46");
    for (const words of ["setPdoStatus", "setPodStauts", "setPdoSta"])
      expect(await best(words), words).toMatch(/^setPodStatus/);
    for (const words of ["pdo status", "pod statsu", "PodStatus", "pod status"])
      expect(await best(words), words).toMatch(/(?=.*kept on disk)(?=.*sync, step)/s);
    const count = Number.parseInt(await page.getByRole("status").textContent());
    expect(count).toBeGreaterThan(90);
    await expect
      .poll(() => page.locator(".results").evaluate((list) => ((list.scrollTop = 1e6), list.children.length)))
      .toBe(count);
  });

  test("search says when its data is slow or fails, and tries again", async () => {
    const page = await open(served.url);
    await page.evaluate(() => {
      const { append } = document.head;
      document.head.append = (script) => {
        document.head.append = append;
        window.fail = () => script.onerror();
      };
    });
    await page.keyboard.press("/");
    await page.keyboard.type("flush");
    await page.getByRole("status").getByText("Loading").waitFor();
    await page.evaluate(() => window.fail());
    await press(page, "Try again");
    expect(await page.getByRole("option").first().textContent()).toContain("Disk.flush");

    await page.reload();
    let release;
    const held = new Promise((resolve) => (release = resolve));
    await page.route("**/search-data.js", (route) => held.then(() => route.continue()));
    await page.keyboard.press("/");
    await page.keyboard.type("quince");
    await page.keyboard.press("Enter");
    release();
    await page.waitForSelector("#flow-sync-step-46.chosen");
  });

  test("the index keeps its filter and the theme on Back, and the sidebar is a few keys away", async () => {
    const page = await open(`${served.url}_seqdoc/functions.html`);
    for (let count = 0; count < 6; count++) await page.keyboard.press("Tab");
    expect(await page.locator(".sidebar :focus").count()).toBe(1);
    await page.fill(".filter", "nonsense");
    expect(await page.textContent(".unmatched")).toContain("Nothing here matches");
    await page.fill(".filter", "status33");
    await page.getByRole("link", { name: "Sync › sync" }).click();
    await page.waitForSelector("#flow-sync-step-33.chosen");
    await press(page, "Dark theme");
    await page.evaluate(() => history.back());
    await page.waitForSelector("[data-theme=dark] .filter");
    await expect.poll(() => page.locator(".functions > :visible").count()).toBe(1);
  });

  test("the button for the next step stays under the pointer, and a phone shows each lifeline whole", async () => {
    const page = await open(`${fileUrl("docs/sync.html")}#flow-setpodstatus-step-1`);
    for (const width of [1440, 390]) {
      await page.setViewportSize({ width, height: 844 });
      await expectNextToStay(page);
    }
    const isCut = (each) => each.scrollWidth > each.clientWidth;
    await page.click("#flow-setpodstatus summary", { force: true });
    expect(await page.locator(".steps[open] small").last().evaluate(isCut)).toBe(false);
  });

  test("in another doc site, the figure keeps clear of the site's bars and of its jump to an address", async () => {
    const body = new MarkdownIt({ html: true }).use(markdownItPlugin).render(project.read("docs/sync.md"));
    const bar = (top) =>
      `<nav style="position: sticky; top: ${top}px; height: 50px; z-index: 9; background: tan"></nav>`;
    project.write({ "site/host.html": `<!doctype html><meta charset="utf-8">${bar(0)}${bar(50)}${body}` });
    const page = await open(`${fileUrl("host.html")}#flow-sync-step-31`, { viewport: { width: 700, height: 700 } });
    const step = page.locator(".step.chosen");
    await step.evaluate((arrow) => scrollBy(0, arrow.getBoundingClientRect().top - 134));
    await expect.poll(() => isClear(page, step)).toBe(true);
    expect((await boxOf(page, "#flow-sync figcaption")).y).toBe(100);
    await setHash(page, "#flow-setpodstatus-step-1");
    await page.waitForSelector("#flow-setpodstatus .panel");
    await expectNextToStay(page);
  });

  test("on a phone the step is clear of the panel, and the menu lies over it", async () => {
    const page = await atStep(40, { viewport: { width: 390, height: 480 } });
    expect(await isClear(page, page.locator(".step.chosen text").first())).toBe(true);
    await press(page, "Pages");
    expect(await isClear(page, page.getByRole("link", { name: "All pages" }))).toBe(true);
    expect(await page.textContent(":focus")).toBe("Sync");
  });

  test("under serve, a call opens as a story or in place, with a way back and its marker", async () => {
    const page = await open(`${served.url}docs/sync.html#flow-sync-step-46`);
    const marker = page.locator(".marker code");
    await page.keyboard.press("e");
    await marker.getByText("<!-- seqdoc sync { depth: 1, expand: [ setPodStatus ] } -->").waitFor();
    await page.waitForSelector("#story-step-46.chosen");
    expect(await page.textContent("#story-step-47")).toContain("write");
    await page.getByRole("link", { name: "Fold" }).click();
    await marker.getByText("<!-- seqdoc sync { depth: 1 } -->").waitFor();
    await page.getByRole("link", { name: "Its story" }).click();
    await marker.getByText("<!-- seqdoc setPodStatus -->").waitFor();
    expect(await page.locator(".trail a").allTextContents()).toEqual(["Entries", "Sync", "sync"]);
    await page.click(".trail a:last-of-type");
    await page.waitForSelector("#story-step-46.chosen");
    await page.keyboard.press("/");
    await page.keyboard.type("Disk.flush");
    await page.getByRole("option").filter({ hasText: "story" }).first().click();
    await marker.getByText("<!-- seqdoc Disk.flush -->").waitFor();
  });

  describe("under serve, while the code is edited", () => testsOfServe(open));
});
