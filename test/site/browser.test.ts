import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { AxeBuilder } from "@axe-core/playwright";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { build } from "../../src/commands/build.js";
import { serve } from "../../src/commands/serve.js";
import { describeInBrowser, isFirefox } from "../support/browser.js";
import { makeProject, projectAt } from "../support/project.js";
import { SHOP } from "./shop.js";

const MARKUP = "</script><img src=x onerror=alert(1)>";
// Windows allows no `<` in a file's name, and no system allows `/`.
const MARKUP_NAME = process.platform === "win32" ? "&lt;img'" : `"><img src=x onerror=alert(1)>`;
const numbers = Array.from({ length: 36 }, (_, at) => at);

const MORE = {
  "seqdoc.yaml": "title: Shop\nexcerpts: true\n",
  "src/wide.ts": `${numbers.map((n) => `class Department${n} { static go${n}() {} }`).join("\n")}
export function wide() { ${numbers.map((n) => `Department${n % 9}.go${n % 9}();`).join("\n")} }`,
  "docs/wide.md": "# Wide\n\n<!-- seqdoc wide { detail: all } -->\n",
  [`src/${MARKUP_NAME}.ts`]: `function inner() {}
export function risky(text: string) {
  // @seq note ${MARKUP}
  // @seq label ${MARKUP}
  inner();
  if (text === "${MARKUP}") inner();
}`,
  [`docs/${MARKUP_NAME}.md`]: `---\ntitle: "${MARKUP}"\n---
<!-- seqdoc risky { steps: open } -->

<script>alert(1)</script> <b onclick="alert(1)">bold</b> [run](javascript:alert(1)) ![badge](https://example.org/b.svg)
`,
};

describeInBrowser("the site", (open) => {
  let root;
  const fileUrl = (name, top = root) => pathToFileURL(path.join(top, "site", name)).href;
  const chosen = (page) => page.locator(".step.chosen").getAttribute("id");
  // Preloading would fetch the styles, which `file://` forbids.
  const violations = async (page) =>
    (await new AxeBuilder({ page }).options({ preload: false }).setLegacyMode().analyze()).violations.map(
      ({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target).join()}`,
    );

  beforeAll(async () => {
    root = fs.mkdtempSync(path.join(os.tmpdir(), "seqdoc-"));
    projectAt(root, { ...SHOP, ...MORE });
    await build({ root });
  });
  afterAll(() => fs.rmSync(root, { recursive: true }));

  test("an arrow and its step light each other, and a click shows the marked line", async () => {
    const page = await open(fileUrl("docs/checkout.html"));
    await page.hover("#flow-checkout-step-3");
    expect(await page.textContent(".steps .lit span")).toBe("release");
    await page.hover(".steps li:first-child a");
    expect(await page.getAttribute(".step.lit", "id")).toBe("flow-checkout-step-1");
    await page.click("#flow-checkout-step-2");
    expect(page.url()).toMatch(/#flow-checkout-step-2$/);
    const lines = (await page.textContent(".panel-source code")).split("\n");
    const [code, mark] = [
      await page.locator(".panel code").boundingBox(),
      await page.locator(".panel mark").boundingBox(),
    ];
    expect(lines[Math.round((mark.y - code.y) / mark.height)]).toContain("bank.chargeCard()");
    expect(await page.locator(".panel-place:not([href])").textContent()).toBe("src/shop.ts:10");
    await page.click(".code-link");
    expect(await page.textContent(".panel-title")).toBe("checkout > chargeCard");
  });

  test("the keyboard walks a flow from a step's address", async () => {
    const page = await open(`${fileUrl("docs/checkout.html")}#flow-checkout-step-2`);
    for (const [key, step] of [
      ["ArrowDown", 3],
      ["ArrowRight", 3],
      ["k", 2],
      ["Home", 1],
    ]) {
      await page.keyboard.press(key);
      expect(await chosen(page)).toBe(`flow-checkout-step-${step}`);
    }
    await page.keyboard.press("Escape");
    expect(await page.isVisible(".panel")).toBe(false);
    await page.locator(".walk").press("Enter");
    expect(await page.textContent(".panel-count")).toBe("Step 1 of 3 · shop.ts → Stock");
  });

  test("with excerpts off, an arrow opens its code", async () => {
    const project = makeProject(SHOP);
    project.write({ "seqdoc.yaml": "repository: https://github.com/acme/shop\n" });
    await build({ root: project.root });
    const page = await open(fileUrl("docs/checkout.html", project.root));
    await page.route("https://github.com/**", (route) => route.fulfill({ body: "code" }));
    await page.click("#flow-checkout-step-2");
    await page.waitForURL("https://github.com/**");
    expect(page.url()).toBe("https://github.com/acme/shop/blob/HEAD/src/shop.ts#L10");
  });

  test("search finds prose, steps and functions, and the index lists a function's flows", async () => {
    const page = await open(fileUrl("index.html"));
    const find = async (words, result) => {
      await page.keyboard.press("/");
      await page.getByRole("combobox").fill(words);
      await page.getByRole("option").filter({ hasText: result }).click();
    };
    await find("marmal", "Refunds");
    await page.waitForURL(/checkout\.html#refunds$/);
    await find("card", "step 2");
    await page.waitForSelector("#flow-checkout-step-2.chosen");
    await find("Stock.release", "In 2 flows");
    await page.waitForURL(/functions\.html/);
    expect(await page.locator(":target dd").allTextContents()).toEqual([
      "Checkout › checkout step 3",
      "Cancel › cancel step 1",
    ]);
  });

  test.skipIf(isFirefox)("the theme follows the system until it is switched, and is then kept", async () => {
    const page = await open(fileUrl("index.html"), { colorScheme: "dark" });
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await background()).toBe("rgb(22, 24, 29)");
    await page.getByRole("button", { name: "Dark theme" }).click();
    await page.reload();
    expect(await background()).toBe("rgb(255, 255, 255)");
  });

  test("ten lifelines fit a laptop, stay named on the way down, and can be zoomed and expanded", async () => {
    const page = await open(fileUrl("docs/wide.html"));
    const overflow = () => page.locator(".canvas").evaluate((canvas) => canvas.scrollWidth - canvas.clientWidth);
    expect(await overflow()).toBe(0);
    await page.mouse.wheel(0, 400);
    await page.locator(".lifelines").getByText("Department8").waitFor();
    await page.getByRole("button", { name: "Zoom in" }).click();
    expect(await overflow()).toBeGreaterThan(0);
    await page.getByRole("button", { name: "Full screen" }).click();
    expect(await page.locator(".flow").boundingBox()).toEqual({ x: 0, y: 0, width: 1440, height: 900 });
  });

  test("on a phone only the diagram scrolls sideways, and the menu has the pages", async () => {
    const page = await open(fileUrl("docs/wide.html"), { viewport: { width: 390, height: 844 } });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
    await page.getByRole("button", { name: "Pages" }).click();
    await page.getByRole("link", { name: "Checkout", exact: true }).click();
    await page.waitForURL(/checkout\.html/);
    expect(await violations(page)).toEqual([]);
  });

  test.skipIf(isFirefox)("without scripts the diagram reads, and no button is left that would do nothing", async () => {
    const page = await open(fileUrl("docs/checkout.html"), { javaScriptEnabled: false });
    expect(await page.isVisible("#flow-checkout-step-2")).toBe(true);
    expect(await page.locator("button:visible").count()).toBe(0);
  });

  test.each(["light", "dark"])("axe finds no violation in the %s theme", async (colorScheme) => {
    const page = await open(fileUrl("index.html"), { colorScheme });
    expect(await violations(page)).toEqual([]);
    await page.goto(`${fileUrl("docs/checkout.html")}#flow-checkout-step-2`);
    expect(await violations(page)).toEqual([]);
    await page.goto(fileUrl("_seqdoc/functions.html"));
    expect(await violations(page)).toEqual([]);
    await page.keyboard.press("/");
    await page.keyboard.type("release");
    await page.getByRole("option").first().waitFor();
    expect(await violations(page)).toEqual([]);
  });

  test("markup in a title, a note, a label, a condition or a file's name stays text", async () => {
    const page = await open(fileUrl(`docs/${MARKUP_NAME}.html`));
    const planted = () => page.locator("img[src=x], [onerror], [onclick], main script, [href^=javascript]").count();
    const tight = (text) => text.replace(/\s/g, "");
    await page.click("#flow-risky-step-2");
    for (const part of ["h1", ".noteText", ".messageText", ".steps", ".panel-source"])
      expect(tight(await page.textContent(part))).toContain(tight(MARKUP));
    expect(await page.textContent(".loopText")).toContain("</script><img");
    expect(await page.textContent(".panel-place")).toContain(MARKUP_NAME);
    await page.keyboard.press("/");
    await page.keyboard.type("onerror");
    expect(await page.getByRole("option").first().textContent()).toContain(MARKUP);
    expect(await planted()).toBe(0);
    await page.goto(fileUrl("_seqdoc/functions.html"));
    expect(await page.textContent("#risky")).toContain(MARKUP_NAME);
    expect(await planted()).toBe(0);
  });

  test("under serve, an edit changes the diagram, and a broken one shows until it is mended", async () => {
    const project = makeProject(SHOP);
    const { url, close } = await serve({ root: project.root, port: 0 });
    onTestFinished(close);
    const page = await open(`${url}docs/checkout.html`);
    await page.click("#flow-checkout-step-1");
    await page.keyboard.press("ArrowDown");
    project.edit("src/shop.ts", /chargeCard/g, "takeCash");
    await page.locator(".step.chosen").getByText("takeCash").waitFor();
    project.edit("src/shop.ts", "if (!isPaid)", "if (!isPaid");
    await page.getByRole("alert").getByText("src/shop.ts:10").waitFor();
    project.edit("src/shop.ts", "if (!isPaid", "if (isPaid)");
    await page.getByRole("alert").getByText("`checkout` does not call `chargeCard`").waitFor();
    project.edit("docs/checkout.md", "chargeCard", "takeCash");
    await page.getByRole("alert").waitFor({ state: "detached" });
    await page.locator(".loopText").getByText("[isPaid]").waitFor();
    // The diagram shows before the page's scripts have run.
    await page.waitForLoadState("load");
    await page.keyboard.press("/");
    await page.keyboard.type("takeCash");
    expect(await page.getByRole("option").first().textContent()).toContain("takeCash");
  });
});
