// Installs what is missing to build seqdoc, or with `test`, to test it. It runs on a fresh clone, so it imports no package.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { installPrograms } from "./programs.mjs";

const ROOT = path.resolve(import.meta.dirname, "..");

function installPackages(folder, ...flags) {
  const npm = (stdio, ...args) =>
    spawnSync("npm", [...args, "--include=dev"], { cwd: path.join(ROOT, folder), stdio }).status;
  if (npm("ignore", "ls", "--depth=0") !== 0 && npm("inherit", "ci", ...flags) !== 0)
    throw new Error(`\`npm ci\` failed in ${path.join(ROOT, folder)}.`);
}

try {
  const isForTests = process.argv[2] === "test";
  if (isForTests) installPrograms();
  installPackages(".");
  if (isForTests) installPackages("test/libraries", "--ignore-scripts");
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
