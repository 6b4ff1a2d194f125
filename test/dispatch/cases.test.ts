import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { makeProject, REPOSITORY } from "../support/project.js";
import { untruths } from "../support/truth.js";

const CASES = path.join(REPOSITORY, "test/cases");

test.each(fs.readdirSync(CASES))("the flow of %s agrees with its runs", async (name) => {
  const { root, read } = makeProject({});
  fs.cpSync(path.join(CASES, name), name.endsWith(".ts") ? path.join(root, "main.ts") : root, { recursive: true });
  expect(await untruths(root, { exact: read("main.ts").startsWith("// exact") })).toEqual([]);
});
