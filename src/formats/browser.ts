// Turns an SVG into a PNG or a PDF, in the machine's own browser.
import fs from "node:fs";
import path from "node:path";
import { Launcher } from "chrome-launcher";
import { SeqdocError } from "../base/error.js";
import { CONFIG_FILE } from "../base/package.js";
import type { Config } from "../config/config.js";

/** These flags turn off the browser's own network traffic, which a local picture does not need. */
export const BROWSER_FLAGS = ["--disable-quic", "--disable-background-networking", "--disable-component-update"];

export function findBrowser({ root, browser }: Pick<Config, "root" | "browser">): string {
  if (browser) {
    const file = path.resolve(root, browser);
    if (fs.existsSync(file)) return file;
    throw new SeqdocError(`\`browser\` names ${browser}, which does not exist.`, { file: CONFIG_FILE });
  }
  const missing = new SeqdocError(
    `PNG and PDF need a browser. Install Chrome or Chromium, or give its path as \`browser\` in ${CONFIG_FILE}.`,
  );
  try {
    const found = Launcher.getFirstInstallation();
    if (found) return found;
  } catch {
    // On Linux, the launcher throws when it finds no browser.
  }
  throw missing;
}

export async function convertSvgs(
  executablePath: string,
  svgs: string[],
  format: "png" | "pdf",
): Promise<Uint8Array[]> {
  const { launch } = await import("puppeteer").catch((error) => {
    if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new SeqdocError("PNG and PDF need Puppeteer. Run `npm install --save-dev puppeteer@npm:puppeteer-core@24`.");
  });
  // Chromium does not start as root with its sandbox.
  const args = [...BROWSER_FLAGS, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
  const browser = await launch({ executablePath, args }).catch((error: Error) => {
    throw new SeqdocError(`The browser at ${executablePath} did not start: ${error.message.split("\n")[0]}`);
  });
  try {
    // Reuse one tab, since a screenshot of a background tab can stall for minutes.
    const page = (await browser.pages())[0] ?? (await browser.newPage());
    await page.setViewport({ width: 800, height: 600, deviceScaleFactor: 2 });
    const pictures = [];
    for (const svg of svgs) {
      await page.setContent(`<style>body { margin: 0 } svg { display: block }</style>${svg}`);
      const element = (await page.$("svg"))!;
      const { width, height } = (await element.boundingBox())!;
      pictures.push(await (format === "png" ? element.screenshot() : page.pdf({ width, height, pageRanges: "1" })));
    }
    return pictures;
  } finally {
    await browser.close();
  }
}
