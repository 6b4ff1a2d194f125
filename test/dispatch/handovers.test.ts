// Functions that are handed over, and values that a package's type hides.
import { expect, test } from "vitest";
import { sketchOf } from "../support/flows.js";

test("a function in an option that the callee's pattern does not take is not drawn", async () => {
  const source = `function purge() {} function read() {} function all(options) { options.onPurge(); }
    function some({ id }) { read(); }
    export function main() { some({ id: 1, onPurge() { purge(); } } as any); }`;
  expect(await sketchOf(source)).toBe("some(read)");
});

test("a callback that is either called or stored is drawn once for each", async () => {
  const source = `function post() {} const waiting = []; export function flush() { for (const { run } of waiting) run(); }
    function whenReady(isReady, run) { if (isReady) return run(); waiting.push({ run }); }
    export function main(isReady: boolean) { whenReady(isReady, () => post()); }`;
  expect((await sketchOf(source)).match(/post/g)).toHaveLength(2);
});

test("what the project adds to a package's type in an intersection is the project's", async () => {
  const source = `import type { Extra } from "some-sdk"; import type { Pool } from "pg"; class Store { save() {} }
    type Given = Extra & { store: Store; pool: Pool };
    export async function main({ store, pool }: Given) { store.save(); await pool.query("select 1"); }`;
  expect(await sketchOf(source)).toBe("Store.save Pool.query!external");
});

test("a package's `Optional` says nothing of whose value it is", async () => {
  const source = `import type { Optional } from "some-types"; import type { Pool } from "pg";
    export async function main(pool: Optional<Pool>) { await pool?.query("select 1"); }`;
  expect(await sketchOf(source)).toContain("Pool.query");
});
