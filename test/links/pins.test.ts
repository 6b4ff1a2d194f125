// Where links point, in real repositories.
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { checkoutAt, git, linksOf, makeRepository } from "../support/git.js";

const SHOP = `export const LIMITS = {
  retries: 3,
};
function save(_what: string) {}
function notify() {}
export function placeOrder() {
  save("draft");
  notify();
  save("paid");
}
export function cancelOrder() {
  save("cancelled");
}
`;
const PAGE = '[entry](# "code:placeOrder") [limits](# "code:LIMITS")\n\n<!-- seqdoc placeOrder -->\n';

async function published(files = {}, options = {}) {
  const repository = makeRepository({ "src/shop.ts": SHOP, "README.md": PAGE, ...files }, options);
  await repository.build();
  repository.commit();
  repository.push();
  return repository;
}

const opened = (repository) => linksOf(repository, "README.md").map(({ opens }) => opens?.trim());

async function mended(repository, message) {
  expect(await repository.findings()).toContainEqual(expect.stringContaining(message));
  expect((await repository.build()).findings).toEqual([]);
  expect(await repository.findings()).toEqual([]);
}

test("a title or a marker that names something else moves its addresses", async () => {
  const repository = await published();
  await mended(repository.edit("README.md", /placeOrder(?= )/g, "cancelOrder"), "made for something else");
  expect(opened(repository)).toEqual([
    "export function cancelOrder() {",
    "export const LIMITS = {",
    'save("cancelled");',
  ]);
});

test("a constant that changed is not shown at its old value", async () => {
  const repository = await published();
  await mended(repository.edit("src/shop.ts", "retries: 3", "retries: 10"), "`LIMITS` has changed");
  await repository.build({ repin: true });
  expect(linksOf(repository, "README.md")[1].ref).toBe("HEAD");
  repository.commit();
  repository.push();
  await repository.build({ repin: true });
  expect(repository.git("show", `${linksOf(repository, "README.md")[1].ref}:src/shop.ts`)).toContain("retries: 10");
});

test("one new call changes its arrow and its step, and branches at opposite ends merge", async () => {
  const repository = await published();
  repository.edit("src/shop.ts", /^/, "// Moves every line.\n").edit("src/shop.ts", '"paid"', '"settled"').commit();
  repository.push();
  for (const [branch, from, to] of [
    ["one", '  save("draft");', '  cancelOrder();\n  save("draft");'],
    ["two", '  save("settled");', '  save("settled");\n  notify();'],
  ]) {
    repository.git("switch", "-c", branch, "main");
    await repository.edit("src/shop.ts", from, to).build();
    if (branch === "two") expect(repository.git("diff", "--numstat", "README.md")).toBe("2\t0\tREADME.md");
    repository.commit();
  }
  repository.git("merge", "one");
  expect(await repository.findings()).toEqual([]);
  expect(opened(repository).slice(2)).toEqual([
    undefined,
    'save("cancelled");',
    'save("draft");',
    "notify();",
    'save("paid");',
    undefined,
  ]);
});

test.each(["git mv", "a plain move"])("after %s, every link still opens its line", async (how) => {
  const repository = await published();
  const before = opened(repository);
  if (how === "git mv") repository.git("mv", "src/shop.ts", "src/orders.ts");
  else fs.renameSync(path.join(repository.root, "src/shop.ts"), path.join(repository.root, "src/orders.ts"));
  await mended(repository.edit("src/orders.ts", '"paid"', '"settled"'), "is not where the code now is");
  expect(opened(repository)).toEqual(before);
  repository.commit();
  repository.push();
  expect(await repository.clone("archive").write({ ".git": undefined }).findings()).toEqual([]);
  await repository.build({ repin: true });
  expect(repository.read("README.md")).not.toMatch(/moved=|src\/shop.ts/);
});

test("a hotfix links to its release branch", async () => {
  const repository = await published({ "seqdoc.yaml": "base: [origin/main, release/*]" });
  repository.git("switch", "-c", "release/1.x");
  const fix = repository.edit("src/shop.ts", "  notify();", "  notify();\n  cancelOrder();").commit();
  repository.push();
  repository.git("switch", "-c", "hotfix");
  await mended(repository.edit("src/shop.ts", '"paid");', '"paid");\n  notify();'), "cancelOrder");
  expect(repository.read("README.md")).toContain(
    `[cancelOrder](https://github.com/acme/shop/blob/${fix}/src/shop.ts#L9)`,
  );
  expect(repository.read("README.md")).toContain("[notify](https://github.com/acme/shop/blob/release/1.x/src/shop.ts)");
});

test("a file in a submodule links to that repository, and an ignored file gets no link", async () => {
  const library = makeRepository({ "mail.ts": "function connect() {}\nexport function send() {\n  connect();\n}\n" });
  const repository = makeRepository({
    ".gitignore": "generated/\n",
    "seqdoc.yaml": "sources: [{ tsconfig: tsconfig.json }, { root: generated }]",
    "generated/client.ts": "function query() {}\nexport function find() {\n  query();\n}\n",
    "main.ts":
      'import { send } from "./lib/mail";\nimport { find } from "./generated/client";\nexport function main() {\n  send();\n  find();\n}\n',
    "README.md": '[it](# "code:find")\n\n<!-- seqdoc main { detail: all } -->\n',
  });
  repository.git("-c", "protocol.file.allow=always", "submodule", "add", library.remote, "lib");
  await mended(repository.edit(".gitmodules", library.remote, "../mail.git"), "no diagram yet");
  const page = repository.read("README.md");
  expect(page).toContain(`[connect](https://github.com/acme/mail/blob/${library.git("rev-parse", "HEAD")}/mail.ts#L3)`);
  expect(page).not.toContain("generated/");
  expect(await repository.write({ ".git": undefined, "lib/.git": undefined }).findings()).toEqual([]);
});

test("links are pinned on `develop`, and in a hook of a linked worktree", async () => {
  const repository = makeRepository({ "src/shop.ts": SHOP, "README.md": PAGE }, { folder: "app" });
  repository.git("push", "origin", "main:develop");
  repository.git("update-ref", "-d", "refs/remotes/origin/main");
  repository.git("worktree", "add", "../../tree", "-b", "tree");
  const tree = checkoutAt(path.join(repository.top, "tree/app"));
  vi.stubEnv("GIT_DIR", tree.git("rev-parse", "--absolute-git-dir"));
  onTestFinished(() => vi.unstubAllEnvs());
  expect((await tree.build()).warnings).toEqual([]);
  expect(opened(tree)).toContain("notify();");
  git(path.join(repository.top, "tree"), "add", "app/README.md");
  expect(await tree.findings({ staged: true })).toEqual([]);
});

test("git's own reason is given when it fails", async () => {
  const repository = makeRepository({ "src/shop.ts": SHOP, "README.md": PAGE });
  vi.stubEnv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
  vi.stubEnv("GIT_CONFIG_GLOBAL", path.join(repository.top, "none"));
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  onTestFinished(() => vi.unstubAllEnvs());
  expect((await repository.build()).warnings).toEqual([expect.stringContaining("dubious ownership")]);
});

test("`--staged` fails until each page that `build` wrote is staged", async () => {
  const repository = await published({ "docs/words.md": "Words." });
  repository.edit("src/shop.ts", "  notify();", "").git("add", "src");
  await repository.write({ "docs/new.md": PAGE, "docs/words.md": "Other words." }).build();
  expect(await repository.findings({ staged: true })).toEqual(Array(2).fill(expect.stringContaining("not staged")));
  repository.git("add", "README.md", "docs/new.md");
  expect(await repository.findings({ staged: true })).toEqual([]);
});

test("a hand-written link fails the change that breaks it, and one to a tag or a file is never repinned", async () => {
  const repository = makeRepository({ "a.go": "one\ntwo\n", "b.go": "b\n", "c.go": "c\n" });
  git(repository.root, "tag", "20240101");
  const at = "https://github.com/acme/shop/blob";
  const first = repository.git("rev-parse", "HEAD");
  const links = [
    `${at}/${first}/a.go#L2`,
    `${at}/main/b.go`,
    `${at}/HEAD/b.go#L1`,
    "./b.go#L1",
    `${at}/20240101/a.go#L2`,
    `${at}/${first}/c.go`,
    "guide",
    "c.go",
  ];
  const page = links.map((url) => `- [it](${url})\n`).join("");
  repository.write({ "README.md": page }).commit();
  repository.push();
  expect(await repository.findings({ permalinks: true })).toEqual([]);
  await repository.build({ repin: true });
  expect(repository.read("README.md").split("\n").slice(1)).toEqual(page.split("\n").slice(1));
  repository.git("switch", "-c", "feature");
  expect(await repository.write({ "a.go": "one\n2\n", "b.go": undefined }).findings({ permalinks: true })).toEqual([
    expect.stringContaining("line 2 of a.go, which changed"),
    ...Array(3).fill(expect.stringContaining("b.go, which is gone")),
  ]);
});
