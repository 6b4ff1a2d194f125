// Packages with no model: their handlers, and what their calls are about.
import { describe, expect, it } from "vitest";
import { list, trace } from "../../src/index.js";
import { makeProject } from "../support/project.js";
import { flowOf, outline } from "./examples.js";

const FILES = {
  "bot.ts": `import type { Probot } from "probot";
    import { retry } from "patience";
    import { PrismaClient } from "@prisma/client";
    const db = new PrismaClient();
    async function onClosed(context) { await context.octokit.issues.createComment({}); }
    export default (app: Probot) => {
      app.on("issues.opened", async (context) => {
        await retry("save", async () => { await db.issue.create({}); });
        context.stream.on("data", () => db.chunk.create({}));
      });
      app.on("issues.closed", onClosed);
    };`,
  "extension.ts": `import * as vscode from "vscode";
    function create() { return 1; }
    export function activate(context) {
      context.subscriptions.push(vscode.commands.registerCommand("pr.create", () => create()));
      [1].map((each) => each);
    }`,
  "worker.ts": `import { Broker, onRequest, task, Subscribe, Traced, atom, limiter, measure, rule, use } from "platform";
    function work() {}
    async function main() {
      await new Broker().consumer().run({ eachMessage: async () => work() });
      await new Broker().watch("prices", async () => work());
      await new Broker().listen(3000, async () => work());
      await measure("start", async () => work());
    }
    main();
    export const hello = onRequest(async () => work());
    export const nightly = task({ id: "nightly", run: async () => work() });
    export const limit = limiter({ handler: async () => work() });
    use(limit, rule()(async () => work()));
    export const total = atom((get) => get(1));
    export class Orders {
      @Subscribe("order.paid") paid() { this.save(); }
      open() { new Broker().on("closed", () => work()); }
      constructor() { new Broker().changes().subscribe(() => work()); }
      @Traced() save() { work(); }
    }`,
  "triggers.ts": `import { onDocumentCreated } from "firebase-functions/v2/firestore";
    export const shout = onDocumentCreated("notes/{id}", (event) => event.data.ref.set({}));`,
  "page.tsx": `import { form } from "forms"; function save() {}
    export default function Page() { return <form onSubmit={form().onSubmit(() => save())} />; }`,
  "editor.ts": `import { action, editor, hub, runInAction, resize, Extension } from "editing"; function work() {}
    const uploader = (kind) => async () => { editor.chain().command(() => work()); };
    const upload = uploader("pdf");
    export function pick(input) { input.onchange = () => upload(); }
    export const menu = Extension.create({ addCommands() { editor.commands.command(() => work()); } });
    const rename = action(() => work());
    export function shrink() { rename(); runInAction("shrink", () => work()); resize().on("error", () => work()); }
    hub.handleConnection({ send() { work(); } });
    const plugin = (name) => (bot) => { hub.on("joined", () => work()); };
    hub.use(plugin("greeter"));`,
  "server/test/setup.ts": `import { vi } from "vitest"; vi.mock("redis", () => ({}));`,
  "vite.config.ts": `import { defineConfig } from "vite"; export default defineConfig(async () => ({}));`,
  "server.ts": `import express from "express";
    import { safely, watch } from "wrappers";
    function load() {}
    express().get("/", safely(async () => { watch().on("change", () => load()); }));`,
};

describe("a package with no model", () => {
  it("starts the functions that start-up code gives it, and no others", async () => {
    const options = { root: makeProject(FILES).root, cache: false };
    const { entries } = await list({ ...options, footprint: true });
    const handlers = entries.filter(({ kind }) => kind === "handler");
    const effects = ({ footprint }) => footprint.effects.map(({ label }) => label).join();
    expect(Object.fromEntries(handlers.map((each) => [each.label, [each.symbol, effects(each)]]))).toEqual({
      "on issues.opened": ["handler on issues.opened", "create chunk,create issue"],
      "on issues.closed": ["handler on issues.closed", "issues.createComment"],
      "registerCommand pr.create": ["handler registerCommand pr.create", ""],
      "run eachMessage": ["handler run eachMessage", ""],
      "onRequest hello": ["handler onRequest hello", ""],
      "onDocumentCreated notes/{id}": ["handler onDocumentCreated notes/{id}", "set notes"],
      "watch prices": ["handler watch prices", ""],
      "on joined": ["handler on joined", ""],
      "task nightly": ["handler task nightly", ""],
      "Subscribe order.paid": ["Orders.paid", ""],
    });
    const open = await list({ ...options, without: "work" });
    expect(open.uncertain).toContain("handler on issues.closed");
  });

  it.each([
    ["handler on issues.opened", "probot", "on issues.opened"],
    ["on issues.opened", "probot", "on issues.opened"],
    ["onClosed", "probot", "on issues.closed"],
    ["nightly", "platform", "task nightly"],
    ["Orders.paid", "platform", "Subscribe order.paid"],
  ])("is named in the diagram of %s", async (symbol, actor, label) => {
    const { flow, output } = await trace(symbol, { root: makeProject(FILES).root, cache: false });
    expect(flow).toMatchObject({ actor, label });
    expect(flow.steps[0].text).toBe(`${actor} starts this, and what it runs around it is not shown`);
    expect(output).toContain("starts this");
  });
});

it("a call into a package with no model has the verb of its name, and a constant as its subject", async () => {
  const code = `import { client, fileTypeOf, safely, tryCatch } from "anything";
    function work() {}
    export async function main(id: string) {
      await client.publish("order.paid", id);
      await client.send({ topic: "orders", messages: [] });
      await client.putItem({ TableName: "carts" });
      await client.findOneAndDelete(id, "users");
      await client.getPost(7);
      await client.notify(id, "Your order is on its way");
      await client.set(id, "hunter");
      await client.login("admin", "hunter");
      await client.reconcile();
      await safely(async () => work());
      await tryCatch(work());
      await client.request("DELETE /repos/{id}");
      await client.ping();
      return fileTypeOf(id);
    }`;
  expect(outline((await flowOf({ "main.ts": code }, "main")).steps).split(", ")).toEqual([
    "send publish order.paid",
    "send send orders",
    "write putItem carts",
    "write findOneAndDelete users",
    "read getPost",
    "send notify",
    "write set",
    "unknown login",
    "unknown reconcile",
    "work",
    "work",
    "send DELETE /repos/{id}",
    "read ping",
  ]);
});
