// `diff` tells what a branch did, on real git repositories.
import { expect, test } from "vitest";
import { diff } from "../../src/index.js";
import { makeRepository } from "../support/git.js";

const source = (name) => `function first() {} function added() {}\nexport function ${name}() {\n  first();\n}\n`;

/** Both `main` and `topic` have added a call since they parted. `topic` is checked out. */
async function diverged() {
  const repository = makeRepository({
    "bake.ts": source("bake"),
    "deliver.ts": source("deliver"),
    "docs/bake.md": "<!-- seqdoc bake -->\n",
    "docs/deliver.md": "<!-- seqdoc deliver -->\n",
  });
  const publish = async () => {
    await repository.build();
    repository.commit();
    repository.push();
  };
  await publish();
  repository.git("branch", "topic");
  repository.edit("deliver.ts", "  first();", "  first();\n  added();");
  await publish();
  repository.git("checkout", "topic");
  repository.edit("bake.ts", "  first();", "  first();\n  added();");
  await publish();
  return repository;
}

const flowsIn = async ({ root }, ref) => (await diff(ref, { root })).markdown.match(/(?<=^### `)\w+/gm);

test("a branch is not blamed for what its base gained, before, during or after a merge", async () => {
  const repository = await diverged();
  expect(await flowsIn(repository, "main")).toEqual(["bake"]);
  repository.git("merge", "--no-commit", "main");
  expect(await flowsIn(repository, "main")).toEqual(["bake"]);
  repository.commit();
  expect(await flowsIn(repository, "main")).toEqual(["bake"]);
});

test("a ref that is unknown or has no merge base is one error that says why", async () => {
  const repository = await diverged();
  await expect(flowsIn(repository, "mian")).rejects.toThrow("git knows no commit `mian` here");
  const shallow = repository.clone("shallow", "--depth=1", "--no-single-branch", "--branch=topic");
  await expect(flowsIn(shallow, "origin/main")).rejects.toThrow(/shallow.*`git fetch --unshallow`/);
  await expect(flowsIn(shallow, "HEAD~1")).rejects.toThrow("This clone is shallow");
  await expect(flowsIn(shallow, "main...HEAD")).rejects.toThrow("not a range");
  shallow.git("fetch", "--unshallow");
  expect(await flowsIn(shallow, "origin/main")).toEqual(["bake"]);
  repository.git("checkout", "--orphan", "apart");
  repository.commit();
  await expect(flowsIn(repository, "main")).rejects.toThrow("have no commit in common");
});
