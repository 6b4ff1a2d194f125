import { expect, test } from "vitest";
import { traceOf } from "../support/flows.js";

async function bodyOf(statements, more = "") {
  const { output } = await traceOf(
    `function a() {} function b() {} function c() {} ${more}\nexport function main(x: any, y: any) { ${statements} }`,
    { detail: "all" },
  );
  return output
    .split("\n")
    .filter((line) => !/sequenceDiagram|autonumber|participant|activate/.test(line))
    .map((line) =>
      line
        .trim()
        .replace(/^p_.*?: |^Note.*?: /, "")
        .replaceAll("<br/>", " "),
    )
    .join("; ");
}

test.each([
  ["an exit that skips nothing is not drawn", "a(); if (x) return; y++;", "a"],
  ["an empty first branch is turned round", "if (!x) y++; else a();", "opt x; a; end"],
  [
    "a block with nothing to show is not drawn",
    "for (const z of x) { if (z) continue; y.n++; } try { y++; } catch {} a();",
    "a",
  ],
  ["repeats in a row are folded", "a(); a(); a(); b();", "a ×3; b"],
  ["a loop's test is not repeated as a guard", "while (a()) b();", "loop while a(); a; b; end"],
  [
    "try, catch and finally are one box",
    "try { a(); } catch { b(); } finally { c(); }",
    "critical try; a; option catch; b; option finally; c; end",
  ],
])("%s", async (_name, statements, drawn) => {
  expect(await bodyOf(statements)).toBe(drawn);
});

test("a body that was drawn above is not drawn again", async () => {
  expect(await bodyOf("d(); a(); d();", "function d() { a(); b(); c(); }")).toBe("d; a; b; c; a; d (as above)");
});

test.each([
  ["do { a(); } while (x);", "while (x) { a(); }"],
  ["if (x.some((z) => { return z > 1; })) a();", "if (x.some((z) => { return z < 1; })) a();"],
  ["if (x({ all: true })) a();", "if (x({ all: false })) a();"],
])("%s is not drawn as %s", async (one, other) => {
  expect(await bodyOf(one)).not.toBe(await bodyOf(other));
});

test("formatting changes no label", async () => {
  const plain = await bodyOf('if (x === "a" && y.n > 1000 && y.some((z) => z)) a();');
  expect(await bodyOf("if ( ((x as string)==='a') && /* why */ (y!.n>1_000 &&\n y.some(z => (z),)) ) { a() }")).toBe(
    plain,
  );
});
