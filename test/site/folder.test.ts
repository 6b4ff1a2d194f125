import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { hashOf } from "../../src/base/files.js";
import { build } from "../../src/commands/build.js";
import { claimSiteFolder, syncFolder } from "../../src/site/folder.js";
import { makeProject } from "../support/project.js";
import { filesIn, SHOP } from "./shop.js";

const claim = ({ root }) => claimSiteFolder({ root, site: "site" });
const sync = ({ root }, files, between) => syncFolder(path.join(root, "site"), new Map(Object.entries(files)), between);

/** Makes the `count`th call of a function of `fs` fail. */
function failAt(name, count, code) {
  const real = fs[name];
  const spy = vi.spyOn(fs, name).mockImplementation((...args) => {
    if (--count === 0) throw Object.assign(new Error(code), { code, syscall: name });
    return real(...args);
  });
  onTestFinished(() => spy.mockRestore());
}

test("somebody else's folder is refused before any page is written", async () => {
  const project = makeProject({ ...SHOP, "site/index.html": "mine" });
  await expect(build({ root: project.root })).rejects.toThrow("`site` holds files that seqdoc did not write");
  expect(filesIn(project)).toEqual({ "index.html": "mine" });
  expect(project.read("docs/cancel.md")).toBe(SHOP["docs/cancel.md"]);
  expect(() => claim(makeProject({ site: "a file" }))).toThrow("is not a folder");
});

test.each([".nojekyll", ".gitkeep", ".gitignore"])("%s alone is kept as it is", async (name) => {
  const project = makeProject({ [`site/${name}`]: "x" });
  claim(project);
  await sync(project, { "index.html": "" });
  expect(project.read(`site/${name}`)).toBe("x");
});

test("only what seqdoc wrote is removed", async () => {
  const project = makeProject({});
  await sync(project, { "old/a.html": "a", "taken.html": "b" });
  project.write({ "site/CNAME": "example.org", "site/taken.html": "now mine" });
  claim(project);
  await sync(project, { "index.html": "c" });
  expect(fs.readdirSync(path.join(project.root, "site")).toSorted().join()).toBe(
    ".nojekyll,.seqdoc-site.json,CNAME,index.html,taken.html",
  );
});

test("neither the manifest nor a link leads out of the folder", async () => {
  const project = makeProject({ "src/a.ts": "a" });
  const names = ["../src/a.ts", "link/a.ts", path.join(project.root, "src/a.ts")];
  project.write({ "site/.seqdoc-site.json": JSON.stringify(Object.fromEntries(names.map((n) => [n, hashOf("a")]))) });
  fs.symlinkSync(path.join(project.root, "src"), path.join(project.root, "site/link"), "junction");
  fs.symlinkSync(path.join(project.root, "src/a.ts"), path.join(project.root, "site/index.html"));
  await sync(project, { "index.html": "page" });
  await expect(sync(project, { "link/b.html": "page" })).rejects.toThrow("A link in the site's folder");
  expect(filesIn(project, "src")).toEqual({ "a.ts": "a" });
});

test("a build that stops half way, or runs beside another, leaves a folder that the next one tidies", async () => {
  const project = makeProject({});
  await expect(sync(project, { "a.html": "a", "a.html/b.html": "cannot be written" })).rejects.toThrow(/a\.html/);
  claim(project);
  await Promise.all([sync(project, { "index.html": "x" }), sync(project, { "index.html": "x" })]);
  claim(project);
  expect(Object.keys(filesIn(project)).toSorted()).toEqual([".nojekyll", ".seqdoc-site.json", "index.html"]);
});

test("a disk that fills leaves the old site whole, and stops the build before it saves a page", async () => {
  const project = makeProject({});
  await sync(project, { "index.html": "old", "gone.html": "old" });
  const before = filesIn(project);
  const savePages = vi.fn();
  failAt("writeFileSync", 3, "ENOSPC");
  await expect(sync(project, { "index.html": "new", "more.html": "new" }, savePages)).rejects.toThrow("ENOSPC");
  expect(savePages).not.toHaveBeenCalled();
  expect(filesIn(project)).toEqual(before);
});

test.each([1, 2, 3])("what a build that is killed at its move %i leaves, the next one removes", async (move) => {
  const project = makeProject({ "site/.seqdoc-site.json.99999999.x/private.html": "left" });
  claim(project);
  await sync(project, { "a.html": "old", "b.html": "old" });
  failAt("renameSync", move, "KILLED");
  await expect(sync(project, { "a.html": "new", "b.html": "new" })).rejects.toThrow("KILLED");
  claim(project);
  await sync(project, { "index.html": "" });
  expect(Object.keys(filesIn(project)).toSorted()).toEqual([".nojekyll", ".seqdoc-site.json", "index.html"]);
});
