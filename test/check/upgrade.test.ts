// `released/` is a project as commit e8a8ff2 built it, with every view option, annotation and kind of link.
// Never rebuild it. Its files end in `.txt`, so that no formatter or linter touches them.
import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { build } from "../../src/index.js";
import { checkoutAt, linksOf, makeRepository } from "../support/git.js";
import { projectAt, temporaryFolder } from "../support/project.js";

const FOLDER = path.join(import.meta.dirname, "released");
const FILES = Object.fromEntries(
  globSync("**", { cwd: FOLDER }).map((file) => [
    file.replace(/\.txt$/, "").replace(/^installed/, "node_modules"),
    fs.readFileSync(path.join(FOLDER, file), "utf8"),
  ]),
);
const PAGES = Object.keys(FILES).filter((file) => /\.mdx?$/.test(file));

const authored = (text) =>
  text
    .replace(/```mermaid\n[> ]*sequenceDiagram\n[> ]*autonumber[^]*?\/seqdoc/g, "")
    .replace(/(?<=\]\(|\]: )\S+( ["']code:[^"']*?)(?: ~[\w.]+)?(?=["'])/g, "$1");
const arrows = (text) =>
  [...text.matchAll(/p_\w+(?:->>|-->>|-\))p_\w+: (.*?)(?: …)?(?: #[a-z].*)?$/gm)].map(([, label]) => label);
const addresses = (text) => text.match(/(?<=\]\(|\]: )[^\s)]+/g);

async function upgraded(project, options) {
  expect((await build({ root: project.root, ...options })).findings).toEqual([]);
  for (const [file, text] of Object.entries(FILES)) expect(authored(project.read(file)), file).toBe(authored(text));
  expect(await project.findings()).toEqual([]);
  expect((await project.build()).written).toEqual([]);
}

test("one `build` upgrades a released project with no git, and every arrow and address stays", async () => {
  const project = checkoutAt(projectAt(temporaryFolder(), FILES).root);
  await upgraded(project, { site: true });
  for (const page of PAGES) {
    expect(arrows(project.read(page)), page).toEqual(arrows(FILES[page]));
    expect(addresses(project.read(page)), page).toEqual(addresses(FILES[page]));
  }
  expect(project.read("README.md")).not.toContain("- **1**");
});

test("in a repository, the upgrade pins each code link on what it names", async () => {
  const repository = makeRepository(FILES);
  await upgraded(repository, { site: false });
  const page = repository.read("README.md");
  repository.write({ "links.txt": page.slice(0, page.indexOf("<!-- seqdoc")) });
  expect(linksOf(repository, "links.txt").map(({ opens }) => opens.trim())).toEqual(
    ["placeOrder(", "store.save(order)", "State.Paid", "enum State", "interface Order", "reserve()", "charge("].map(
      (part) => expect.stringContaining(part),
    ),
  );
});
