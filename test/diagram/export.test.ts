import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { exportDiagrams } from "../../src/commands/export.js";
import { SHOP } from "../site/shop.js";
import { makeProject } from "../support/project.js";

test("SVG files stand alone, one for each distinct diagram, and no page changes", () => {
  const page = "<!-- seqdoc cancel -->\n\n<!-- seqdoc cancel { actor: user } -->\n\n<!-- seqdoc gone -->\n";
  const project = makeProject({ ...SHOP, "docs/more.md": page });
  const { status, stdout } = project.seqdoc("export", "--out", "out");
  expect(status).toBe(1);
  expect(stdout).toContain("docs/more.md:5");
  expect(fs.readdirSync(path.join(project.root, "out"))).toEqual(["cancel-1.svg", "cancel.svg", "checkout.svg"]);
  const svg = project.read("out/checkout.svg");
  expect(svg).toMatch(/^<svg xmlns[^>]* width="[\d.]+"[^>]*><rect [^>]*fill="#fff"\/>.*chargeCard/);
  expect(svg).not.toContain("var(");
  expect(project.read("docs/more.md")).toBe(page);
});

test("a map is exported too, in every format but PlantUML", async () => {
  const { root, read } = makeProject({
    "main.ts": `import express from "express"; function save() { return fetch("https://pay.example/charges"); }
      express().post("/orders", () => save());`,
    "docs/a.md": "<!-- seqdoc:map -->\n\n<!-- seqdoc:entries -->\n\n<!-- seqdoc save -->\n",
  });
  expect((await exportDiagrams({ root })).written).toEqual(["diagrams/map.svg", "diagrams/save.svg"]);
  expect(read("diagrams/map.svg")).toMatch(/^<svg [^>]*xmlns[^>]*><rect [^>]*fill="#fff"\/>.*pay\.example/s);
  expect(read("diagrams/map.svg")).not.toMatch(/var\(|foreignObject/);
  expect((await exportDiagrams({ root, format: "plantuml" })).written).toEqual(["diagrams/save.puml"]);
});

test("a missing browser or an unknown symbol is one line, and nothing is written", async () => {
  const { root, has } = makeProject({ ...SHOP, "seqdoc.yaml": "browser: nowhere/chrome\n" });
  await expect(exportDiagrams({ root, format: "png" })).rejects.toThrow("`browser` names nowhere/chrome");
  await expect(exportDiagrams({ root, symbols: ["cancel", "checkot"] })).rejects.toThrow("Did you mean `checkout`?");
  expect(has("diagrams")).toBe(false);
});

test.each([
  ["png", "PNG"],
  ["pdf", "%PDF"],
])("%s is drawn in the machine's browser", async (format, signature) => {
  const { root, read } = makeProject(SHOP);
  const { written } = await exportDiagrams({ root, format, symbols: ["src/shop.ts#checkout"] });
  expect(written).toEqual([`diagrams/checkout.${format}`]);
  expect(read(written[0]).slice(0, 4)).toContain(signature);
});

test("each PNG is the whole of its SVG, at twice the size", async () => {
  const calls = "step(); other();".repeat(15);
  const { root } = makeProject({
    "main.ts": `function step() {} function other() {} export function short() { step(); } export function tall() { ${calls} }`,
    "docs/a.md": "<!-- seqdoc tall { detail: all } -->\n\n<!-- seqdoc short { detail: all } -->\n",
  });
  const exported = async (format) =>
    (await exportDiagrams({ root, format })).written.map((file) => fs.readFileSync(path.join(root, file)));
  const sizes = (await exported("svg")).map((svg) => / width="(.*?)" height="(.*?)"/.exec(svg).slice(1).map(Number));
  expect(sizes[0][1]).toBeGreaterThan(600);
  expect((await exported("png")).map((png) => [png.readUInt32BE(16), png.readUInt32BE(20)])).toEqual(
    sizes.map((size) => size.map((pixels) => expect.closeTo(2 * pixels, -0.7))),
  );
});
