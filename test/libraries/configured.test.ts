// The models that users write under `libraries`.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { parseSettings } from "../../src/config/load.js";
import { list, trace } from "../../src/index.js";
import { makeProject } from "../support/project.js";
import { outline } from "./examples.js";

const CONFIG = `libraries:
  - packages: ["@acme/*"]
    system: ledger
    rows:
      - { methods: post reverse, effect: write, subject: 0.account }
      - { methods: create, on: invoices, effect: write, subject: { text: invoices } }
      - { methods: announce, effect: send, subject: 0 }
      - { methods: onPosted, entry: listener, subject: 0 }
      - { methods: Nightly, entry: job, subject: 0 }
      - { methods: put, entry: route, subject: 0 }
      - { methods: requireScope Scope, guard: true, subject: 0 }
      - { methods: trace logRequests, noise: true, callback: now }
  - packages: src/audit.ts
    rows:
      - { methods: record, effect: write, change: create, subject: 0 }
  - packages: ioredis
    rows:
      - { methods: incr, noise: true }
`;

const FILES = {
  "seqdoc.yaml": CONFIG,
  "package.json": JSON.stringify({ workspaces: ["ledger"] }),
  "ledger/package.json": JSON.stringify({ name: "@acme/ledger", main: "index.ts" }),
  "ledger/index.ts": `export class Ledger { async post(entry: object) { await fetch("https://ledger.example"); } }`,
  "src/audit.ts": `export async function record(kind: string) { await fetch("https://audit.example", { method: "POST" }); }`,
  "src/main.ts": `import { Ledger, Nightly, Scope, logRequests, requireScope } from "@acme/ledger";
    import express from "express";
    import Redis from "ioredis";
    import { record } from "./audit";
    const ledger = new Ledger();
    const redis = new Redis();
    async function book() {
      requireScope("ledger:write");
      await ledger.trace("book", () => ledger.post({ account: "sales" }));
      await ledger.invoices.create({});
      await ledger.getBalance("sales");
      await redis.incr("hits");
      await redis.del("totals");
      ledger.announce("sale");
    }
    express().post("/sales", logRequests(), async (req, res) => { await book(); res.end(); });
    ledger.onPosted("sale", async function audit() { await record("sales"); });
    ledger.onPosted("refund", async () => { await record("refunds"); });
    ledger.put("/accounts/:id", requireScope("admin"), async () => { await record("accounts"); });
    export class Jobs {
      @Scope("cron") @Nightly("close") async close() { await ledger.reverse({ account: "float" }); }
    }`,
};

describe("a user's model", () => {
  it("gives entries, guards and effects", async () => {
    const { root } = makeProject(FILES);
    const { entries, warnings } = await list({ root, cache: false, footprint: true });
    expect(warnings).toEqual([]);
    const told = ({ kind, label, footprint: { guards, effects } }) => [
      `${kind} ${label}`,
      [...guards.map((each) => each.label), ...effects.map((each) => `${each.action} ${each.system}: ${each.label}`)],
    ];
    expect(Object.fromEntries(entries.map(told))).toEqual({
      "route POST /sales": [
        "requireScope ledger:write",
        "write ledger: create invoices",
        "send ledger: announce sale",
        "read ledger: getBalance sales",
        "write ledger: post sales",
        "write redis: del totals",
      ],
      "route PUT /accounts/:id": ["requireScope admin", "write audit: record accounts"],
      "job close": ["Scope cron", "write ledger: reverse float"],
      "listener sale": ["write audit: record sales"],
      "listener refund": ["write audit: record refunds"],
    });
  });

  it("leads a send to the listener of its subject, and is read again when it changes", async () => {
    const { root } = makeProject(FILES);
    const drawn = async () => outline((await trace("book", { root, view: { detail: "all", depth: 9 } })).flow.steps);
    expect(await drawn()).toContain("send announce sale(hop audit(write record sales))");
    fs.writeFileSync(
      path.join(root, "seqdoc.yaml"),
      CONFIG.replace("announce, effect: send", "announce, effect: read"),
    );
    expect(await drawn()).toMatch(/read announce sale$/);
  });

  it("that names nothing in the project is warned of", async () => {
    const misspelt = makeProject({
      ...FILES,
      "seqdoc.yaml": CONFIG.replace("audit.ts", "adit.ts").replace("ioredis", "iredis"),
    });
    const { warnings } = await list({ root: misspelt.root, cache: false });
    expect(warnings.join()).toMatch(/`src\/adit.ts`.*`iredis`/);
  });
});

it.each([
  ["{ methods: post, efect: write }", "Did you mean `effect`"],
  ["{ methods: post, effect: writes }", '"read"|"write"'],
  ["{ effect: write }", "methods"],
  ["{ methods: post }", "says nothing"],
  ["{ methods: invoices.post, effect: write }", "belongs in `on`"],
  ["{ methods: post, effect: write, subject: account }", "position of an argument"],
  ["{ methods: post, effect: write, subject: -1 }", "position of an argument"],
  ["{ metods: post, effect: write }", "Did you mean `methods`?"],
  ["{ methods: post, reverse, effect: write }", "`reverse` is read as a key with no value"],
  ["{ methods: post, effect: write, noise: true }", "both `effect` and `noise`"],
  ["{ methods: post, effect: read, change: create }", "needs `effect: write`"],
  ["{ methods: post, effect: read, on: '(' }", "regular expression"],
  ["{ methods: '*', entry: job }", "name the methods"],
])("the row %s is an error with its line", (row, message) => {
  const text = `libraries:\n  - packages: ledger\n    rows:\n      - { methods: get, effect: read }\n      - ${row}\n`;
  expect(() => parseSettings(text)).toThrow(message);
  expect(() => parseSettings(text)).toThrow("seqdoc.yaml:5");
});

it.each(["[]", "/etc", ".", "'@/lib/ledger'", "'@acme/ledger/client'"])("`packages: %s` is an error", (packages) => {
  expect(() => parseSettings(`libraries:\n  - rows: []\n    packages: ${packages}\n`)).toThrow("seqdoc.yaml:3");
});
