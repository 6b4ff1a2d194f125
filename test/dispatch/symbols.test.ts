import { expect, test } from "vitest";
import { sketchOf } from "../support/flows.js";

const files = {
  "a/shop.ts": `function a() {}
    export class Cart { #total() { a(); } get size() { return a(); } set size(_n) {} constructor() { a(); } static make = () => a(); }
    export class Basket extends Cart {}
    export const api = { orders: { list() { a(); } } };
    export function save(): void; export function save(_n?: number) { a(); }
    export default function () { a(); }`,
  "b/shop.ts": "function b() {} export const save = () => b();",
  "app/(admin)/[id]/route.ts": "function c() {} export async function GET() { c(); }",
};

test.each([
  ["Cart.#total", "a"],
  ["Cart.size", "a"],
  ["Cart.constructor", "a"],
  ["Cart.make", "a"],
  ["Basket.size", "a"],
  ["api.orders.list", "a"],
  ["a/shop.ts#save", "a"],
  ["./b/shop.ts#save", "b"],
  ["a/shop.ts#default", "a"],
  ["app/(admin)/[id]/route.ts#GET", "c"],
])("%s is an entry", async (symbol, calls) => {
  expect(await sketchOf(files, {}, symbol)).toBe(calls);
});

test("an ambiguous symbol lists candidates that can be pasted", async () => {
  await expect(sketchOf(files, {}, "save")).rejects.toThrow(
    "`save` is ambiguous. Write one of: `a/shop.ts#save`, `b/shop.ts#save`.",
  );
});

test("two of one name in one file are numbered", async () => {
  const source =
    'declare const app: any; function a() {} function b() {} app.get("/", () => a()); app.get("/", () => b());';
  await expect(sketchOf(source, {}, "get(/)")).rejects.toThrow("`main.ts#get(/)@1`, `main.ts#get(/)@2`");
  expect(await sketchOf(source, {}, "main.ts#get(/)@2")).toBe("b");
});

test.each([
  ["Cart.mkae", "`Cart.make`"],
  ["list", "`api.orders.list`"],
  ["old.ts#GET", "`app/(admin)/[id]/route.ts#GET`"],
])("the unknown symbol %s suggests %s", async (symbol, near) => {
  await expect(sketchOf(files, {}, symbol)).rejects.toThrow(near);
});

test("a route is its own last function, never one from earlier in its chain", async () => {
  const source = `import { gone } from "./gone"; declare const app: any; function a() {} function b() {} function list() { a(); } function create() { b(); }
    app.get("/a", list).put("/a", [list, create]).post("/a", list, gone);`;
  expect(await sketchOf(source, {}, "put(/a)")).toBe("b");
  await expect(sketchOf(source, {}, "post(/a)")).rejects.toThrow("is not in the code");
});

test.each(["/v2/orders", "/:id(\\d+)/x", "/2fa", "/größe", "/a-b.c"])(
  "the route of %s is found by its call",
  async (path) => {
    const source = `declare const app: any; function a() {} app.get(${JSON.stringify(path)}, () => a());`;
    expect(await sketchOf(source, {}, `get(${path})`)).toBe("a");
  },
);
