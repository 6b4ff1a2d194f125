// A story is chosen once. After that, a change shows only where it happens.
import { expect, test } from "vitest";
import { build, check } from "../../src/index.js";
import { randomProgram } from "../support/programs.js";
import { makeProject } from "../support/project.js";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("\n");
const CONFIG = "repository: https://github.com/acme/shop\nsite: false\n";

const LARGE = `import { PrismaClient } from "@prisma/client"; import pino from "pino";
const db = new PrismaClient(); const log = pino();
function requireAdmin(user: { admin: boolean }) { if (!user.admin) throw new Error(); }
function colour(text: string) { return text; }
function total(n: number) { return round(n) + 1; }
function round(n: number) { return n; }
async function notify() {}
async function place() {
  log.info("placing");
  const sum = total(1);
  ${times(12, (at) => `await db.r${at}.findMany();`)}
  ${times(20, (at) => `await db.w${at}.create({ sum });`)}
}
export async function main(user: { admin: boolean }) {
  requireAdmin(user);
  await place();
}`;

async function built(source, marker = "<!-- seqdoc main -->") {
  const project = makeProject({ "seqdoc.yaml": CONFIG, "main.ts": source, "README.md": `${marker}\n` });
  const options = { root: project.root, cache: false };
  await build(options);
  return Object.assign(project, {
    build: (more) => build({ ...options, ...more }),
    findings: async () => (await check(options)).findings.map(({ message }) => message),
    arrows: () => [...project.read("README.md").matchAll(/->>\w+: ([^#…\n]*\w)/g)].map(([, label]) => label),
  });
}

test("an edit to what a story leaves out fails nothing", async () => {
  const project = await built(LARGE);
  expect(project.arrows()).not.toContain("findMany r11");
  project.edit("main.ts", 'log.info("placing")', 'log.info(colour("placing"))');
  project.edit("main.ts", "await db.r11.findMany();", "");
  project.edit("main.ts", "round(n) + 1", "n + 1");
  project.edit("main.ts", "total(1);", "total(1) + round(2);");
  expect(await project.findings()).toEqual([]);
  expect((await project.build()).written).toEqual([]);
});

test.each([
  ["requireAdmin(user);", "", /no longer .*`requireAdmin`/],
  ["await db.w19.create({ sum });", "", /no longer .*`create w19`/],
])("replacing %s with '%s' is one finding", async (from, to, finding) => {
  const project = (await built(LARGE)).edit("main.ts", from, to);
  expect(await project.findings()).toEqual([expect.stringMatching(finding)]);
  await project.build();
  expect(await project.findings()).toEqual([]);
});

const ALIKE = `import { PrismaClient } from "@prisma/client";
const db = new PrismaClient();
${times(
  8,
  (at) => `class S${at} {
  async run(u: any) { if (u.bad${at}) throw new Error(); await db.r${at}.findMany(); await this.save(); await db.x${at}.update({}); }
  async save() { await db.w${at}.create({}); await db.v${at}.create({}); }
}
const s${at} = new S${at}();`,
)}
async function helper() { await db.x0.update({ }); }
export async function main(u: any) { ${times(8, (at) => `await s${at}.run(u);`)} }`;

test.each([
  ["if (u.bad0) throw new Error();", "", ["no longer throws `Error` inside `run` on S0 when `u.bad0`"]],
  [/(await s0.run.*)\n(.*)/, "$2 $1", ["now calls `run` on S1 before `run` on S0"]],
  [/save(\(\); await db.x0.*\n.*)save/, "keep$1keep", ["has `save` renamed to `keep` inside `run` on S0"]],
  [
    "await db.x0.update({});",
    "await helper();",
    [
      "no longer writes `x0` with `update x0` on database directly inside `run` on S0, but does so through `helper`",
      "now calls `helper` on main.ts inside `run` on S0",
    ],
  ],
])("among calls of one name that are drawn in part, replacing %s says what changed", async (from, to, words) => {
  const project = (await built(ALIKE)).edit("main.ts", from, to);
  expect(await project.findings()).toEqual(words.map((each) => expect.stringContaining(each)));
});

test("a helper that is not drawn appears once it has an effect", async () => {
  const project = (await built(LARGE)).edit("main.ts", "return round", "db.audit.create({}); $&");
  expect(await project.findings()).toContainEqual(expect.stringContaining("now calls `total`"));
});

test("a call that an option brings into the diagram is not said to be new", async () => {
  const project = (await built(ALIKE)).edit("README.md", "seqdoc main", "seqdoc main { expand: [S0.run] }");
  expect((await project.findings()).join()).not.toMatch(/now reads/);
});

test("a new call appears and moves nothing else, until `refit` chooses afresh", async () => {
  const project = await built(LARGE);
  const before = project.arrows();
  await project.edit("main.ts", "const sum", "await notify(); const sum").build();
  expect(project.arrows()).toEqual(before.toSpliced(2, 0, "notify"));
  expect(await project.build({ refit: true, files: ["main.ts"] })).toMatchObject({ written: [] });
  await project.build({ refit: true });
  expect(project.arrows()).toEqual(before);
  expect(await project.findings()).toEqual([]);
});

test("an open function that is renamed stays open, with the same inside", async () => {
  const project = await built(LARGE);
  const before = project.arrows();
  await project.edit("main.ts", /\bplace\(/g, "submit(").build();
  expect(project.arrows()).toEqual(before.with(1, "submit"));
});

test("a route that moves says what it now starts with", async () => {
  const source =
    'import express from "express"; function save() {} export function main() { save(); } express().post("/orders", main);';
  const project = (await built(source)).edit("main.ts", "/orders", "/purchases");
  expect((await project.findings()).join()).toMatch(/starts with `POST \/purchases`/);
});

test("a whole flow stays whole, with a warning at twice its budget", async () => {
  const project = await built("function a() { return 1; }\nexport function main() { a(); /* more */ }");
  project.edit(
    "main.ts",
    "/* more */ }",
    `const n = ${times(60, (at) => `b${at}() +`)} 0; }\n${times(60, (at) => `function b${at}() { return 1; }`)}`,
  );
  expect((await project.build()).warnings).toContainEqual(expect.stringContaining("twice its budget"));
  expect(project.arrows()).toHaveLength(61);
});

test("a region whose `depth` is taken away is chosen afresh, and so is one whose `budget` changes", async () => {
  const project = await built(LARGE, "<!-- seqdoc main { depth: 1 } -->");
  await project.edit("README.md", "{ depth: 1 }", "").build();
  expect(project.arrows().length).toBeLessThanOrEqual(25);
  await project.edit("README.md", "seqdoc main", "seqdoc main { budget: 40 }").build();
  expect(project.arrows()).toContain("findMany r11");
});

test("a `budget` that is new cuts a story that was whole, and one that stays lets it grow", async () => {
  const project = await built(
    `import { PrismaClient } from "@prisma/client"; const db = new PrismaClient();
    export async function main() { ${times(8, (at) => `await db.t${at}.create({});`)} /* more */ }`,
  );
  await project.edit("README.md", "seqdoc main", "seqdoc main { budget: 4 }").build();
  expect(project.arrows().length).toBeLessThanOrEqual(4);
  await project.edit("README.md", "budget: 4", "budget: 9").build();
  await project.edit("main.ts", "/* more */", "await db.a.create({}); await db.b.create({});").build();
  expect(project.read("README.md")).toContain("story whole within 9");
  expect(project.arrows()).toHaveLength(10);
});

test("the record of a random program's story gives that story again", async () => {
  const seeds = Array.from({ length: Number(process.env.SEQDOC_STORIES ?? 6) }, (_, seed) => seed);
  const { root, read } = makeProject({
    "seqdoc.yaml": CONFIG,
    ...Object.fromEntries(seeds.map((seed) => [`p${seed}.ts`, randomProgram(seed)])),
    "README.md": seeds.map((seed) => `<!-- seqdoc p${seed}.ts#main { budget: ${6 + (seed % 12)} } -->\n`).join("\n"),
  });
  await build({ root, cache: false });
  expect(read("README.md").match(/story cut/g).length).toBeGreaterThan(seeds.length / 3);
  expect((await check({ root, cache: false })).findings).toEqual([]);
});

const STEPS = `import fs from "node:fs/promises";
${times(6, (at) => `async function step${at}(x) { ${times(5, (file) => `await fs.writeFile("${at}-${file}", x);`)} }`)}
async function audit(x) { await fs.rm(x); } async function charge(x) { await fs.rm(x); }
interface Store { put(x): Promise<void> }
class A implements Store { async put(x) { await fs.rm(x); } } class B implements Store { async put(x) { await fs.rm(x); } }
async function into(store: Store, x) { await store.put(x); }
async function finish(x) { await fs.rm(x); await audit(x); await into(new A(), x); await into(new B(), x); }
export async function main(x) { ${times(6, (at) => `await step${at}(x);`)} await finish(x); await charge(x); }`;
const marker = (more = "") => `<!-- seqdoc main { budget: 8${more} } -->`;

test.each([", expand: [audit]", ", labels: { audit: look over }"])(
  "the new option%s shows a call that lies inside a folded one",
  async (option) => {
    const project = await built(STEPS, marker());
    expect(project.read("README.md")).toContain("finish …");
    expect(await project.edit("README.md", marker(), marker(option)).findings()).not.toEqual([]);
  },
);

test("a key that matches only inside a folded call is no finding", async () => {
  expect(await (await built(STEPS, marker(", hide: [B]"))).findings()).toEqual([]);
});

test("`name@2` counts the calls inside a folded one", async () => {
  const source = STEPS.replace("await finish(x); await charge(x);", "await charge(x); await charge(x);");
  const project = await built(source, marker(", labels: { charge@2: again }"));
  expect(await project.edit("main.ts", "step2(x) {", "$& await charge(x);").findings()).not.toEqual([]);
});

test("a new way to the view's `to` appears, though its label is one that the page draws folded", async () => {
  const source = `${STEPS.replace("function main", "function pay")}
    class Wallet { async step1(x) { await pay(x); } } export async function main(x) { await pay(x); }`;
  const project = await built(source, marker(", to: pay"));
  project.edit("main.ts", "main(x) {", "$& await new Wallet().step1(x);");
  expect(await project.findings()).toContainEqual(expect.stringContaining("now calls `step1` on Wallet"));
});

test("two open functions of one name each have their own calls", async () => {
  const module = (table) => `import { db } from "./db"; export async function create() {
    ${times(20, (at) => `await db.${table}${at}.findMany();`)} await db.${table}.create({}); await db.${table}.update({}); }`;
  const project = makeProject({
    "seqdoc.yaml": CONFIG,
    "db.ts": 'import { PrismaClient } from "@prisma/client"; export const db = new PrismaClient();',
    "cards.ts": module("card"),
    "notes.ts": module("note"),
    "main.ts": `import * as cards from "./cards"; import * as notes from "./notes";
      export async function main() { await cards.create(); await notes.create(); }`,
    "README.md": "<!-- seqdoc main -->\n",
  });
  const options = { root: project.root, cache: false };
  await build(options);
  expect(project.read("README.md")).toMatch(/skip create > findMany card[^]*skip create > findMany note/);
  expect((await check(options)).findings).toEqual([]);
  project.edit("notes.ts", "await db.note.update({});", "");
  expect((await check(options)).findings).toEqual([
    expect.objectContaining({ message: expect.stringMatching(/no longer .*`update note`/) }),
  ]);
});

test.each([
  ["a helper", "logged(handle)"],
  ["a literal in a helper", "logged(async (job) => { await handle(job); })"],
  ["a literal that calls a helper", "async (job) => { await traced(() => handle(job)); }"],
])("a job's story survives when its handler is wrapped in %s", async (_case, wrapped) => {
  const source = `${LARGE} import { Worker } from "bullmq";
    const logged = (run: any) => async (job: any) => { await db.run.create({}); return run(job); };
    async function traced(run: any) { await db.run.create({}); return run(); }
    async function handle(job: any) { requireAdmin(job.data); await place(); await db.last.update({}); }
    new Worker("mail", handle);`;
  const project = await built(source, "<!-- seqdoc job mail job -->");
  const before = project.arrows();
  expect(before.length).toBeGreaterThan(15);
  await project.edit("main.ts", '"mail", handle', `"mail", ${wrapped}`).build();
  expect(project.arrows()).toEqual(expect.arrayContaining(before));
  expect(project.arrows().length).toBeLessThanOrEqual(before.length + 4);
  expect(await project.findings()).toEqual([]);
});
