// What the printed diagram says of promises. The programs `test/cases/promise-*` hold their flows against real runs.
import { expect, test } from "vitest";
import { sketchOf, traceOf } from "../support/flows.js";

const STEPS = `declare const bad: boolean; class Refused extends Error {} function spin() {} function sorry() {}
  async function load() { await fetch("https://a.example/load"); if (bad) throw new Refused(); }
  const pending = new Map<string, Promise<void>>(); let ready: Promise<void>;`;

async function printed(body) {
  const { output } = await traceOf(`${STEPS} export async function main(ids: string[]) { ${body} }`);
  return output.replace(/^ *%%.*\n/gm, "").replaceAll("<br/>", " ");
}

test.each([
  ["(async () => { await load(); })();", "opt in the background"],
  ["ready = (async () => { await load(); })();", "opt kept in ready"],
  [
    "ready = (async () => { await load(); })(); spin(); await ready;",
    /opt awaited later.*spin.*throws if ready fails/s,
  ],
  ["const jobs = ids.map(async () => { await load(); }); spin(); await Promise.all(jobs);", "throws if jobs fails"],
  ["try { if (bad) return load(); spin(); } catch { sorry(); }", "catch if the error is not from the returned promise"],
  ["if (ids[0]) return Promise.reject(new Refused()); spin();", "throws Refused if ids[0]"],
  [
    "await new Promise((_, no) => { spin(); setTimeout(() => no(new Refused())); });",
    "throws Refused if the promise is rejected",
  ],
  [
    "await new Promise((_, no) => { load().catch(no); setTimeout(() => no(new Refused())); });",
    "throws if the promise is rejected",
  ],
  [
    "await new Promise((_, no) => { load().catch((error) => no(error)); setTimeout(() => no(new Refused())); });",
    "throws if the promise is rejected",
  ],
  [
    "function early() { if (bad) throw new Refused(); return load(); } await early().catch(sorry);",
    "catch if the error is not from early itself",
  ],
  ["await load().catch(sorry);", /option catch\n/],
  ["await Promise.race(ids.map(load));", "loop map over ids, first to finish"],
])("`%s` reads %s", async (body, words) => {
  expect(await printed(body)).toMatch(words);
});

test.each([
  `let p = pending.get("a"); if (!p) { p = (async () => { await load(); })(); pending.set("a", p); } await p;`,
  "const jobs = ids.map(async () => { if (bad) throw new Refused(); await load(); }); spin(); await Promise.all(jobs);",
  "const opened = new Promise((yes, no) => (bad ? no(new Refused()) : yes(spin()))); sorry(); await opened;",
])("`%s` has no catch, and nothing in the background", async (body) => {
  expect(await printed(body)).not.toMatch(/catch|in the background|not awaited/);
});

test("a package's call is an effect where its promise is kept and awaited later", async () => {
  const source = `import { store } from "some-orm"; function spin() {}
    export async function main() { const all = []; all.push(store.saveUser()); spin(); await Promise.all(all); }`;
  expect((await traceOf(source)).flow.steps[0]).toMatchObject({ async: true, effect: { action: "write" } });
});

test("a query that is kept under a name is sent where that is awaited", async () => {
  const source = `import { PrismaClient } from "@prisma/client"; const db = new PrismaClient(); function spin() {}
    export async function main() { const rows = db.user.findMany(), total = db.user.count(); spin(); await Promise.all([rows, total]); }`;
  expect(await sketchOf(source)).toMatch(/^spin parallel\[: \S*findMany!external \| : \S*count!external\]$/);
});

test("an answer that an async handler returns is no promise that passes its catch", async () => {
  const { output } = await traceOf(`import type { Response } from "express"; ${STEPS}
    export async function main(res: Response) { try { await load(); return res.json({}); } catch { sorry(); } }`);
  expect(output).toMatch(/option catch\n/);
});

test("a plain function of a package's namespace gives no promise that could skip a catch", async () => {
  const { output } = await traceOf(`import * as E from "fp-ts/Either"; ${STEPS}
    export async function main() { try { await load(); return E.right(true); } catch { sorry(); } }`);
  expect(output.replaceAll("<br/>", " ")).toMatch(/option catch\n/);
});
