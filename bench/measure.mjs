import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export const REPOSITORY = path.resolve(import.meta.dirname, "..");
export const CLI = path.join(REPOSITORY, "dist/cli/main.js");
const REPORT_MEMORY =
  "data:text/javascript,import{writeSync as w}from'node:fs';process.on('exit',()=>w(3,''+process.resourceUsage().maxRSS))";

const scratchFolders = [];
process.on("exit", () => scratchFolders.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true })));

export function scratchFolder(files = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "seqdoc-bench-")));
  scratchFolders.push(folder);
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    fs.writeFileSync(path.join(folder, file), text);
  }
  return folder;
}

/** Packages are linked one by one, so that the cache is written in the copy. */
export function copyOf(folder, withPackages = false) {
  const copy = scratchFolder();
  const filter = (from, to) => {
    if (path.basename(from) !== "node_modules") return path.basename(from) !== ".git";
    fs.mkdirSync(to, { recursive: true });
    const names = withPackages ? fs.readdirSync(from).filter((name) => name !== ".cache") : [];
    for (const name of names) fs.symlinkSync(path.join(from, name), path.join(to, name), "junction");
    return false;
  };
  fs.cpSync(folder, copy, { recursive: true, filter });
  return copy;
}

export function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
}

export function commitPages(cwd, pages) {
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args], { cwd });
  git("init", "--quiet");
  git("add", "--force", pages);
  git("commit", "--quiet", "-m", "pages");
}

export function bareLoad(cwd, file, sources = []) {
  const list = path.join(scratchFolder({ "sources.json": JSON.stringify(sources) }), "sources.json");
  return { cwd, args: [path.join(import.meta.dirname, "bare-ts-morph.mjs"), file, list] };
}

export function runOnce({ cwd, args, env, before, memory }) {
  before?.();
  const started = performance.now();
  const flags = memory ? ["--import", REPORT_MEMORY] : [];
  const { status, stderr, output } = spawnSync(process.execPath, [...flags, ...args], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["ignore", "ignore", "pipe", "pipe"],
  });
  if (status !== 0) throw new Error(`${args.join(" ")} ended with ${status}: ${stderr}`);
  return { seconds: (performance.now() - started) / 1000, megabytes: Number(output[3]) / 1024 };
}

/**
 * Runs the jobs of the wanted rows in turn, several times over, so that a busy moment touches them all.
 *
 * A row is its words, a job, `[words, ...jobs]` to hold it against, a target for the ratio, and what is compared. A job
 * is what `runOnce` takes, or a function that gives the same result.
 */
export async function table(title, { rounds, wanted }, allRows) {
  const rows = allRows.filter(([words]) => wanted.test(words));
  if (rows.length === 0) return;
  const runs = new Map(rows.flatMap(([, job, [, ...others]]) => [job, ...others]).map((job) => [job, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [job, results] of runs) results.push(typeof job === "function" ? await job() : runOnce(job));
  }
  console.log(`\n### ${title}\n\n| Job | seqdoc | Against | Ratio | Target |\n|---|---|---|---|---|`);
  for (const [words, job, [against, ...others], target, measure = "seconds"] of rows) {
    const medianOf = (each) => median(runs.get(each).map((run) => run[measure]));
    const figure = (number) => (measure === "seconds" ? `${number.toFixed(2)} s` : `${number.toFixed(0)} MB`);
    const value = medianOf(job);
    const baseline = others.reduce((sum, other) => sum + medianOf(other), 0);
    const verdict = target === undefined ? "" : `${target}${value / baseline > target ? " (missed)" : ""}`;
    console.log(
      `| ${words} | ${figure(value)} | ${against}, ${figure(baseline)} | ${(value / baseline).toFixed(2)} | ${verdict} |`,
    );
  }
}
