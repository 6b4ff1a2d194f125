// The places where a secret can be written. To add one, add a line: each `$S` becomes a secret of its own.

/** Tests that hold any secret, even an ordinary word, since the code around it says what it is. */
const TESTS_WITH_WORDS = [
  '(await fetch("https://bob:$S@api.example/ping")).ok',
  '(await fetch("https://api.example/ping?q=$S")).ok',
  "(await fetch(`https://api.example/${id}?q=$S#$S`)).ok",
  '(await fetch("https://api.example/ping?q=" + "$S")).ok',
  '(await fetch(`${id}/ping?q=${env.Q ?? "$S"}`)).ok',
  '(await fetch(id, { headers: { "X-Custom": "$S", Authorization: `Basic ${"$S"}` } })).ok',
  'await ask(id, { params: { q: "$S" } })',
  'await ask(id, { auth: { user: "$S", word: "$S" } })',
  'await ask("postgres://app:$S@db:5432/shop")',
  'await ask("Server=db;Uid=app;Pwd=$S")',
  'await ask("bob:$S@db/shop")',
  "await ask(\"select 1 from users where word = '$S'\")",
  'await ask(\'{"password":"$S"}\')',
  'await ask("mysql -p$S")',
  'await ask(["mysql", "-p", "$S"])',
  'execSync("redis-cli auth $S").length',
  'execSync("echo $S | sudo -S ls").length',
  'execSync("PGPASSWORD=$S psql").length',
  "execSync(`docker login ${id} $S`).length",
  'execSync("vault login " + "$S").length',
  'spawnSync("vault", ["login", "$S"]).status',
  "(await $`vault login $S`).ok",
  'password === "$S"',
  "user.pw !== `$S${id}`",
  '"$S" == req.headers["x-webhook-key"]',
  'req.query.key === "$S"',
  'req.get("authorization") !== "Bearer $S"',
  'id === (env.STRIPE_KEY ?? "$S")',
  'user.inviteCode === "$S"',
  'given === "$S"',
  'user.mailerKey === "$S"',
  'opens(id, "$S")',
  'renamed === "$S"',
  '["$S", "$S"].includes(password)',
  'new Set(["$S"]).has(user.apiKey)',
  '["$S"].some((each) => each === password)',
  'user.tokens.some((each) => each === "$S")',
  "/^$S$/.test(password)",
  "password.match(/$S/i)",
  'await login("admin", "$S")',
  'ask.verify(id, "$S")',
  'ask({ clientSecret: "$S" })',
  'user.all.some(() => { const secret = "$S"; return ask(secret); })',
];

/** Tests that hold a secret which only its shape gives away. */
const TESTS_WITH_TOKENS = [
  'id === "$S"',
  "id === `${user.id}-$S`",
  'id.startsWith("$S")',
  "/^$S$/.test(id)",
  'user.keys["$S"]',
  'ask({ "$S": 1 })',
  '(await fetch("https://hooks.example/services/$S/$S")).ok',
  '(await fetch("https://$S.hooks.example/in")).ok',
];

/** What may be done with a test. Each round of the property takes the next for every test. */
export const USES = [
  "if ($TEST) await act();",
  'if (!($TEST)) throw new Error("no");',
  "while ($TEST) await act();",
  "($TEST) && (await act());",
  "if (id.length > 1) await act(); else if ($TEST) return;",
  "await (($TEST) ? act() : ask());",
  "switch (true) { case Boolean($TEST): await act(); }",
];

export interface Place {
  /** A word is ordinary, a token is random, and a number has six digits. */
  holds: "word" | "token" | "number";
  /** Goes where one of `USES` has `$TEST`. */
  test?: string;
  /** Statements of a route's handler. */
  body?: string;
  /** Statements of its file. */
  top?: string;
  /** Statements of `private.ts`, which git ignores and `barrel.ts` passes on. */
  ignored?: string;
}

const bodies = (holds, ...all: string[]): Place[] => all.map((body) => ({ holds, body }));

export const PLACES: Place[] = [
  ...TESTS_WITH_WORDS.map((test): Place => ({ holds: "word", test })),
  ...TESTS_WITH_TOKENS.map((test): Place => ({ holds: "token", test })),
  { holds: "number", test: "user.pin === $S" },
  { holds: "number", test: "[$S].includes(user.otp)" },
  ...bodies("number", "switch (user.pin) { case $S: await act(); }"),
  ...bodies(
    "word",
    'switch (password) { case "$S": await act(); }',
    'for (const token of ["$S", "$S"]) await ask(token);',
    'for (const guess of ["$S", "$S"]) await login(id, guess);',
    '["$S", "$S"].forEach((apiKey) => act(apiKey));',
    'await fetch("https://bob:$S@api.example/ping?q=$S");',
    'execSync("vault login $S"); spawnSync("echo", ["$S"]);',
    'const botToken = "$S"; await fetch(`https://bots.example/bot${botToken}/send`);',
    'const keys = { secret: "$S" }; await redis.get(keys.secret); await redis.get(`${keys.secret}:count`);',
    'await notify("$S");',
    'await requireApiKey("$S");',
  ),
  ...bodies(
    "token",
    'switch (id) { case "$S": await act(); }',
    'for (const each of ["$S", "$S"]) await ask(each);',
    'for (const each in { "$S": 1 }) await ask(each);',
    'for (const { "$S": each } of user.all) await ask(each);',
    'await Promise.all(["$S"].map((each) => ask(each)));',
    'await redis.get("$S"); await redis.set(`$S:${id}`, 1);',
    'await fetch("https://hooks.example/services/$S", { method: "POST" });',
    'await fetch("https://$S.hooks.example/in");',
    'await cached("$S");',
    'await queue.add("$S", {});',
    'bus.emit("$S");',
    'ask.on("$S", () => act());',
    'await store.from("$S").select();',
    'await store.publish("$S"); await store.send({ topic: "$S" }); await store.getOrder(id, "$S");',
    'await user.handlers["$S"]();',
    'const table = { async "$S"() { await act(); } }; await table[id]();',
    'if (id) throw new user.errors["$S"]("$S");',
    'await requireRole("$S");',
    'res.redirect("/next/$S");',
    'await store["$S"](); await store["$S"].create(); await store["$S"].list.all();',
    'const name = "$S"; await store[name]();',
    'const box = { get "$S"() { return act(); } }; await box["$S"];',
    'const groups = { "$S": { async run() { await act(); } } }; await groups[id].run();',
    'class Box { "$S" = store; async run() { await this["$S"].get(); } } await new Box().run();',
    'const steps = []; if (id) steps.push(ask("$S")); for (const step of steps) await step();',
    'const { "$S": taken = await act() } = user;',
    'await ask({ "$S": () => act() });',
  ),
  { holds: "token", top: 'app.post("/hooks/$S", async () => { await act(); });' },
  ...bodies(
    "word",
    'sameAs(req.query.word, "$S");',
    'const admit = (sent) => { sameAs(sent, "$S"); }; admit(req.headers.word);',
    'const wanted = ["$S"]; among(req.cookies, wanted);',
    'const masterPassword = "$S", copy = masterPassword; requireRole(copy);',
    'requireRole({ role: "admin", apiKey: "$S" });',
  ),
  // A withheld part in its path has a route drawn.
  { holds: "token", top: 'app.post("/role/$S", allow("$S", ["$S"], { role: "$S" }), async () => { await act(); });' },
  {
    holds: "word",
    top: `const doorGate = gate({ word: "$S" });
      app.post("/gate/9f8e7d6c5b4a39281706", doorGate, signed("$S"), basic("$S"), async () => { await act(); });`,
  },
  {
    holds: "word",
    top: `class Door { constructor(private reflector: Reflector) {} canActivate(context) {
        const { headers } = context.switchToHttp().getRequest(), handler = context.getHandler();
        return headers.one === this.reflector.get("one", handler) || headers.two === Reflect.getMetadata("two", handler) ||
          this.reflector.getAllAndMerge("three", [handler]).includes(headers.three) || ask(this.reflector.get("secret", handler));
      } }
      @Controller("door") class Doors {
        @Post("9f8e7d6c5b4a39281706") @UseGuards(Door) @SetMetadata("one", "$S") @SetMetadata("two", "$S")
        @SetMetadata("three", ["$S"]) @SetMetadata("secret", "$S") async open() { await act(); }
      }`,
  },
  { holds: "word", ignored: 'export const F = "$S";', body: "requireRole(hidden.F); requireRole(passedOn.F);" },
  { holds: "token", top: 'ask.route("$S", async () => { await act(); });' },
  { holds: "token", top: 'store.on("$S", async () => { await act(); });' },
  ...bodies("word", 'await store.auth("$S"); await store.bind(id, "$S"); await store.createUser(id, "$S");'),
  { holds: "token", top: 'new Worker("$S", async () => { await act(); });' },
  {
    holds: "word",
    top: 'import { remote } from "https://bob:$S@cdn.example/mod.ts?q=$S";',
    body: "await remote.get();",
  },
  { holds: "word", ignored: 'export const A = "$S";', body: "await redis.get(hidden.A); await cached(hidden.A);" },
  { holds: "word", ignored: 'export const B = "$S";', body: 'await fetch("https://api.example/" + passedOn.B);' },
  { holds: "word", ignored: 'export enum C { One = "$S" }', body: "await queue.add(passedOn.C.One, {});" },
  { holds: "word", ignored: 'export const D = "/$S";', top: "app.get(hidden.D, async () => { await act(); });" },
  {
    holds: "word",
    ignored: 'export async function e(id) { if (id === "$S") await fetch("/$S"); }',
    body: "await hidden.e(id);",
  },
];

/** What the places may use. */
export const PRELUDE = `import { execSync, spawnSync } from "node:child_process";
import { createHmac } from "node:crypto";
import { EventEmitter } from "node:events";
import { Controller, Post, SetMetadata, UseGuards } from "@nestjs/common";
import { Reflector } from "@nestjs/core";
import { Queue, Worker } from "bullmq";
import { $ } from "execa";
import express from "express";
import Redis from "ioredis";
import { store } from "some-store";
import * as passedOn from "./barrel";
import * as hidden from "./private";
declare const ask, env, login, password, user;
const app = express(), bus = new EventEmitter(), queue = new Queue("mail"), redis = new Redis();
async function act() { await redis.incr("count"); }
async function cached(name) { return redis.get(name); }
async function notify(token) { await fetch(\`https://bots.example/\${token}/send\`); }
function opens(door, passphrase) { return user.doors[door] === passphrase; }
function requireRole(role) { if (user.role !== role) throw new Error("no"); }
function requireApiKey(wanted) { if (user.sent !== wanted) throw new Error("no"); }
function sameAs(a, b) { if (a !== b) throw new Error("no"); }
function among({ word }, list) { if (!list.some((each) => each === word)) throw new Error("no"); }
const allow = (...roles) => (req, res, next) => (user.can(roles) ? next() : res.end());
const gate = ({ word }) => (req, res, next) => { sameAs(req.get("x-word"), word); next(); };
const signed = (word) => (req, res, next) => (ask(createHmac("sha256", word).update(req.body)) ? next() : res.end());
const basic = (word) => (req, res, next) => (ask(req).password === word ? next() : res.end());
`;

export const LOCALS = "const { id } = req.params, given = req.body.password, { token: renamed } = req.body;";
