// The commands that need every entry of an application, beside codegraph's index of it.
import fs from "node:fs";
import path from "node:path";
import { list } from "../dist/index.js";
import { parseFile, ts } from "../dist/syntax/compiler.js";
import { CLI, commitPages, copyOf, runOnce, table } from "./measure.mjs";

const CODEGRAPH = path.join(import.meta.dirname, "node_modules/@colbymchenry/codegraph/npm-shim.js");
const OFFLINE = { CODEGRAPH_TELEMETRY: "0", DO_NOT_TRACK: "1", CODEGRAPH_NO_DOWNLOAD: "1", CODEGRAPH_NO_DAEMON: "1" };

export async function benchWhole(folder, options) {
  const [cwd, edited, indexed] = [1, 2, 3].map(() => copyOf(folder));
  const seqdoc = (where, ...args) => ({ cwd: where, args: [CLI, ...args] });
  const remove = (where, name) => () => fs.rmSync(path.join(where, name), { recursive: true, force: true });
  fs.writeFileSync(path.join(cwd, "seqdoc.yaml"), "{ pages: [catalogue.md], site: catalogue-site }");
  fs.writeFileSync(path.join(cwd, "catalogue.md"), "<!-- seqdoc:map -->\n\n<!-- seqdoc:entries -->\n");
  const { entries } = await list({ root: cwd, footprint: true });
  const site = typicalWrite(entries);
  commitPages(edited, ".");
  const edit = () => logBefore(path.join(edited, site.file), site.line);
  edit();
  runOnce(seqdoc(edited, "diff", "HEAD"));

  const cold = { ...seqdoc(cwd, "list", "--footprint", "--no-cache"), memory: true };
  const againstCold = ["its cold run", cold];
  const index = { cwd: indexed, args: [CODEGRAPH, "init"], env: OFFLINE, before: remove(indexed, ".codegraph") };
  const fill = () => runOnce(seqdoc(cwd, "list", "--footprint"));
  await table(`${path.basename(folder)}, ${entries.length} entries`, options, [
    ["`list --footprint --no-cache`", cold, ["codegraph's index", index], 1],
    ["Memory of that", cold, ["the target", () => ({ megabytes: 1500 })], 1, "megabytes"],
    ["`list --footprint`, nothing changed", { ...seqdoc(cwd, "list", "--footprint"), before: fill }, againstCold],
    ["`list --footprint` after an edit", { ...seqdoc(edited, "list", "--footprint"), before: edit }, againstCold, 0.25],
    ["`diff --no-cache` of that edit", seqdoc(edited, "diff", "HEAD", "--no-cache"), againstCold, 1.3],
    ["`diff` of it, with the base's cache", { ...seqdoc(edited, "diff", "HEAD"), before: edit }, againstCold, 0.35],
    [
      "`build --no-cache` of the catalogue",
      { ...seqdoc(cwd, "build", "--no-cache"), before: remove(cwd, "catalogue-site") },
      againstCold,
      2.5,
    ],
  ]);
  console.log(`\nThe edit is at ${site.file}:${site.line}.`);
}

/** The site of a write below its entry, which as many entries reach as reach the median one. */
function typicalWrite(entries) {
  const counts = new Map();
  for (const { action, site, path: way } of entries.flatMap(({ footprint }) => footprint.effects)) {
    const key = JSON.stringify(site);
    if (action === "write" && way.length > 0) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  const sorted = [...counts].toSorted((a, b) => a[1] - b[1]);
  return JSON.parse(sorted[Math.floor(sorted.length / 2)][0]);
}

/** Adds a log line at the start of the innermost block around a line. No line moves. */
function logBefore(file, line) {
  const text = fs.readFileSync(file, "utf8");
  const source = parseFile(file, text, {});
  const position = source.getPositionOfLineAndCharacter(line, 0) - 1;
  let start;
  const visit = (node) => {
    if (node.pos > position || node.end < position) return;
    if (ts.isBlock(node)) start = node.statements.pos;
    ts.forEachChild(node, visit);
  };
  visit(source);
  fs.writeFileSync(file, `${text.slice(0, start)} console.log("edited");${text.slice(start)}`);
}
