// What a story leaves out or merges does not change the meaning of the rest.
import { expect, test } from "vitest";
import { diagramOf, isSameDiagram } from "../../src/formats/mermaid.js";
import { seen as seenWithTags } from "../diagram/support.js";
import { traceOf } from "../support/flows.js";

const seen = (flow) => seenWithTags(flow).replaceAll(" #send", "");
const post = (name) => `await fetch("https://api.example/${name}", { method: "POST" });`;
/** Enough reads that a story with a small budget is cut. */
const READS = [..."abcdef"].map((name) => `if (late) await fetch("https://api.example/${name}");`).join(" ");

async function storyOf(declarations, body, view = { budget: 3 }) {
  const source = `declare const late: boolean, other: any; ${declarations}
    export async function main(given: Given) { ${body} ${READS} }`;
  return (await traceOf(source, { detail: "story", ...view })).flow;
}

const wrapped = (wrapper) =>
  storyOf(
    `async function wrap(work: () => Promise<void>) { ${wrapper} }`,
    `await wrap(async () => { ${post("x")} ${post("y")} });`,
    { budget: 2 },
  );

test.each([
  ["await work();", "POST /x; POST /y"],
  ["if (late) await work();", "opt callback from wrap; POST /x; POST /y; end"],
  ["await work(); await work();", "loop once or more by wrap; POST /x; POST /y; end"],
  [
    "for (const n of [1, 2, 3]) try { return await work(); } catch {} throw other;",
    "loop each attempt by wrap; POST /x; POST /y; end",
  ],
  ["while (true) try { return await work(); } catch {}", "loop each attempt by wrap; POST /x; POST /y; end"],
  ["try { await work(); } catch {}", "critical try, and catch errors; POST /x; POST /y; end"],
  [
    "try { await work(); } catch (error) { if (late) return; throw error; }",
    "critical try, and catch errors if wrap handles them; POST /x; POST /y; end",
  ],
])("a wrapper that does `%s` is drawn as such", async (wrapper, expected) => {
  expect(seen(await wrapped(wrapper))).toBe(`[… not all calls are drawn]; ${expected}`);
});

test.each([
  ["Reply", "if (late) return super.build(); await other.open();"],
  ["Reply", "if (late) await super.build();"],
  ["Reply", "await super.build().catch(() => {});"],
  ["Reply", "if (late) throw new Error(); await super.build();"],
  ["Plain", "if (late) return super.build(); await other.open();"],
])("with a %s, the override `%s` is not drawn as its base", async (type, override) => {
  const classes = `interface Reply { build(): Promise<void> } type Given = ${type};
    export class Plain implements Reply { async build() { ${post("x")} } }
    export class Special extends Plain { override async build() { ${override} } }`;
  const { mermaid } = diagramOf(await storyOf(classes, "await given.build();", { budget: 2 }));
  expect(mermaid).toMatch(/p_Reply: build|(alt|opt) .*(Plain|Special)/);
});

test("a quiet catch gets its box where a call that is left out may fail first", async () => {
  const picture = async (tried) => seen(await storyOf("", `try { ${tried} } catch {} ${post("y")}`, { budget: 2 }));
  const read = 'await fetch("https://api.example/first");';
  expect(await picture(post("x") + read)).toMatch(/\]; POST \/x; POST \/y$/);
  expect(await picture(read + post("x"))).toMatch(/\]; critical try, and catch errors; POST \/x; end; POST \/y$/);
});

test("a note says that calls of the entry are left out, and is not compared", async () => {
  const [cut, whole] = [await storyOf("", post("x")), await storyOf("", post("x"), {})];
  expect(seen(cut)).toContain("not all calls are drawn");
  expect(seen(whole)).not.toContain("not all calls are drawn");
  expect(isSameDiagram(diagramOf(cut).mermaid, diagramOf({ ...cut, folded: undefined }).mermaid)).toBe(true);
});

test("handlers that make their shared calls in different orders are not one arrow", async () => {
  const labels = async (isTurned) => {
    const kinds = ["User", "Team", "Page", "File", "Note"];
    const handlers = kinds.map((kind) => {
      const calls = isTurned && kind === "Page" ? post("y") + post("x") : post("x") + post("y");
      return `async function handle${kind}() { ${calls} }`;
    });
    const cases = kinds.map((kind) => `case "${kind}": await handle${kind}(); break;`);
    return seen(await storyOf(handlers.join(" "), `switch (other) { ${cases.join(" ")} }`, { budget: 6 }));
  };
  expect(await labels(false)).toContain("handleFile or the like");
  expect(await labels(true)).not.toContain("or the like");
});

test("the catch that a framework puts between a middleware and a handler gets no box", async () => {
  const source = `import { Hono } from "hono";
    const app = new Hono();
    app.use(async function timing(_context, next) { await next(); ${post("z")} });
    app.post("/orders", async () => { ${post("x")} ${post("y")} });`;
  const { flow } = await traceOf(source, {}, "POST /orders");
  expect(seen(flow)).toBe("POST /orders; timing #around; POST /x; POST /y; timing, after next #around; POST /z");
});

test("a wrapper whose callback always throws is seen to throw", async () => {
  const flow = await storyOf(
    "async function retried(work) { try { await work(); } catch { await work(); } }",
    `if (other) { await retried(async () => { ${post("x")} throw new Error(); }); ${post("y")} }`,
  );
  expect(seen(flow)).toMatch(/POST \/x; end; \[throws Error\]/);
});

test("cases that share an arrow keep their tests where other cases are drawn too", async () => {
  const kinds = ["User", "Team", "Page", "File"];
  const handlers = kinds.map((kind) => `async function handle${kind}() { ${post("x")} }`);
  const cases = kinds.map((kind) => `case "${kind}": await handle${kind}(); break;`);
  const body = `switch (other) { case "Ping": ${post("y")} break; ${cases.join(" ")} }`;
  expect(seen(await storyOf(handlers.join(" "), body, { budget: 4 }))).toMatch(
    /alt other is .*User.*or the like.*Ping/,
  );
});
