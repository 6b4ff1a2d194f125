// One real browser for all the tests of a file: Chromium, or the Firefox whose path is in SEQDOC_FIREFOX.
import { chromium, firefox } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { BROWSER_FLAGS, findBrowser } from "../../src/formats/browser.js";

/** Firefox's driver can neither turn scripts off nor set the system's theme. */
export const isFirefox = Boolean(process.env.SEQDOC_FIREFOX);

/**
 * `define` is given a function that opens a page. A remote request in it fails the test, as does a console error that
 * the option `expected` does not match.
 */
export function describeInBrowser(name, define) {
  describe(name, () => {
    let browser;
    beforeAll(async () => {
      browser = await (isFirefox
        ? firefox.launch({ channel: "moz-firefox", executablePath: process.env.SEQDOC_FIREFOX })
        : chromium.launch({ executablePath: findBrowser({ root: process.cwd() }), args: BROWSER_FLAGS }));
    });
    afterAll(() => browser?.close());
    define(async (url, { expected, ...options } = {}) => {
      const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
      const page = await context.newPage();
      page.setDefaultTimeout(20_000);
      const faults = [];
      page.on(
        "console",
        (message) => message.type() === "error" && !expected?.test(message.text()) && faults.push(message.text()),
      );
      page.on("pageerror", (error) => faults.push(error.message));
      await context.route(/^https?:\/\/(?!127\.0\.0\.1:)/, (route) => {
        faults.push(`remote request: ${route.request().url()}`);
        return route.abort();
      });
      onTestFinished(async () => {
        await context.close();
        expect(faults).toEqual([]);
      });
      await page.goto(url);
      return page;
    });
  });
}
