// The programs that the tests run, and how to get them from Debian or conda-forge.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

/** Where micromamba installs. */
const TOOLS = path.resolve(import.meta.dirname, "../.tools");

/** The PATH that the tests run with. */
export const PATH_WITH_TOOLS = [process.env.PATH, path.join(TOOLS, "bin")].join(path.delimiter);

/** Any one of a program's `commands` will do. conda-forge has no Chromium. */
const PROGRAMS = [
  {
    name: "Chromium",
    commands: [
      process.env.CHROME_PATH ?? [],
      ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"],
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ].flat(),
    debian: ["chromium", "fonts-liberation"],
  },
  { name: "Redis", commands: ["redis-server"], debian: ["redis-server"], conda: ["redis-server"] },
  { name: "PlantUML", commands: ["plantuml"], debian: ["plantuml"], conda: ["plantuml"] },
];

function isOnPath(command) {
  return PATH_WITH_TOOLS.split(path.delimiter).some((folder) => fs.existsSync(path.resolve(folder, command)));
}

function missingPrograms() {
  return PROGRAMS.filter(({ commands }) => !commands.some(isOnPath));
}

function run([command, ...args]) {
  console.error(`> ${command} ${args.join(" ")}`);
  return spawnSync(command, args, { stdio: "inherit" }).status === 0;
}

/** The words that run a command as root, if this user can. sudo may ask for a password only in a terminal. */
function asRoot() {
  if (process.getuid?.() === 0) return [];
  return spawnSync("sudo", process.stdin.isTTY ? ["-v"] : ["-n", "true"], { stdio: "inherit" }).status === 0
    ? ["sudo"]
    : undefined;
}

/** Those that can be used here, the preferred one first. `source` is the key of a program's packages. */
function installers() {
  const root = isOnPath("apt-get") && asRoot();
  const apt = (...args) => run([...root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", ...args]);
  const debian = {
    source: "debian",
    install(packages) {
      // One unreachable source fails the update, though the others may have all that is needed.
      apt("update");
      apt("install", "-y", "--no-install-recommends", ...packages);
    },
  };
  const conda = {
    source: "conda",
    install(packages) {
      const verb = fs.existsSync(path.join(TOOLS, "conda-meta")) ? "install" : "create";
      run(["micromamba", verb, "-q", "-y", "-p", TOOLS, "--override-channels", "-c", "conda-forge", ...packages]);
    },
  };
  return [root && debian, isOnPath("micromamba") && conda].filter(Boolean);
}

function failure(missing, reason) {
  const packages = missing.flatMap(({ debian }) => debian).join(" ");
  return new Error(
    [
      `The tests need ${new Intl.ListFormat("en-GB").format(missing.map(({ name }) => name))}, which ${reason}. No test was run.`,
      `On Debian, run \`apt-get install ${packages}\` as root. Elsewhere, put ${missing.length > 1 ? "them" : "it"} on the PATH.`,
    ].join("\n"),
  );
}

/** Installs the missing programs. If one cannot be had, it says so before it installs any. */
export function installPrograms() {
  const missing = missingPrograms();
  if (missing.length === 0) return;
  const usable = installers();
  const outOfReach = missing.filter((program) => !usable.some(({ source }) => program[source]));
  if (outOfReach.length > 0) throw failure(outOfReach, "this user cannot install here");
  for (const { source, install } of usable) {
    const packages = missingPrograms().flatMap((program) => program[source] ?? []);
    if (packages.length > 0) install(packages);
  }
  if (missingPrograms().length > 0) throw failure(missingPrograms(), "failed to install");
}
