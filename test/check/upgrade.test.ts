// `released/` has a project for each released page format, as that release built it. Format 1 (commit e8a8ff2) has every
// view option, annotation and kind of link. Format 2 (commit 367ab61) adds stories, routes, hops, sketches and fingerprints.
// Never rebuild them. Their files end in `.txt`, so that no formatter or linter touches them.
import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { build } from "../../src/index.js";
import { checkoutAt, linksOf, makeRepository } from "../support/git.js";
import { projectAt, temporaryFolder } from "../support/project.js";

function released(name) {
  const folder = path.join(import.meta.dirname, "released", name);
  return Object.fromEntries(
    globSync("**", { cwd: folder }).map((file) => [
      file.replace(/\.txt$/, "").replace(/^installed/, "node_modules"),
      fs.readFileSync(path.join(folder, file), "utf8"),
    ]),
  );
}
const [FORMAT_1, FORMAT_2] = [released("format-1"), released("format-2")];
const pagesOf = (files) => Object.keys(files).filter((file) => /\.mdx?$/.test(file));

const authored = (text) =>
  text
    .replace(/```mermaid\n[> ]*sequenceDiagram\n[> ]*autonumber[^]*?\/seqdoc/g, "")
    .replace(/(?<=\]\(|\]: )\S+( ["']code:[^"']*?)(?: ~[\w.]+)?(?=["'])/g, "$1");
const arrows = (text) =>
  [...text.matchAll(/p_\w+(?:->>|-->>|-\))p_\w+: (.*?)(?: …)?(?: #[a-z].*)?$/gm)].map(([, label]) => label);
const addresses = (text) => text.match(/(?<=\]\(|\]: )[^\s)]+/g);

async function upgraded(project, files, options) {
  expect((await build({ root: project.root, ...options })).findings).toEqual([]);
  for (const [file, text] of Object.entries(files)) expect(authored(project.read(file)), file).toBe(authored(text));
  expect(await project.findings()).toEqual([]);
  expect((await project.build()).written).toEqual([]);
}

test("one `build` upgrades a project of format 1 with no git, and every arrow and address stays", async () => {
  const project = checkoutAt(projectAt(temporaryFolder(), FORMAT_1).root);
  await upgraded(project, FORMAT_1, { site: true });
  for (const page of pagesOf(FORMAT_1)) {
    expect(arrows(project.read(page)), page).toEqual(arrows(FORMAT_1[page]));
    expect(addresses(project.read(page)), page).toEqual(addresses(FORMAT_1[page]));
  }
  expect(project.read("README.md")).not.toContain("- **1**");
});

test("in a repository, the upgrade pins each code link on what it names", async () => {
  const repository = makeRepository(FORMAT_1);
  await upgraded(repository, FORMAT_1, { site: false });
  const page = repository.read("README.md");
  repository.write({ "links.txt": page.slice(0, page.indexOf("<!-- seqdoc")) });
  expect(linksOf(repository, "links.txt").map(({ opens }) => opens.trim())).toEqual(
    ["placeOrder(", "store.save(order)", "State.Paid", "enum State", "interface Order", "reserve()", "charge("].map(
      (part) => expect.stringContaining(part),
    ),
  );
});

/** The lines of each story's record that say how far it goes, and what is open or left out. */
const choices = (text) =>
  text
    .replace(/%% omit \w+/g, "%% skip")
    .split("```mermaid")
    .map((fence) => fence.match(/(?<=%% )(story|open|through|skip) .*?(?=,|$)/gm) ?? []);
const codeLinks = (text) => text.match(/\S+ ["']code:[^~"']*/g);

test("one `build` upgrades a project of format 2, and keeps its text, its code links and each story's choice", async () => {
  const project = checkoutAt(projectAt(temporaryFolder(), FORMAT_2).root);
  await upgraded(project, FORMAT_2, { site: true });
  for (const page of pagesOf(FORMAT_2)) {
    expect(codeLinks(project.read(page)), page).toEqual(codeLinks(FORMAT_2[page]));
    expect(choices(project.read(page)), page).toEqual(
      choices(FORMAT_2[page]).map((lines) => expect.arrayContaining(lines)),
    );
  }

  // The first story's record is not what a fresh choice would be, so only the record can have kept these arrows.
  const firstStory = () => arrows(project.read("docs/stories.md").split("/seqdoc")[0]);
  const kept = firstStory();
  expect(kept).toEqual(expect.arrayContaining(["findMany coupon", "create order", "create reservation"]));
  expect(kept).not.toContain("findMany price");
  await project.build({ refit: true });
  expect(firstStory()).not.toEqual(kept);
});

test("a fingerprint of format 2 still tells that a linked constant has changed", async () => {
  const project = checkoutAt(projectAt(temporaryFolder(), FORMAT_2).root);
  project.edit("src/settings.ts", "retries: 3", "retries: 4");
  expect((await project.findings()).filter((message) => message.includes("reread"))).toEqual([
    expect.stringContaining("`LIMITS` has changed"),
  ]);
});
