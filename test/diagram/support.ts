import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll } from "vitest";
import { trace } from "../../src/index.js";
import { unescapeLabel } from "../../src/formats/labels.js";
import { diagramOf } from "../../src/formats/mermaid.js";
import { projectAt, TSCONFIG } from "../support/project.js";

const PRELUDE = `class NotFound extends Error {} class Denied extends Error {}
declare const p: any, q: any, r: any, kind: string, list: any[];
${[..."abcdefg"].map((name) => `function ${name}(...args: any[]): any {}`).join("\n")}`;

/** One project with a function for each body. Gives a function that traces the one at an index. */
export function flowsOf(bodies, more = "") {
  const source = [PRELUDE, more, ...bodies.map((body, at) => `export async function main${at}() { ${body} }`)];
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "seqdoc-")));
  projectAt(root, { "tsconfig.json": TSCONFIG, "main.ts": source.join("\n") });
  afterAll(() => fs.rmSync(root, { recursive: true }));
  return async (at, view = {}) =>
    (await trace(`main${at}`, { root, cache: false, view: { detail: "all", ...view } })).flow;
}

/** What a reader sees, in one line: labels, `[notes]`, and boxes by their keywords. */
export function seen(flow) {
  return seenIn(diagramOf(flow).mermaid);
}

export function seenIn(mermaid) {
  return mermaid
    .split("\n")
    .map((line) => unescapeLabel(line.replace(/^(\s*\w+ )if<br\/>/, "$1")))
    .filter((line) => !/^(sequenceDiagram|autonumber|participant|actor|%%|(de)?activate|rect)/.test(line))
    .map((line) => line.replace(/^Note over [\w,]+: (.*)/, "[$1]").replace(/^\w+-\S+: /, ""))
    .join("; ");
}
