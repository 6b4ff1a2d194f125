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
    { system: "stripe", action: "write" },
    undefined,
  ]);
});
