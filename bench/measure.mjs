import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export const REPOSITORY = path.resolve(import.meta.dirname, "..");
export const CLI = path.join(REPOSITORY, "dist/cli/main.js");
const REPORT_MEMORY =
  "data:text/javascript,import{writeSync as w}from'node:fs';process.on('exit',()=>w(3,''+process.resourceUsage().maxRSS))";

export function scratchFolder(files = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "seqdoc-bench-")));
  process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    fs.writeFileSync(path.join(folder, file), text);
  }
  return folder;
}

export function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
}

export function runOnce({ cwd, args, before, memory }) {
  before?.();
  const started = performance.now();
  const flags = memory ? ["--import", REPORT_MEMORY] : [];
  const { status, stderr, output } = spawnSync(process.execPath, [...flags, ...args], {
    cwd,
    stdio: ["ignore", "ignore", "pipe", "pipe"],
  });
  if (status !== 0) throw new Error(`${args.join(" ")} ended with ${status}: ${stderr}`);
  return { seconds: (performance.now() - started) / 1000, megabytes: Number(output[3]) / 1024 };
}

/** Runs the jobs in turn, several times over, so that a busy moment touches them all. Gives each one's medians. */
export function sideBySide(jobs, rounds) {
  const results = Object.entries(jobs).map(([name, job]) => ({ name, job, runs: [] }));
  for (let round = 0; round < rounds; round++) for (const { job, runs } of results) runs.push(runOnce(job));
  const summary = (runs) => ({
    seconds: median(runs.map((run) => run.seconds)),
    megabytes: median(runs.map((run) => run.megabytes)),
  });
  return Object.fromEntries(results.map(({ name, runs }) => [name, summary(runs)]));
}

export function report(job, value, against, baseline, target, unit = "s") {
  const figure = (number) => `${number.toFixed(unit === "s" ? 2 : 0)} ${unit}`;
  const verdict = target === undefined ? "" : `${target}${value / baseline > target ? " (missed)" : ""}`;
  console.log(
    `| ${job} | ${figure(value)} | ${against}, ${figure(baseline)} | ${(value / baseline).toFixed(2)} | ${verdict} |`,
  );
}
