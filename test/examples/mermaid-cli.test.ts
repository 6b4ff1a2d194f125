// Most readers see the diagrams through a Mermaid that is not seqdoc's, so mermaid-cli itself must draw the guides.
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { BROWSER_FLAGS, findBrowser } from "../../src/formats/browser.js";
import { projectAt, REPOSITORY, temporaryFolder } from "../support/project.js";

test("mermaid-cli draws every diagram of the guides as they stand", async () => {
  // One input starts one browser.
  const pages = globSync("content/**/*.md", { cwd: REPOSITORY, absolute: true });
  const text = pages.map((page) => fs.readFileSync(page, "utf8")).join("\n");
  const args = [...BROWSER_FLAGS, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
  const { root, read } = projectAt(temporaryFolder(), {
    "guides.md": text,
    "browser.json": JSON.stringify({ executablePath: findBrowser({ root: REPOSITORY }), args }),
  });
  const mmdc = path.join(REPOSITORY, "node_modules/.bin/mmdc");
  await promisify(execFile)(mmdc, ["-i", "guides.md", "-o", "drawn.md", "-p", "browser.json"], { cwd: root });

  const pictures = globSync("*.svg", { cwd: root });
  expect(pictures).toHaveLength(text.match(/```mermaid$/gm).length);
  for (const picture of pictures) expect(read(picture), picture).toMatch(/aria-roledescription="(sequence|flowchart)/);
}, 120_000);
