import { expect, test } from "vitest";
import { allCalls } from "../../src/flow/model.js";
import { arrowsOf, traceOf } from "../support/flows.js";

const labelsOf = async (source) => allCalls((await traceOf(source, { depth: 1 })).flow.steps).map(({ label }) => label);

test("a function carries the constant that it passes on to be an effect's subject", async () => {
  const source = `import { execFile } from "node:child_process";
    const api = { get(path: string) { return request({ path }); } };
    function request({ path }: { path: string }) { return fetch("https://api.example" + path); }
    function run(program: string) { execFile(program); }
    function greet(name: string) { return name; }
    export async function main(id: string) { await api.get(\`/orders/\${id}\`); run("ls"); greet("world"); }`;
  expect(await labelsOf(source)).toEqual(["get /orders/:id", "run ls", "greet"]);
});

test("a function carries the key of its own registry, and no other argument", async () => {
  const source = `enum Job { Seal = "seal-document" }
    const handlers: Record<string, () => void> = { "seal-document"() {}, remind() {} };
    const settings: Record<string, string> = { mode: "fast" };
    const jobs = [{ name: "sweep", run() {} }];
    function triggerJob(options: { name: string; note: string }) { handlers[options.name](); }
    function start(name: string) { jobs.find((job) => job.name === name)?.run(); }
    function setting(key: string) { return settings[key]; }
    export function main() { triggerJob({ note: "secret", name: Job.Seal }); start("sweep"); return setting("mode"); }`;
  expect(await labelsOf(source)).toEqual(["triggerJob seal-document", "start sweep", "setting"]);
});

test("a package with no model: an awaited chain is one effect, and the rest are plain calls", async () => {
  const { flow } = await traceOf(
    `import { createClient } from "store"; import Stripe from "stripe"; import jwt from "tokens";
    const [db, stripe] = [createClient(), new Stripe("key")];
    export async function main() {
      const rows = await db.from("orders").select("*").eq("id", 1);
      await stripe.paymentIntents.create({ names: rows.map((row) => row.name.trim()) });
      return { token: jwt.sign("secret") };
    }`,
    { detail: "all" },
  );
  expect(arrowsOf(flow)).toEqual([
    "main.ts → store: select orders",
    "main.ts → stripe: paymentIntents.create",
    "main.ts → tokens: sign",
  ]);
  expect(allCalls(flow.steps).map(({ effect }) => effect)).toEqual([
    { system: "store", action: "read", subject: "orders" },
    { system: "stripe", action: "write", change: "create" },
    undefined,
  ]);
});

test("an effect's action comes from a model or a plain verb, and is otherwise unknown", async () => {
  const cases = {
    "store.findOneAndDelete({})": "write delete",
    "store.createOrUpdate({})": "write",
    "store.bulkInsert([])": "write create",
    "store.getPost(1)": "read",
    "store.publish(text)": "send",
    "store.settle(text)": "unknown",
    "store.signIn(text)": "unknown",
    "store.query(text)": "unknown",
    "store.query('DELETE FROM users')": "write delete",
    "store.send(new GetObjectCommand({}))": "read",
    "store.sign(text)": "",
    "store.hashPassword(text)": "",
    "store.createServerClient(text)": "",
    "new store.Client(text)": "",
    "pool.query(text)": "unknown",
    "pool.query('UPDATE users SET a = 1')": "write update",
    "pool.query('INSERT INTO users VALUES (1) ON CONFLICT (id) DO UPDATE SET a = 1')": "write",
    "knex()('users').insert({})": "write create",
    "knex()('users').insert({}).onConflict('id').merge()": "write",
    "fetch('https://a.example/b', { method: 'put' })": "send PUT",
    "fetch('https://a.example/b', { method: text })": "unknown",
  };
  const calls = Object.keys(cases);
  const { flow } = await traceOf(
    `import store, { GetObjectCommand } from "store"; import { Pool } from "pg"; import knex from "knex";
    const pool = new Pool();
    export async function main(text: string) { ${calls.map((_, index) => `await f${index}(text);`).join(" ")} }
    ${calls.map((call, index) => `async function f${index}(text: string) { await ${call}; }`).join("\n")}`,
  );
  const effectsIn = ({ steps }) =>
    allCalls(steps).flatMap(({ effect }) => [effect?.action, effect?.change, effect?.method].filter(Boolean));
  expect(Object.fromEntries(calls.map((call, index) => [call, effectsIn(flow.steps[index]).join(" ")]))).toEqual(cases);
});
