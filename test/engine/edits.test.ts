import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { inProject } from "../../src/commands/context.js";
import { loadConfig } from "../../src/config/load.js";
import { diagramOf } from "../../src/formats/mermaid.js";
import { makeProject, temporaryFolder, TSCONFIG } from "../support/project.js";

const store = (name) => `import type { Store } from "./store"; export class ${name} implements Store { save() {} }`;

/** Each file has a few versions, and starts as its first. `undefined` is no file. */
const VERSIONS = {
  "src/order.ts": ["", "audit();"].map(
    (more) => `import { bus } from "./bus"; import { hooks } from "./hooks"; import { audit } from "@/barrel";
      import type { Store } from "./store"; import type { Context } from "./context"; import Job from "./job";
      export function order(store: Store, context: Context, job: Job, held: Held) {
        store.save(); bus.emit("paid"); hooks.after(); context.sender.send(); job.run(); held.send(); audit(); ${more}
      }`,
  ),
  "src/report.ts": ["", "draw();"].map((more) => `function draw() {} export function report() { draw(); ${more} }`),
  "src/routes.ts": [`import { app } from "./app"; function list() {} app.get("/orders", () => { list(); });`],
  "src/prefix.ts": [
    undefined,
    'import "express"; import { app } from "./app"; function first() {} app.all("/:any", (_q, _s, next) => { first(); next(); });',
  ],
  "src/app.ts": ['import express from "express"; export const app = express(); import "./routes";'],
  "src/middleware.ts": [undefined, 'import { app } from "./app"; function auth() {} app.use(auth);'],
  "src/store.ts": ["", "/** @seq participant Vault */\n"].map(
    (note) => `${note}export interface Store { save(): void }`,
  ),
  "src/disk.ts": [store("Disk"), undefined],
  "src/cloud.ts": [undefined, store("Cloud"), 'import type { Store } from "./store"; export class Cloud {}'],
  "src/bus.ts": ['import { EventEmitter } from "node:events"; export const bus = new EventEmitter();'],
  "src/listener.ts": ["", 'function mail() {} bus.on("paid", mail);'].map(
    (code) => `import { bus } from "./bus"; ${code}`,
  ),
  "src/hooks.ts": ["export const hooks = { after() {} }; export function register(hook) { hooks.after = hook; }"],
  "src/caller.ts": ["", "function count() {} register(count);", "function tally() {} hooks.after = tally;"].map(
    (code) => `import { hooks, register } from "./hooks"; ${code}`,
  ),
  "src/context.ts": ['import type { Sender } from "./sender"; export interface Context { sender: Sender }'],
  "src/sender.ts": ["Mail", "Text"].map((name) => `export type { ${name} as Sender } from "./senders";`),
  "src/senders.ts": ["export class Mail { send() {} } export class Text { send() {} }"],
  "src/globals.ts": ["Mail", "Text"].map((name) => `type Held = import("./senders").${name};`),
  "src/job.ts": ["export default abstract class Job { abstract run(): void }"],
  "src/nightly.ts": ["export {};", 'import Base from "./job"; export class Nightly extends Base { run() {} }'],
  "src/barrel.ts": ["", "\n"].map((gap) => `${gap}export * from "./audit";`),
  "src/audit.ts": [undefined, "export function audit() {}"],
  "src/audit/index.ts": ["", "\n"].map((gap) => `${gap}function log() {} export function audit() { log(); }`),
  "other/barrel.ts": ["export function audit() {}"],
  "src/unread.ts": ["", "// A comment.\n"].map((comment) => `${comment}export function unread() {}`),
  "base.json": ["src", "other"].map((folder) =>
    JSON.stringify({ compilerOptions: { paths: { "@/*": [`./${folder}/*`] } } }),
  ),
  "tsconfig.json": [JSON.stringify({ extends: "./base.json", ...JSON.parse(TSCONFIG) })],
  // Each of these lets a file that does not change see another that does not change.
  "src/relay.ts": ["export function register(hook) {}", 'export { register } from "./hooks";'],
  "src/far.ts": ['import { register } from "./relay"; function far() {} register(far);'],
  "src/base.ts": ["export default class Other {}", 'export { default } from "./job";'],
  "src/weekly.ts": ['import Any from "./base"; export class Weekly extends Any { run() {} }'],
  "src/patch.ts": ["function patched() {} export function patch(target) { target.after = patched; }"],
  "src/boot.ts": ["export {};", 'import { hooks } from "./hooks"; import { patch } from "./patch"; patch(hooks);'],
  ".gitignore": [undefined, "disk.ts"],
};
const FIRST = Object.fromEntries(Object.entries(VERSIONS).map(([file, [text]]) => [file, text]));
const EDITS = Object.entries(VERSIONS).flatMap(([file, texts]) =>
  texts.length > 1 ? texts.map((text) => ({ [file]: text })) : [],
);
const ENTRIES = ["order", "report", "get(/orders)"];

async function run(root, cache = true, entries = ENTRIES) {
  const doings = [];
  const results = {};
  await inProject({ root, cache, onProgress: (doing) => doings.push(doing) }, async (context) => {
    for (const entry of entries) results[entry] = await context.cache.ask("flow", entry, { detail: "all" });
    results.warnings = await context.cache.warnings();
  });
  return { results, doings };
}

const fresh = async (root) => (await run(root, false, ENTRIES.toReversed())).results;

test("after each single edit, and after random ones, the cache changes no answer", async () => {
  const project = makeProject(FIRST);
  const singles = EDITS.filter((edit) => Object.entries(edit).every(([file, text]) => FIRST[file] !== text));
  const first = (await run(project.root)).results;
  const withoutEffect = [];
  for (const edit of singles) {
    const { results } = await run(project.write(edit).root);
    expect(results, JSON.stringify(edit)).toEqual(await fresh(project.root));
    const [file] = Object.keys(edit);
    if (JSON.stringify(results) === JSON.stringify(first)) withoutEffect.push(file);
    expect((await run(project.write({ [file]: FIRST[file] }).root)).results).toEqual(first);
  }
  // The others are edits that a stale answer would have missed.
  expect(withoutEffect).toEqual(["src/cloud.ts", "src/barrel.ts", "src/unread.ts"]);

  const batches = fc.array(fc.constantFrom(...EDITS), { minLength: 1, maxLength: 4 });
  for (const edits of fc.sample(batches, { seed: 17, numRuns: 15 })) {
    project.write(Object.assign({}, ...edits));
    expect((await run(project.root)).results, JSON.stringify(edits)).toEqual(await fresh(project.root));
  }
}, 120_000);

test("only a flow that read the edit is traced again, in a copy of the project too", async () => {
  const project = makeProject(FIRST);
  await run(project.root);
  const copy = temporaryFolder();
  fs.cpSync(project.root, copy, { recursive: true });
  expect((await run(copy)).doings).toEqual([]);
  expect((await run(project.edit("src/unread.ts", "{}", "{ return 1; }").root)).doings).toEqual([]);
  expect((await run(project.write({ "src/new.ts": 'import "./store";' }).root)).doings).toEqual([
    "reading the sources",
  ]);
  expect((await run(project.edit("src/report.ts", "draw();", "draw(); draw();").root)).doings).toEqual([
    "reading the sources",
    "tracing report",
  ]);
});

test("a flow rests on an import that another flow followed only if some type needed it", async () => {
  const project = makeProject({
    "src/hub.ts": `import { send } from "./mail"; import type { Held } from "./held";
      export function notify() { send(); } export class Hub { held: [Held][0]; }`,
    "src/mail.ts": "export function send() {}",
    "src/held.ts": 'import type * as stores from "./stores"; export type Held = stores.Disk;',
    "src/stores.ts": "export class Disk { save() {} } export class Cloud { save() {} }",
    "src/keep.ts": 'import type { Hub } from "./hub"; export function keep(hub: Hub) { hub.held.save(); }',
  });
  const entries = ["notify", "keep"];
  await run(project.root, true, entries);
  // A process keeps the parsed files of its last project, and a new run of the command has none.
  await run(makeProject({ "src/other.ts": "export function other() {}" }).root, false, ["other"]);
  project.edit("src/mail.ts", "{}", "{ return; }");
  expect((await run(project.root, true, entries)).doings).toEqual(["reading the sources", "tracing notify"]);
  // That run's checker has not looked at `Held`, and `keep` still rests on it.
  project.edit("src/held.ts", "Disk", "Cloud");
  expect(JSON.stringify((await run(project.root, true, entries)).results.keep)).toContain("Cloud.save");
});

const STEPS = Array.from({ length: 40 }, (_, at) => `step${at}`);
const LONG = `${STEPS.map((step) => `async function ${step}() { await inner(); }`).join("\n")}
  async function inner() {} export async function main(isOn) { ${STEPS.map((step) => `await ${step}();`).join(" ")} }`;

test("a story that is given as it was is traced by the next run", async () => {
  const project = makeProject({ "main.ts": LONG });
  const ask = (wishes, more) =>
    inProject({ root: project.root, ...more }, async ({ cache }) => ({
      ...(await cache.ask("flow", "main", {}, wishes)),
      isProvisional: cache.isProvisional,
    }));
  const held = diagramOf((await ask()).flow).mermaid;
  const before = await ask({ held });
  project.edit("main.ts", "await step0();", "if (isOn) $&");
  const aborted = await ask({ held }, { allowStale: { signal: AbortSignal.abort() } });
  expect(aborted).toEqual({ ...before, isProvisional: true });
  expect(diagramOf((await ask({ held })).flow).mermaid).toContain("opt isOn");
  expect(await ask({ held })).toEqual(await ask({ held }, { cache: false }));
});

test("a question to the compiler's thread can be given up, and the next is answered as ever", async () => {
  const { openThreadClient } = await import("../../dist/engine/thread.js");
  const client = await openThreadClient(loadConfig(makeProject({ "main.ts": LONG }).root), false);
  const controller = new AbortController();
  const asking = client.ask("flow", ["main", { depth: 1 }], controller.signal);
  controller.abort();
  await expect(asking).rejects.toThrow("aborted");
  expect((await client.ask("flow", ["main", { depth: 1 }])).answer.flow.steps).toHaveLength(STEPS.length);
});
