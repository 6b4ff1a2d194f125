import fs from "node:fs";
import Ajv from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import * as z from "zod";
import { configSchema } from "../src/config/schema.js";
import { traceOf } from "./support/flows.js";
import { randomProgram } from "./support/programs.js";

test("the shipped schema of the config is the one that seqdoc uses (`vitest -u` renews it)", async () => {
  const schema = JSON.stringify(z.toJSONSchema(configSchema, { io: "input" }), undefined, 2);
  await expect(`${schema}\n`).toMatchFileSnapshot("../schemas/config.schema.json");
});

test("the shipped schema of a flow names every field that is printed", async () => {
  const closed = (_key, value) => (value?.type === "object" ? { ...value, additionalProperties: false } : value);
  const isFlow = new Ajv().compile(JSON.parse(fs.readFileSync("schemas/flow.schema.json", "utf8"), closed));
  for (const seed of [1, 2, 3, 4]) {
    const { output } = await traceOf(
      randomProgram(seed),
      { depth: 3, actor: "user", notes: { a: "A note." } },
      "main",
      { format: "json", why: true },
    );
    isFlow(JSON.parse(output));
    expect(isFlow.errors).toBeNull();
  }
  expect(isFlow({ entry: "main", participants: [], steps: [{ kind: "call" }] })).toBe(false);
});
