// The commands on a real application, with its three best entries on a page, beside a bare load of it.
import fs from "node:fs";
import path from "node:path";
import { loadConfig } from "../dist/config/load.js";
import { check, list } from "../dist/index.js";
import { diskFor } from "../dist/project/disk.js";
import { createStaleTest, refresh } from "../dist/project/snapshot.js";
import { Sources } from "../dist/project/sources.js";
import { bareLoad, CLI, commitPages, copyOf, runOnce, scratchFolder, table } from "./measure.mjs";

const FLOWS = 3;
const SAMPLED_FILES = 60;

export async function benchApplication(folder, options) {
  const isInstalled =
    fs.existsSync(path.join(folder, "node_modules")) &&
    fs.readdirSync(path.join(folder, "node_modules")).some((name) => !name.startsWith("."));
  for (const withPackages of isInstalled ? [false, true] : [false])
    await benchCopy(fs.realpathSync(folder), withPackages, options);
}

async function benchCopy(folder, withPackages, options) {
  const cwd = copyOf(folder, withPackages);
  const seqdoc = (...args) => ({ cwd, args: [CLI, ...args] });
  fs.writeFileSync(path.join(cwd, "seqdoc.yaml"), "{ pages: [flows.md], site: flows-site, repository: acme/shop }");
  const { own, disk } = new Sources(loadConfig(cwd));
  const lines = own.reduce((sum, file) => sum + disk.source(file).split("\n").length, 0);
  const entries = (await list({ root: cwd, cache: false })).entries.slice(0, FLOWS);
  fs.writeFileSync(path.join(cwd, "flows.md"), entries.map(({ symbol }) => `<!-- seqdoc ${symbol} -->\n`).join("\n"));
  runOnce(seqdoc("build"));
  commitPages(cwd, "flows.md");
  await check({ root: cwd });

  const sample = own.filter((_file, index) => index % Math.ceil(own.length / SAMPLED_FILES) === 0);
  const unread = sample.filter((file) => !undoesAnswers(cwd, file));
  const { snapshot, reads } = cacheOf(cwd);
  const linked = Object.values(reads).flatMap((each) => JSON.parse(each).whole);
  const read = sample
    .filter((file) => !unread.includes(file))
    .map((file) => disk.relative(file))
    .filter((file) => snapshot.parts[file] && !linked.includes(file));
  const afterEditing = (file) => ({ ...seqdoc("check"), before: () => addComment(path.resolve(cwd, file)) });
  const bare = ["bare ts-morph", bareLoad(cwd, entries[0].site.file, own)];
  const title = `${path.basename(folder)}, ${lines.toLocaleString("en")} lines, ${withPackages ? "with" : "without"} its packages`;
  await table(title, options, [
    ["`trace --no-cache`", seqdoc("trace", entries[0].symbol, "--no-cache"), bare, 0.5],
    ["`check --no-cache`", seqdoc("check", "--no-cache"), bare, 0.5],
    ["`list --no-cache`", seqdoc("list", "--no-cache"), bare],
    ["`check` after an edit inside a flow", afterEditing(entries[0].site.file), bare],
    ...read
      .slice(0, 1)
      .map((file) => ["`check` after a comment in a file that is read, not drawn", afterEditing(file), bare]),
    ...unread.slice(0, 1).map((file) => ["`check` after an edit that no flow reads", afterEditing(file), bare, 0.15]),
    ["`check`, nothing changed", seqdoc("check"), bare],
    ["`build`, nothing changed", seqdoc("build"), bare],
    ["`diff`, nothing changed", seqdoc("diff", "HEAD"), bare],
    ["`export`, nothing changed", seqdoc("export", "--out", scratchFolder()), bare],
  ]);
  const names = entries.map(({ symbol }) => `\`${symbol}\``).join(", ");
  console.log(`\nThe flows are ${names}. None reads ${unread.length} of ${sample.length} sampled files.`);
}

function addComment(file) {
  fs.appendFileSync(file, "\n// An edit.\n");
}

function cacheOf(root) {
  return JSON.parse(fs.readFileSync(`${root}/node_modules/.cache/seqdoc/cache.json`, "utf8").split("\n")[1]);
}

/** Whether the compiler would be loaded after an edit to the file. */
function undoesAnswers(root, file) {
  const { snapshot, reads } = cacheOf(root);
  const bytes = fs.readFileSync(file);
  addComment(file);
  const disk = diskFor(loadConfig(root));
  const now = refresh(snapshot, disk);
  const isStale = now && createStaleTest(snapshot, now, disk);
  fs.writeFileSync(file, bytes);
  return !isStale || Object.values(reads).some((each) => isStale(JSON.parse(each)));
}
