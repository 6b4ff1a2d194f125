// Real git repositories in temporary folders. The remote is a bare one on disk, at a path that ends like its address.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { build, check } from "../../src/index.js";
import { projectAt, temporaryFolder, TSCONFIG } from "./project.js";

const IDENTITY = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];

export function git(cwd, ...args) {
  return execFileSync("git", [...IDENTITY, ...args], { cwd, encoding: "utf8", stdio: "pipe" }).trimEnd();
}

export function checkoutAt(root) {
  const project = projectAt(root);
  return Object.assign(project, {
    git: (...args) => git(root, ...args),
    commit() {
      git(root, "add", "-A");
      git(root, "commit", "--allow-empty", "-m", "change");
      return git(root, "rev-parse", "HEAD");
    },
    push: () => git(root, "push", "origin", "HEAD"),
    build: (options = {}) => build({ root, site: false, ...options }),
    /** The messages of what `check` finds. */
    findings: async (options = {}) => (await check({ root, ...options })).findings.map(({ message }) => message),
  });
}

/** A clone of acme/shop whose first commit, with `files`, is pushed. */
export function makeRepository(files, { folder = "." } = {}) {
  const top = temporaryFolder();
  const remote = path.join(top, "acme/shop.git");
  git(top, "init", "--bare", "--initial-branch=main", remote);
  git(top, "init", "--initial-branch=main", "work");
  git(path.join(top, "work"), "remote", "add", "origin", remote);
  const repository = checkoutAt(path.join(top, "work", folder));
  repository.write({ "tsconfig.json": TSCONFIG, "package.json": '{ "repository": "acme/shop" }', ...files });
  repository.commit();
  repository.push();
  return Object.assign(repository, {
    top,
    remote,
    clone(name, ...flags) {
      git(top, "clone", ...flags, `file://${remote}`, name);
      return checkoutAt(path.join(top, name, folder));
    },
  });
}

/** Each link of a page into acme/shop, with the line that it opens if it is pinned. */
export function linksOf(repository, page) {
  const links = repository
    .read(page)
    .matchAll(/\[([^\]]+)\]\(https:\/\/github.com\/acme\/shop\/blob\/(\w+)\/([^?#) ]+)[^#) ]*(?:#L(\d+))?/g);
  const files = new Map();
  return [...links].map(([, label, ref, file, line]) => {
    const object = `${ref}:${decodeURIComponent(file)}`;
    if (line && !files.has(object)) files.set(object, repository.git("show", object).split("\n"));
    return { label, ref, file, opens: line && files.get(object)[line - 1] };
  });
}
