// Draws with the Mermaid that GitHub runs, in the machine's own browser. Only PNG and PDF need it.
import fs from "node:fs";
import path from "node:path";
import { Launcher } from "chrome-launcher";
import { SeqdocError } from "../base/error.js";
import { CONFIG_FILE } from "../base/package.js";
import type { Config } from "../config/config.js";
import { COLOURS } from "./colours.js";

/** A local picture needs no network, so the browser is kept from its own. */
export const BROWSER_FLAGS = ["--disable-quic", "--disable-background-networking", "--disable-component-update"];

export type Draw = (mermaid: string, format: "svg" | "png" | "pdf") => Promise<Uint8Array>;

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
    // On Linux, finding none is an exception.
  }
  throw missing;
}

/** Starts one browser for all that `work` draws. */
export async function withBrowser<Result>(
  executablePath: string,
  work: (draw: Draw) => Promise<Result>,
): Promise<Result> {
  const [{ renderMermaid }, { launch }] = await Promise.all([
    import("@mermaid-js/mermaid-cli"),
    import("puppeteer"),
  ]).catch((error) => {
    if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new SeqdocError(
      "PNG and PDF need mermaid-cli. Run `npm install --save-dev @mermaid-js/mermaid-cli@11 puppeteer@npm:puppeteer-core@24`.",
    );
  });
  // Chromium does not start as root with its sandbox.
  const args = [...BROWSER_FLAGS, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
  const browser = await launch({ executablePath, args }).catch((error: Error) => {
    throw new SeqdocError(`The browser at ${executablePath} did not start: ${error.message.split("\n")[0]}`);
  });
  try {
    return await work(async (mermaid, format) => {
      const { data } = await renderMermaid(browser, mermaid, format, {
        viewport: { width: 800, height: 600, deviceScaleFactor: 2 },
        pdfFit: true,
        mermaidConfig: {
          theme: "base",
          themeVariables: COLOURS,
          sequence: { useMaxWidth: false },
        },
      });
      return data;
    });
  } finally {
    await browser.close();
  }
}
