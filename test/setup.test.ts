// The set-up of `npm test`, on a PATH that holds only stand-ins for the installers.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { projectAt, REPOSITORY, temporaryFolder } from "./support/project.js";

/** Each notes how it was run. An installer makes a program for each of its arguments. */
const install = (folder) => `for each; do case $each in [a-z]*) : > "${folder}/$each";; esac; done`;
const STAND_INS = {
  "apt-get": install("$ROOT/bin"),
  micromamba: `/bin/mkdir -p "$ROOT/.tools/bin"; ${install("$ROOT/.tools/bin")}`,
  npm: '[ "$1" = ci ]',
  sudo: '[ "$1" = -n ] || "$@"',
  env: 'shift; "$@"',
};

function setUp(programs, standIns = STAND_INS) {
  const project = projectAt(temporaryFolder(), { log: "", "test/libraries/package.json": "{}" });
  const { root } = project;
  fs.cpSync(path.join(REPOSITORY, "scripts"), path.join(root, "scripts"), { recursive: true });
  for (const name of ["npm", "env", ...programs]) {
    project.write({ [`bin/${name}`]: `#!/bin/sh\necho ${name} "$@" >> "$ROOT/log"\n${standIns[name] ?? ""}\n` });
    fs.chmodSync(path.join(root, "bin", name), 0o755);
  }
  const env = { ROOT: root, PATH: path.join(root, "bin") };
  const { status, stderr } = spawnSync(process.execPath, ["scripts/setup.mjs", "test"], {
    cwd: root,
    env,
    encoding: "utf8",
  });
  return { status, stderr, log: project.read("log").match(/^(apt-get|micromamba|npm ci).*/gm) ?? [] };
}

test("Debian's packages are installed for the programs that are missing, and then npm's", () => {
  expect(setUp(["apt-get", "sudo", "micromamba", "plantuml"])).toMatchObject({
    status: 0,
    log: [
      "apt-get -qq update",
      expect.stringMatching(/install .* chromium fonts-liberation redis-server$/),
      "npm ci --include=dev",
      "npm ci --ignore-scripts --include=dev",
    ],
  });
});

test("without apt, conda-forge gives what it has", () => {
  const { status, log } = setUp(["micromamba", "google-chrome"]);
  expect([status, log[0]]).toEqual([
    0,
    expect.stringMatching(/^micromamba create .* conda-forge redis-server plantuml$/),
  ]);
});

test.each([
  [[], "Chromium, Redis and PlantUML"],
  [["micromamba"], "need Chromium, which"],
])("with only %j, it names what is missing and installs nothing", (programs, words) => {
  expect(setUp(programs)).toEqual({ status: 1, stderr: expect.stringContaining(words), log: [] });
});

test("an install that fails stops it", () => {
  const { status, stderr } = setUp(["apt-get", "sudo", "chromium", "plantuml"], {
    ...STAND_INS,
    "apt-get": "exit 100",
  });
  expect([status, stderr]).toEqual([1, expect.stringContaining("Redis, which failed to install")]);
});
