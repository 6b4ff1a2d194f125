// Runs the manual's examples in order, in one project. A fence's info string says what to do with it.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { visit } from "unist-util-visit";
import { expect, test } from "vitest";
import { configSchema } from "../src/config/schema.js";
import { readYaml } from "../src/config/yaml.js";
import { parseMarkdown } from "../src/pages/markdown.js";
import { projectAt, REPOSITORY, temporaryFolder } from "./support/project.js";

const PAGES = [
  "getting-started",
  "pages-and-views",
  "commands",
  "configuration",
  "ci",
  "ci-and-links",
  "api",
  "mapping",
  "teaching-a-library",
];

function fencesOf(page) {
  const fences = [];
  visit(
    parseMarkdown(fs.readFileSync(path.join(REPOSITORY, "docs", `${page}.md`), "utf8"), false),
    "code",
    (node) => void fences.push(node),
  );
  return fences;
}

test("the examples in the manual do what it says", () => {
  const project = projectAt(temporaryFolder());
  fs.mkdirSync(path.join(project.root, "node_modules"));
  fs.symlinkSync(REPOSITORY, path.join(project.root, "node_modules/seqdoc"), "junction");
  let printed = "";
  for (const page of PAGES) {
    const fences = fencesOf(page);
    for (const { lang, meta, value } of fences) {
      const [, file, from] = /^file=(\S+)(?: from="(.*)")?$/.exec(meta) ?? [];
      if (file) project.write({ [file]: `${from ? project.read(file).split(from)[0] : ""}${value}\n` });
      else if (meta === "skip") continue;
      else if (meta === "output") expect(printed).toContain(value);
      else if (meta === "config") expect(readYaml(value, configSchema, { file: page, line: 1 })).not.toEqual({});
      else if (meta === "run") {
        const result = spawnSync(process.execPath, ["--input-type=module", "-e", value], {
          cwd: project.root,
          encoding: "utf8",
        });
        expect(result).toMatchObject({ status: 0, stderr: "" });
        printed = result.stdout;
      } else {
        expect(lang, `an example in ${page} that is not run`).toBe("sh");
        for (const [, command, status = 0] of value.matchAll(/^npx (?:--no -- )?seqdoc (.*?)(?: # exits (\d))?$/gm)) {
          const result = project.seqdoc(...command.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', "")));
          expect(result, command).toMatchObject({
            status: Number(status),
            stderr: expect.not.stringContaining("warning"),
          });
          printed = result.stdout;
        }
      }
    }
    if (!fences.some(({ meta }) => meta?.startsWith("file="))) continue;
    expect(project.seqdoc("build", "--no-site"), page).toMatchObject({ status: 0 });
  }
}, 120_000);
