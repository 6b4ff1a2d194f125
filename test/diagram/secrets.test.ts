import { expect, test } from "vitest";
import { traceOf } from "../support/flows.js";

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
  'token && user.role === "admin"',
  'user.role === "owner" || token',
  'req.get("authorization") === token',
  'user.tokenType === "refresh"',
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
