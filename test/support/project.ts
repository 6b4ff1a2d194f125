// Small projects in temporary folders, and the command line run on them.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";

export const REPOSITORY = path.resolve(import.meta.dirname, "../..");
export const CLI = path.join(REPOSITORY, "dist/cli/main.js");

/** Without the browser's types, a project loads several times faster. */
export const TSCONFIG = JSON.stringify({ compilerOptions: { strict: true, lib: ["esnext"], types: [] } });

export function temporaryFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "seqdoc-")));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** @param files Text by path. `undefined` deletes a file. */
export function projectAt(root, files = {}) {
  const project = {
    root,
    write(more) {
      for (const [file, text] of Object.entries(more)) {
        const native = path.join(root, file);
        fs.mkdirSync(path.dirname(native), { recursive: true });
        if (text === undefined) fs.rmSync(native, { recursive: true, force: true });
        else fs.writeFileSync(native, text);
      }
      return project;
    },
    read: (file) => fs.readFileSync(path.join(root, file), "utf8"),
    has: (file) => fs.existsSync(path.join(root, file)),
    /** Replaces text that must be there. */
    edit(file, from, to) {
      const before = project.read(file);
      if (before.replace(from, to) === before) throw new Error(`${file} has no ${from}`);
      return project.write({ [file]: before.replace(from, to) });
    },
    /** Makes this repository's own copy of each package visible to the project. */
    install(...names) {
      for (const name of names) {
        const link = path.join(root, "node_modules", name);
        fs.mkdirSync(path.dirname(link), { recursive: true });
        fs.symlinkSync(path.join(REPOSITORY, "node_modules", name), link, "junction");
      }
      return project;
    },
    /** Runs the built command line. */
    seqdoc: (...args) =>
      spawnSync(process.execPath, [CLI, ...args], { cwd: root, encoding: "utf8", maxBuffer: 2 ** 28 }),
  };
  return project.write(files);
}

/** A project that is removed when the test ends. */
export function makeProject(files) {
  return projectAt(temporaryFolder(), { "tsconfig.json": TSCONFIG, ...files });
}
