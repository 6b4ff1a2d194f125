import { expect, test } from "vitest";
import { shownText } from "../../src/base/secrets.js";
import { sketchOf, traceOf } from "../support/flows.js";

const SECRET = [
  'token === "S1"',
  '"S1" !== user.password',
  "apiKey == `S1${user.id}`",
  'req.headers["x-api-key"] === "S1"',
  'req.get("Authorization") !== "Bearer " + "S1"',
  'authToken.startsWith("S1")',
  '"S1".includes(password.trim())',
  '["S1", "S1b"].includes(env.ADMIN_KEY)',
  'hash(password) === "S1"',
  'equal(Buffer.from(clientSecret), Buffer.from("S1"))',
  'user.input === (env.JWT_SECRET ?? "S1")',
  'user.all.some((each) => each.accessToken === "S1")',
  'equal({ password: "S1" })',
];

const PUBLIC = [
  'event.key === "Enter"',
  'token.type === "Identifier"',
  'typeof token === "string"',
  'password === ""',
  '"response" in authToken',
  'token && user.role === "admin"',
  'user.role === "owner" || token',
  'req.get("authorization") === token',
  'user.tokenType === "refresh"',
  'user.phase === "Succeeded"',
  'user.error.message.includes("already exists")',
  "password.length < 128",
  "user.status === 404",
  'user.sortKey === "name"',
  "/^[a-z0-9-]{3,40}$/i.test(user.slug)",
  "/[A-Z]/.test(password)",
  '["--help", "-h"].includes(user.flag)',
  '["draft", "paid"].includes(user.state)',
  "user.path.startsWith(`/api/v2/${user.id}/`)",
  'equal({ where: { state: "active" } })',
];

test.each(["mermaid", "json", "text"])("a string that is compared with a secret is not in %s", async (format) => {
  const { output, flow } = await traceOf(
    `declare const token, user, apiKey, req, authToken, password, env, hash, equal, clientSecret, event, Buffer;
function act() {}
export function main() {
  ${[...PUBLIC, ...SECRET].map((condition) => `if (${condition}) act();`).join("\n")}
  switch (password) { case "S1": act(); }
  while (token !== "S1") act();
}`,
    { detail: "all" },
    "main",
    { format },
  );
  expect(output).not.toContain("S1");
  const labels = flow.steps.flatMap(({ branches }) => branches?.[0].label ?? []);
  expect(labels.slice(0, PUBLIC.length + 1)).toEqual([...PUBLIC, 'token === "…"']);
});

test("words, names, paths and short keys are shown as they are", () => {
  const ordinary = `Succeeded order.paid GATHER_ASSET_PROFILE task:create apiKey:create auth:login reset-password order_lines
    application/vnd.openxmlformats-officedocument.wordprocessingml.document
    application/json application/ld+json application/x-www-form-urlencoded image/svg+xml charset=utf-8 sha256 base64url
    oauth2Callback P2002 E11000 ECONNREFUSED 23505 v1beta1 CoreV1Api i18n k8s.io/pod-name 2024-01-31 127.0.0.1 ::1 *
    /api/v2/users/:id/api-keys /users/:id? /files/*path /:id(\\d+) /@:handle /.well-known/openid-configuration
    https://api.stripe.com/v1/charges http://localhost:3000/health s3.eu-west-1.amazonaws.com admin@example.com
    @scope/package --dry-run **/*.ts Document#archive yyyyMMdd pnpm horizontalpodautoscalers Geschwindigkeit 支払い済み`;
  const phrases = [
    "Token expired",
    "Access token is expired",
    "Can't find the user's cart",
    "cron 0 */5 * * *",
    "text/html; charset=utf-8",
  ];
  expect([...ordinary.split(/\s+/), ...phrases].filter((text) => shownText(text) !== text)).toEqual([]);
});

test.each([
  ["https://bob:letmein@api.example/v1/ping?key=letmein", "https://…@api.example/v1/ping?…"],
  ["postgres://app:let/me?in@db:5432/shop", "postgres://…@db:5432/shop"],
  ["https://hooks.example/catch/1234567/b7k2/", "https://hooks.example/catch/…/…/"],
  ["/callback#letmein", "/callback#…"],
  ["bob:letmein@db/shop", "…"],
  ["Server=db;Uid=app;Pwd=letmein", "…"],
  ["host=db password=letmein", "host=db password=…"],
  ["mysql -uroot -pletmein", "mysql …"],
  ["docker login -p letmein", "docker login …"],
  ["Bearer letmein", "Bearer …"],
  ["the password is letmein", "the password is …"],
  ["select * from users where name = 'letmein'", "select …"],
  ["4242 4242 4242 4242", "…"],
  ["p@ssword", "…"],
  ["sk_live_letmein", "…"],
])("of %s, %s is shown", (text, shown) => {
  expect(shownText(text)).toBe(shown);
  expect(shownText(shown)).toBe(shown);
});

test("nothing is shown beside a secret's name", () => {
  expect(["requireRole", "requireApiKey"].map((guard) => shownText("admin", guard))).toEqual(["admin", "…"]);
});

const TWO_KEYS = `function first() {} function second() {}
export function main(id: string) {
  if (id === "9f8e7d6c5b4a39281706") first();
  if (id === "1a2b3c4d5e6f70819203") second();
}`;

test("a key of `given` may spell a string that is withheld, and its note does not", async () => {
  const given = { 'id === "9f8e7d6c5b4a39281706"': false };
  expect(await sketchOf(TWO_KEYS, { given })).toBe('"given id === "…" is false" choice[id === "…": second]');
});

test("a key of `when` may spell a string that is withheld, and then names only the test that has it", async () => {
  const when = { 'id === "1a2b3c4d5e6f70819203"': "it is the tester" };
  expect(await sketchOf(TWO_KEYS, { when })).toBe('choice[id === "…": first] choice[it is the tester: second]');
  expect(await sketchOf(TWO_KEYS, { when: { 'id === "…"': "known" } })).toBe(
    "choice[known: first] choice[known: second]",
  );
});

test("a route with a token in its path is named with it or without it", async () => {
  const source = `import express from "express";
    const app = express();
    function first() {} function second() {}
    app.post("/hooks/9f8e7d6c5b4a39281706", () => first());
    app.post("/hooks/1a2b3c4d5e6f70819203", () => second());`;
  for (const symbol of ["POST /hooks/1a2b3c4d5e6f70819203", "POST /hooks/…@2"]) {
    const { flow, output } = await traceOf(source, {}, symbol);
    expect(output).toMatch(/POST \/hooks\/….*second/s);
    expect(JSON.stringify(flow)).not.toContain("1a2b");
  }
});

test("a constant that only repeats its name, or is a path, is shown under a secret's name", async () => {
  const { output } = await traceOf(`import Redis from "ioredis";
    const redis = new Redis();
    const NAMES = { resetPassword: "user.reset-password", refreshToken: "/auth/refresh", accessToken: "access_token" };
    export async function main() {
      await redis.publish(NAMES.resetPassword, ""); await fetch(NAMES.refreshToken); await redis.get(NAMES.accessToken);
    }`);
  expect(output).toMatch(/publish user.reset-password.*GET \/auth\/refresh.*get access_token/s);
});
