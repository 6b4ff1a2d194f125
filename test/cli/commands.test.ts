import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";

const SOURCE =
  "function reserve() {}\nfunction charge() {}\nexport function placeOrder(paid: boolean) {\n  reserve();\n  if (!paid) charge();\n}\n";

test("`init` writes a config and a page with a real diagram, and overwrites nothing", () => {
  const project = makeProject({ "src/shop.ts": SOURCE });
  const { status, stdout } = project.seqdoc("init");
  expect([status, stdout]).toEqual([0, expect.stringContaining("npx --no -- seqdoc check")]);
  expect(project.read("content/place-order.md")).toContain("p_shop_ts->>p_shop_ts: reserve");
  expect(project.seqdoc("check").status).toBe(0);
  project.write({ "seqdoc.yaml": "title: Mine\n", "content/place-order.md": "Mine." });
  expect(project.seqdoc("init").status).toBe(0);
  expect([project.read("seqdoc.yaml"), project.read("content/place-order.md")]).toEqual(["title: Mine\n", "Mine."]);
});

test("a renamed entry is exit 1, with the page, the line and the near match, in each format", () => {
  const project = makeProject({
    "shop.ts": SOURCE.replace("placeOrder", "placeOrders"),
    "docs/a,b.md": "# Orders\n\n<!-- seqdoc placeOrder -->\n",
  });
  const message = "`placeOrder` is not in the code. Did you mean `placeOrders`?";
  expect(project.seqdoc("check")).toMatchObject({ status: 1, stdout: `docs/a,b.md:3: ${message} [symbol]\n` });
  expect(JSON.parse(project.seqdoc("check", "--format", "json").stdout).findings).toMatchObject([
    { rule: "symbol", file: "docs/a,b.md", line: 3, message },
  ]);
  expect(project.seqdoc("check", "--format", "github").stdout).toBe(
    `::error file=docs/a%2Cb.md,line=3,title=seqdoc symbol::${message}\n`,
  );
  expect(project.seqdoc("build", "--no-site").status).toBe(1);
});

test.each([
  [["check"], {}, "There are no pages"],
  [["check"], { "README.md": "# Only words" }, "There is nothing to check"],
  [
    ["trace", "all"],
    { "all.ts": `function a(): any {}\nfunction all() { return ${"a() && ".repeat(2000)} 1; }` },
    "all.ts:2: Blocks or conditions nest",
  ],
  [["trace", "nothing"], {}, "`nothing` is not in the code"],
  [["trace", "placeOrder", "--depth", "deep"], {}, "Bad value for `depth`"],
  [["trace", "placeOrder", "--format", "gif"], {}, "Allowed choices"],
  [["bild"], {}, "Did you mean build?"],
  [["list"], { "seqdoc.yaml": "title: A\nveiw: {}" }, "seqdoc.yaml:2: Unknown key `veiw`. Did you mean `view`?"],
  [
    ["list"],
    { "seqdoc.yaml": "sources:\n  - root: .\n    inclde: a" },
    "seqdoc.yaml:3: Unknown key `inclde`. Did you mean `include`?",
  ],
  [
    ["list"],
    {
      "seqdoc.yaml": `a0: &a0 [x]\n${Array.from({ length: 30 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}, *a${at}]`).join("\n")}`,
    },
    "seqdoc.yaml:1: This is not valid YAML: Excessive alias count",
  ],
  [["list"], { "big.ts": " ".repeat(50 * 2 ** 20) }, "big.ts: This file is over the limit of 20 MB"],
  [["check"], { "README.md": " ".repeat(50 * 2 ** 20) }, "README.md: This file is over the limit"],
])("%j is exit 2 with one clear error (case %#)", (args, files, message) => {
  const { status, stdout, stderr } = makeProject({ "shop.ts": SOURCE, ...files }).seqdoc(...args);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("on exit 2, `build` writes nothing", () => {
  const page = "<!-- seqdoc placeOrder -->\n";
  const project = makeProject({
    "shop.ts": SOURCE,
    "pay.ts": "export function buy() { pay(; }",
    "docs/a.md": page,
    "docs/b.md": "<!-- seqdoc buy -->",
  });
  expect(project.seqdoc("build")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("pay.ts:1: "),
  });
  expect([project.read("docs/a.md"), project.has("site")]).toEqual([page, false]);
});

test("each view option is a flag", () => {
  const flags = [
    "--labels",
    "reserve=hold, then wait",
    "--when",
    "!paid=not paid",
    "--replies",
    "{ charge: ok }",
    "--notes",
    "charge: Costs money.",
    "--actor",
    "buyer",
    "--participants",
    "[{ label: shop, of: [shop.ts] }]",
  ];
  const { stdout, stderr } = makeProject({ "shop.ts": SOURCE }).seqdoc("trace", "placeOrder", ...flags);
  expect(stderr).toBe("");
  for (const line of [
    "p_buyer->>p_shop: placeOrder",
    ": hold, then wait",
    "opt not paid",
    "-->>p_shop: ok",
    "Note over p_shop: Costs money.",
  ])
    expect(stdout).toContain(line);
});

test("`list` gives annotated flows first, and takes a pattern", () => {
  const project = makeProject({
    "shop.ts": `${SOURCE}/** @seq flow refund Giving money back */\nexport function undo() { charge(); }`,
  });
  expect(project.seqdoc("list").stdout).toMatch(/^refund +shop.ts:7 +Giving money back\nplaceOrder +shop.ts:3\n$/);
  expect(project.seqdoc("list", "*order").stdout).toMatch(/^placeOrder +shop.ts:3\n$/);
});

test("`init` in a project with no code writes an example to draw", () => {
  const project = makeProject({ "tsconfig.json": undefined });
  expect(project.seqdoc("init").status).toBe(0);
  expect(project.read("content/place-order.md")).toContain("p_example_ts->>p_Stock: reserve");
  expect(project.seqdoc("check").status).toBe(0);
});

test("a route may be typed with no quotes", () => {
  const project = makeProject({ "app.ts": 'import express from "express"; express().post("/orders", () => {});' });
  expect(project.seqdoc("trace", "POST", "/orders", "--format", "text").stdout).toContain("POST /orders");
});
