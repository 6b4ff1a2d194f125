import fs from "node:fs";
import path from "node:path";
import { format } from "prettier";
import { describe, expect, test } from "vitest";
import { check, diff } from "../../src/index.js";
import { checkoutAt, git, linksOf, makeRepository } from "../support/git.js";

const FILES = {
  "src/store.ts": "function write() {}\nfunction flush() {}\nexport function save() {\n  write();\n  flush();\n}\n",
  "src/shop.ts": `import { save } from "./store";
function reserve() {}
function charge() {}
function notify() {}
export function order(paid: boolean, kind: string) {
  reserve();
  if (!paid && kind === "card") charge();
  save();
}
export function cancel() {
  notify();
}
`,
  "docs/shop.md": `# Shop

It [reserve](# "code:order > reserve")s first.

<!-- seqdoc order -->

Then [cancel](# "code:cancel").

<!-- seqdoc cancel -->
`,
};

async function published(options) {
  const repository = makeRepository(FILES, options);
  await repository.build();
  repository.commit();
  repository.push();
  return repository;
}

async function expectQuiet(checkout) {
  expect(await checkout.findings()).toEqual([]);
  expect((await checkout.build()).written).toEqual([]);
}

describe("quiet", () => {
  test("every link is pinned and opens its code", async () => {
    const links = linksOf(await published(), "docs/shop.md");
    expect(links).toHaveLength(8);
    for (const { label, opens } of links) expect(opens).toContain(label);
  });

  test("an empty commit, a comment at the top, and an edit to an undocumented function", async () => {
    const repository = await published();
    repository.commit();
    await expectQuiet(repository.edit("src/shop.ts", /^/, "// one\n// two\nfunction other() { notify(); }\n"));
  });

  test("reformatted code and page", async () => {
    const repository = await published();
    const style = { singleQuote: true, semi: false, printWidth: 20, proseWrap: "always" };
    for (const file of ["src/shop.ts", "docs/shop.md"])
      repository.write({ [file]: await format(repository.read(file), { ...style, filepath: file }) });
    await expectQuiet(repository);
  });

  test("a CRLF clone, a shallow clone, a worktree and an archive", async () => {
    const repository = await published();
    const windows = repository.clone("crlf", "-c", "core.autocrlf=true");
    expect(windows.read("docs/shop.md")).toContain("\r\n");
    repository.git("worktree", "add", "../tree", "-b", "tree");
    const archive = repository.clone("archive").write({ ".git": undefined });
    for (const checkout of [
      windows,
      repository.clone("shallow", "--depth=1"),
      checkoutAt(path.join(repository.top, "tree")),
      archive,
    ]) {
      await expectQuiet(checkout);
    }
  });

  test("a project in a subfolder, with and without git", async () => {
    const repository = await published({ folder: "packages/shop" });
    expect(linksOf(repository, "docs/shop.md")[0]).toMatchObject({
      file: "packages/shop/src/shop.ts",
      opens: "  reserve();",
    });
    await expectQuiet(repository.clone("archive").write({ "../../.git": undefined }));
  });

  test("a squash merge followed by moved lines", async () => {
    const repository = await published();
    repository.git("switch", "-c", "feature");
    repository.edit("src/shop.ts", "  save();", "  save();\n  notify();").commit();
    expect((await repository.build()).warnings).toEqual([expect.stringContaining("--repin")]);
    repository.commit();
    repository.git("switch", "main");
    repository.git("merge", "--squash", "feature");
    repository.edit("src/shop.ts", /^/, "\n\n").commit();
    repository.push();
    const fresh = repository.clone("fresh");
    await expectQuiet(fresh);
    expect(linksOf(fresh, "docs/shop.md").filter(({ opens }) => !opens)).toMatchObject([
      { label: "notify", ref: "HEAD" },
    ]);
    await fresh.build({ repin: true });
    for (const { label, opens } of linksOf(fresh, "docs/shop.md")) expect(opens).toContain(label);
  });

  test("a contributor on a fork pins nothing to the fork's commits", async () => {
    const repository = await published();
    const before = linksOf(repository, "docs/shop.md");
    git(repository.top, "clone", "--bare", repository.remote, "someone/shop.git");
    git(repository.top, "clone", "someone/shop.git", "fork");
    const fork = checkoutAt(path.join(repository.top, "fork"));
    fork.edit("src/shop.ts", "  reserve();", "  notify();\n  reserve();").commit();
    fork.push();
    await fork.build();
    expect(linksOf(fork, "docs/shop.md").filter(({ ref }) => ref !== "HEAD")).toEqual(before);
    await expectQuiet(fork);
  });

  test("two branches that change different flows of one page merge cleanly", async () => {
    const repository = await published();
    for (const [branch, from, to] of [
      ["one", "  reserve();", "  reserve();\n  charge();"],
      ["two", "  notify();", "  notify();\n  charge();"],
    ]) {
      repository.git("switch", "-c", branch, "main");
      await repository.edit("src/shop.ts", from, to).build();
      repository.commit();
    }
    repository.git("merge", "one");
    await expectQuiet(repository);
  });

  test("a first call in a function below the depth", async () => {
    const repository = await published();
    await repository.edit("docs/shop.md", "seqdoc order", "seqdoc order { depth: 1 }").build();
    await expectQuiet(repository.edit("src/shop.ts", "function reserve() {}", "function reserve() { notify(); }"));
  });
});

describe("loud", () => {
  test.each([
    [
      "src/shop.ts",
      "  save();",
      "  save();\n  notify();",
      "`order` now calls `notify` (src/shop.ts:9). Run `seqdoc build`.",
    ],
    ["src/shop.ts", "  save();", "", "`order` no longer calls `save` on store.ts"],
    ["src/store.ts", "  write();\n  flush();", "  flush();\n  write();", "`order` now calls `flush` before `write`"],
    ["src/store.ts", "  flush();", "", "`order` no longer calls `flush` inside `save`"],
    [
      "src/shop.ts",
      "!paid &&",
      "paid &&",
      '`order` now calls `charge` when `paid && kind === "card"`, not when `!paid && kind === "card"` (src/shop.ts:7)',
    ],
    ["src/shop.ts", "  save();", "  if (paid) save();", "`order` now calls `save` on store.ts only when `paid`"],
    ["src/shop.ts", "  save();", "  if (paid) return;\n  save();", "`order` now returns early when `paid`"],
    ["docs/shop.md", ": reserve", ": release", "`order` no longer calls `release`"],
    ["docs/shop.md", "as shop.ts", "as Shop", "`order` "],
    ["docs/shop.md", "1. [reserve]", "1. [release]", "The list of steps does not match"],
    ["package.json", "acme/shop", "acme/store", "is not where the code now is"],
  ])("in %s, %j becoming %j", async (file, from, to, message) => {
    const repository = await published();
    expect(await repository.edit(file, from, to).findings()).toContainEqual(expect.stringContaining(message));
    expect((await repository.build()).findings).toEqual([]);
    await expectQuiet(repository);
  });

  test("a symbol moved to another file, also in an archive", async () => {
    const repository = await published();
    repository
      .write({ "store.ts": repository.read("src/store.ts"), "src/store.ts": undefined })
      .edit("src/shop.ts", "./store", "../store");
    const expected = [
      expect.stringContaining("the link of `write` and 1 more is not where the code now is (store.ts:4)"),
    ];
    expect(await repository.findings()).toEqual(expected);
    expect(await repository.write({ ".git": undefined }).findings()).toEqual(expected);
  });

  test("a deleted symbol is left for the author, and the rest is still refreshed", async () => {
    const repository = await published();
    repository.edit("src/shop.ts", "function cancel", "function cancelAll").edit("src/shop.ts", "  save();", "");
    const { findings, written } = await repository.build();
    expect(findings.map(({ message }) => message)).toEqual(
      Array(2).fill("`cancel` is not in the code. Did you mean `cancelAll`?"),
    );
    expect(written).toEqual(["docs/shop.md"]);
  });

  test("a new version of a source with a ref", async () => {
    const repository = makeRepository({
      "seqdoc.yaml":
        'sources:\n  - { root: node_modules/lib, repository: "gitlab:acme/tools/lib", ref: "@acme/lib@{version}" }',
      "node_modules/lib/package.json": '{ "version": "1.0.0" }',
      "node_modules/lib/src/store.ts": FILES["src/store.ts"],
      "README.md": "<!-- seqdoc save -->",
    });
    await repository.build();
    expect(repository.read("README.md")).toContain(
      "(https://gitlab.com/acme/tools/lib/-/blob/@acme/lib@1.0.0/src/store.ts#L4)",
    );
    expect(await repository.edit("node_modules/lib/package.json", "1.0.0", "1.1.0").findings()).toHaveLength(1);
  });

  test("`build` names the paragraphs that link a changed step", async () => {
    const repository = await published();
    const { reread } = await repository.edit("src/shop.ts", "  reserve();", "  if (paid) reserve();").build();
    expect(reread).toEqual([{ file: "docs/shop.md", line: 3, message: expect.stringContaining("only when `paid`") }]);
  });
});

test("`build` mends a conflict inside generated text, and refuses one in prose", async () => {
  const repository = await published();
  for (const [branch, file, from, to] of [
    ["one", "src/store.ts", "  flush();", "  flush();\n  write();"],
    ["two", "src/shop.ts", "  save();", "  save();\n  notify();"],
  ]) {
    repository.git("switch", "-c", branch, "main");
    await repository.edit(file, from, to).build();
    repository.commit();
  }
  expect(() => repository.git("-c", "merge.conflictStyle=diff3", "merge", "one")).toThrow();
  expect(await repository.findings()).toEqual([expect.stringContaining("merge conflict")]);
  await repository.build();
  expect(repository.read("docs/shop.md")).not.toMatch(/^[<=>|]{7}/m);
  await expectQuiet(repository);

  const link = /^Then .*$/m.exec(repository.read("docs/shop.md"))[0];
  const conflict = (theirs) => `<<<<<<< ours\n${link}\n=======\n${theirs}\n>>>>>>> theirs`;
  const before = repository.read("docs/shop.md");
  await repository.edit("docs/shop.md", link, conflict(link.replace(/blob\/\w+/, "blob/0123abc"))).build();
  expect(repository.read("docs/shop.md")).toBe(before);
  await expect(repository.edit("docs/shop.md", link, conflict("Other words.")).build()).rejects.toThrow(
    /docs\/shop.md:\d+: This merge conflict/,
  );
});

test("`diff` says the change in words and marks it in one diagram", async () => {
  const repository = await published();
  expect((await diff("main", { root: repository.root })).markdown).toBe(
    "No entry or documented flow has changed since main.",
  );
  repository.edit("src/shop.ts", "  reserve();", "  notify();");
  const { markdown, changed } = await diff("origin/main", { root: repository.root });
  expect(changed).toBe(1);
  expect(markdown).toContain("- It no longer calls `reserve`.\n- It now calls `notify`.");
  expect(markdown).toMatch(/rect .*\n.*--x.*: removed · reserve\n\s*end\n\s*rect .*\n.*: added · notify/);
  await expect(diff("--output=x", { root: repository.root })).rejects.toThrow("git knows no commit");
  expect(repository.has("x")).toBe(false);
});

describe("permalinks written by hand", () => {
  async function withPermalinks() {
    const repository = makeRepository({ "main.go": "one\ntwo\nthree\nfour\nfive\nsix\n" });
    const at = `https://github.com/acme/shop/blob/${repository.git("rev-parse", "HEAD")}/main.go`;
    repository.write({
      "README.md": `[kept](${at}#L2-L3)\n\n<${at}#L5>\n\n[other](https://github.com/acme/other/blob/0123abc/x#L1)\n`,
    });
    repository.git("mv", "main.go", "moved.go");
    const head = repository.write({ "moved.go": "zero\none\ntwo\nthree\nfour\n5\nsix\n" }).commit();
    repository.push();
    return { repository, head };
  }

  test("only those whose lines changed are reported, and only those that moved are repinned", async () => {
    const { repository, head } = await withPermalinks();
    await expect(repository.findings()).rejects.toThrow("There is nothing to check");
    expect((await check({ root: repository.root, permalinks: true })).findings).toMatchObject([
      { rule: "permalink", line: 3 },
    ]);
    await repository.build({ repin: true });
    expect(repository.read("README.md")).toMatch(
      new RegExp(`^\\[kept\\]\\(.*/${head}/moved.go#L3-L4\\)\n\n<.*/main.go#L5>`),
    );
  });

  test("one in HTML is followed too, as is a link's text that repeats its address", async () => {
    const { repository, head } = await withPermalinks();
    const [moved, changed] = repository.read("README.md").match(/https[^)>]+/g);
    repository.write({ "README.md": `[${moved}](${moved})\n\n<a href="${changed}">it</a>\n` });
    expect((await check({ root: repository.root, permalinks: true })).findings).toMatchObject([{ line: 3 }]);
    await repository.build({ repin: true });
    expect(repository.read("README.md").split(`${head}/moved.go#L3-L4`)).toHaveLength(3);
  });

  test("they cannot be checked without the history", async () => {
    const { repository } = await withPermalinks();
    await expect(repository.clone("shallow", "--depth=1").findings({ permalinks: true })).rejects.toThrow(
      "needs the history",
    );
  });
});

test("credentials never reach a page", async () => {
  const repository = makeRepository({
    ...FILES,
    "package.json": '{ "repository": "git+https://user:secret@github.com/acme/shop.git" }',
  });
  await repository.build();
  expect(fs.readFileSync(path.join(repository.root, "docs/shop.md"), "utf8")).not.toContain("secret");
  expect(linksOf(repository, "docs/shop.md")).toHaveLength(8);
});
