import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { surveySketch } from "../../src/check/sketches.js";
import { inProject } from "../../src/commands/context.js";
import { trace } from "../../src/index.js";
import { parsePage } from "../../src/pages/parse.js";
import { makeProject, REPOSITORY } from "../support/project.js";

const SHOP = {
  "shop.ts": `import { PrismaClient } from "@prisma/client";
const prisma = new PrismaClient();
class Store { save() {} }
class Stock { reserve() { one(); } }
const stock = new Stock(), cache = new Store(), disk = new Store();
function one() { two(); } function two() { three(); } function three() { deepest(); } function deepest() {}
function charge() {} function refund() {} function ship() {} function left() {} function right() {} function tick() {}
function pack() {} function label() {}
export async function placeOrder(order) {
  stock.reserve();
  setTimeout(tick);
  charge();
  if (order.failed) { refund(); return; }
  await Promise.all([left(), right()]);
  for (const line of order.lines) { pack(); label(); }
  await prisma.order.create({});
  await prisma.invoice.create({});
  cache.save();
  ship();
}`,
};

/** Each line with no space is an arrow labelled as that call. `=tie` is a tied arrow. */
function fence(body, options = "") {
  const lines = body.split("; ").flatMap((line) => {
    if (line.startsWith("=")) return [`%% code: ${line.slice(1)}`, "A->>B: words"];
    return /^(?!end$|else$|and$)\S+$/.test(line) ? `A->>B: ${line}()` : line;
  });
  return ["```mermaid", "sequenceDiagram", `%% seqdoc placeOrder ${options}`, ...lines, "```"].join("\n");
}

function survey(root, fences) {
  const text = fences.join("\n\n");
  const page = { ...parsePage("page.md", text), file: "page.md", text };
  return inProject({ root, cache: false }, async ({ config, cache }) => {
    const sketches = [];
    for (const each of page.fences) sketches.push(await surveySketch(config, cache, page, each));
    return sketches;
  });
}

const TRUE = [
  "placeOrder; Customer->>A: clicks Buy (twice); =reserve; charge; ship",
  "Stock.reserve; deepest; cache.save",
  "stock.reserve; =create order; prisma.invoice.create",
  "right; left; pack; label; pack",
  "charge; ship; tick",
  "charge; opt it fails; refund; end; ship",
  "alt fine; ship; else; refund; end",
  "par at once; ship; and; charge; end",
  "charge; %% code: -; B-->>A: Ok(paid); %% Code : ship; ; %% a comment; A-)B: go",
];

const FALSE = [
  [
    "=reserveAll; charge",
    4,
    "tied to `reserveAll`, which `placeOrder` does not call. The nearest call is `reserve` (shop.ts:10)",
  ],
  ["reserve; deepest; =gone; ship", 6, "The nearest call is `"],
  ["disk.save", 3, "tied to `disk.save`"],
  ["Stock.save", 3, "tied to `Stock.save`"],
  ["=create customer", 4, "The nearest call is `create order`"],
  ["charge; reserve; ship", 4, "has `reserve` after `charge`, but `placeOrder` calls `reserve` first (shop.ts:10)"],
  ["opt later; ship; end; charge", 6, "calls `charge` first"],
  ["refund; ship", 4, "has `ship` after `refund`, but no run of `placeOrder` does"],
  ["charge; charge", 4, "does not call it again"],
  ["tick; reserve", 4, "calls `reserve` first"],
  ["A->>B: pays", 2, "No arrow of this sketch is tied"],
  ["charge; %% code: ship; Note over A: ships", 4, "has no arrow on the line below"],
  ["charge; A->>B: ships %% code: ship", 4, "on a line of its own"],
  ["charge; A=>B ship", 4, "Mermaid cannot draw this"],
];

test("a sketch's tied arrows are calls of the flow, in an order that some run has", async () => {
  const { root } = makeProject(SHOP);
  const sketches = await survey(
    root,
    [...TRUE, ...FALSE.map(([body]) => body)].map((body) => fence(body)),
  );
  const found = sketches.map(({ fence: { line }, findings }) =>
    findings.map((each) => [each.line - line, each.message]),
  );
  for (const [at, body] of TRUE.entries()) expect.soft(found[at], body).toEqual([]);
  for (const [at, [body, line, words]] of FALSE.entries())
    expect.soft(found[TRUE.length + at], body).toEqual([[line, expect.stringContaining(words)]]);
  expect(sketches[0].arrows.map(({ label, site }) => [label, site?.line])).toEqual([
    ["placeOrder()", 9],
    ["clicks Buy (twice)", undefined],
    ["words", 10],
    ["charge()", 12],
    ["ship()", 19],
  ]);
});

test("a call that is drawn in line must be waited for before the next, unless the sketch shows that it is not", async () => {
  const overtaken = [
    "setTimeout(authorize)",
    "setImmediate(() => authorize())",
    "later(() => authorize())",
    "load().then(() => authorize())",
    "retry(() => authorize())",
    "void checks()",
    "[1].forEach(async () => { await load(); await authorize(); })",
    "(async () => { await load(); await authorize(); })()",
    'bus.emit("check")',
    "const done = checks();\ncharge();\nawait done;\nreturn",
    "if (Math.random()) queueMicrotask(authorize)",
    "process.nextTick(authorize)",
    'socket.on("open", authorize)',
  ];
  const inOrder = [
    "void authorize()",
    "await checks()",
    "await retry(() => authorize())",
    "await load().then(() => authorize())",
    "await new Promise((resolve) => setTimeout(() => { authorize(); resolve(1); }))",
    "const done = checks();\nawait load();\nawait done",
    "const all = [1].map(async () => { await load(); await authorize(); });\nawait load();\nawait Promise.all(all)",
    "await retry.within(checks())",
    "[1].forEach(() => authorize())",
    "authorize(); setTimeout(authorize)",
    "load().then(() => authorize()).then(() => charge()); return",
  ];
  const bodies = [...overtaken, ...inOrder];
  const { root } = makeProject({
    "shop.ts": `import retry, { socket } from "some-retry"; import { EventEmitter } from "node:events";
      const bus = new EventEmitter(); bus.on("check", checks);
      async function load() {} async function authorize() {} function charge() {}
      async function checks() { await load(); await authorize(); }
      const later = (work) => setTimeout(work);
      ${bodies.map((body, at) => `export async function f${at}() {\n${body};\ncharge();\n}`).join("\n")}`,
  });
  const of = (at, body) => fence(body).replace("placeOrder", `f${at}`);
  const messages = async (fences) =>
    (await survey(root, fences)).map(({ findings }) => findings.map(({ message }) => message));
  const found = await messages(bodies.map((_, at) => of(at, "authorize; charge")));
  for (const [at, body] of bodies.entries()) {
    const finding = expect.stringContaining(`\`authorize\` before \`charge\`, but \`f${at}\` does not wait`);
    expect.soft(found[at], body).toEqual(at < overtaken.length ? [finding] : []);
  }
  expect(await messages([of(0, "opt signed in; authorize; end; charge"), of(5, "checks; authorize; charge")])).toEqual([
    [expect.stringContaining("does not wait")],
    [expect.stringContaining("does not wait")],
  ]);

  const printed = [];
  for (const at of overtaken.keys()) {
    const { output } = await trace(`f${at}`, { root, format: "sketch", view: { detail: "all" } });
    printed.push(`\`\`\`mermaid\n${output}\n\`\`\``);
  }
  const shown = await messages([
    ...printed,
    of(0, "charge; authorize"),
    of(0, "A-)B: authorize(); charge"),
    of(0, "opt a moment later; authorize; end; charge"),
    of(5, "A-)B: checks(); authorize; charge"),
    of(8, "=emit check; authorize; charge"),
    of(8, "C->>A: asks; A-)Q: tells; Q->>W: starts; W->>B: authorize(); charge"),
  ]);
  expect(shown.flat()).toEqual([]);
});

test("`complete` finds a write with no arrow, and a printed sketch is complete and true", async () => {
  const { root } = makeProject(SHOP);
  const { output } = await trace("placeOrder", { root, cache: false, format: "sketch", view: { detail: "all" } });
  expect(output).toContain("  %% code: reserve\n  shop_ts->>Stock: reserve\n");
  const printed = `\`\`\`mermaid\n${output.replace("seqdoc placeOrder", "$& { complete: true }")}\n\`\`\``;
  const [whole, partial, vague] = await survey(root, [
    printed,
    fence("=create order", "complete: true"),
    fence("create", "{ complete: true }"),
  ]);
  expect(whole.findings).toEqual([]);
  for (const { findings } of [partial, vague])
    expect(findings).toMatchObject([
      { rule: "sketch", message: expect.stringContaining("writes to database with `create invoice` (shop.ts:17)") },
    ]);
  await expect(survey(root, [fence("charge", "{ compleet: true }")])).rejects.toThrow("Did you mean `complete`?");
});

test.each(["all", "story"])("a key of a sketch that matches nothing is a finding, at `detail: %s`", async (detail) => {
  const sketch = fence("deepest", `{ detail: ${detail}, hide: [nope] }`).replace("placeOrder", "three");
  const [{ findings }] = await survey(makeProject(SHOP).root, [sketch]);
  expect(findings).toMatchObject([{ message: expect.stringContaining("`nope` under `hide` matches nothing") }]);
});

test("a sketch reaches around a route and past a hop, and `complete` asks for no response", async () => {
  const root = path.join(REPOSITORY, "examples/shop");
  const route = (body, options) => fence(body, options).replace("placeOrder", "post(/)");
  const drawn =
    "requireCustomer; paymentIntents.create; =create order; =create orderLine; =deleteMany cartItem; =add receipt";
  const [all, short, reversed] = await survey(root, [
    route(`${drawn}; sendMail`, "{ complete: true }"),
    route(drawn, "{ complete: true, leaf: deliver }"),
    route("sendMail; =create order"),
  ]);
  expect([all.findings, short.findings]).toEqual([[], []]);
  expect(reversed.findings).toMatchObject([{ message: expect.stringContaining("calls `create order` first") }]);
});

test("the manual's sketch is true, and catches the changes that the manual says", async () => {
  const manual = fs.readFileSync(path.join(REPOSITORY, "docs/sketches.md"), "utf8");
  const [shown, drawn] = manual.match(/```mermaid\n.*?```/gs);
  expect(shown).toBe(drawn);
  const [reordered, renamed] = [...manual.matchAll(/```text\n(.*)/g)].map(([, line]) => line);
  const project = makeProject({});
  fs.cpSync(path.join(REPOSITORY, "examples/kubeadm"), path.join(project.root, "kubeadm"), { recursive: true });
  fs.cpSync(path.join(REPOSITORY, "examples/coded-error.ts"), path.join(project.root, "coded-error.ts"));
  const messages = async () => (await survey(project.root, [drawn]))[0].findings.map(({ message }) => message);
  expect(await messages()).toEqual([]);
  const source = project.read("kubeadm/kubeadm.ts");
  project.edit(
    "kubeadm/kubeadm.ts",
    /( +\/\/ @seq when this is a control plane node\n.*\n) +return (this.deleteC.*\n)/,
    "$2$1",
  );
  expect(await messages()).toEqual([expect.stringContaining(reordered)]);
  project.write({ "kubeadm/kubeadm.ts": source.replace(".removeEndpoint(", ".dropEndpoint(") });
  project.edit("kubeadm/config-maps.ts", "removeEndpoint(", "dropEndpoint(");
  expect(await messages()).toEqual([expect.stringContaining(renamed)]);
});
