// Each fixture runs on its real packages, on loopback, and what it enters is held against the flow of one procedure.
import { once } from "node:events";
import path from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { allCalls } from "../../src/flow/model.js";
import { list, trace } from "../../src/index.js";
import { isPath } from "../support/paths.js";
import { makeProject } from "../support/project.js";
import { watchProgram } from "../support/record.js";
import { fixtureFiles, TSCONFIG } from "./examples.js";

/** One that succeeds, one that fails in the handler, one that is refused, and one with no role. */
const REQUESTS = [
  ["member", "7"],
  ["member", "0"],
  ["guest", "7"],
  ["", "7"],
];

/** The arrows around an entry. A `!` marks a guard. */
function around({ steps }) {
  const arrows = allCalls(steps).filter(({ via }) => via === "around");
  return arrows.map(({ label, guard }) => label + (guard ? "!" : "")).join("; ");
}

async function entriesIn(root) {
  const { entries } = await list({ root, cache: false, limit: 100 });
  return entries.filter(({ kind }) => kind !== "function");
}

async function flowIn(root, symbol) {
  return (await trace(symbol, { root, cache: false, view: { detail: "all", depth: 9 } })).flow;
}

it.each([
  {
    file: "orpc.ts",
    symbol: "rpc library.loans.renew",
    others: ["rpc library.loans.writeOff"],
    run: "signedIn open isMember count last Store.save close",
    arrows: "signedIn!; timed; member!; counted; later; timed, after next",
  },
  {
    file: "yoga.ts",
    symbol: "mutation renew",
    others: ["field Loan.due", "query loan", "subscription returned"],
    run: "signedIn createContext open isMember Store.save",
    arrows: "signedIn!; createContext!",
  },
  {
    file: "pothos.ts",
    symbol: "mutation renew",
    others: ["field Loan.due", "query loan"],
    run: "isMember Store.save",
    arrows: "context; authScopes signedIn!; authScopes permission renew!",
  },
  {
    file: "socket-io.ts",
    symbol: "listener /library renew",
    others: ["listener /library connection", "listener connection", "listener ping"],
    run: "isMember open Store.save close",
    arrows: "member!; logged",
  },
  {
    file: "mcp.ts",
    symbol: "tool renew",
    others: ["POST /mcp/:id", "resource rules", "tool write_off"],
    run: "signedIn isMember Store.save",
    arrows: "signedIn!; member!",
  },
])("$file runs as the flow of $symbol says", async ({ file, symbol, others, run, arrows }) => {
  const program = watchProgram(path.join(import.meta.dirname, "fixtures/rpc", file), { esModuleInterop: true });
  const { start, ask } = program.load();
  const server = start();
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const runs = [];
  for (const request of REQUESTS) {
    const { calls, error } = await program.during(() => ask(server, ...request));
    expect(error).toBeUndefined();
    runs.push(calls.filter((name) => name !== "ask" && name !== "post"));
  }
  expect.soft(runs[0].join(" ")).toBe(run);

  const files = fixtureFiles("rpc");
  const { root } = makeProject({ [file]: files[file], "steps.ts": files["steps.ts"], "tsconfig.json": TSCONFIG });
  const entries = await entriesIn(root);
  expect.soft(entries.map((entry) => entry.symbol).toSorted()).toEqual([symbol, ...others].toSorted());
  expect.soft(entries.find((entry) => entry.symbol === symbol)?.note).toBeUndefined();
  const flow = await flowIn(root, symbol);
  expect.soft(around(flow)).toBe(arrows);
  // A package's own guard is one arrow, with no way out.
  expect.soft(runs.filter((each) => each.length > 0 && !isPath(flow.steps, each, program.watched))).toEqual([]);
  const drawn = allCalls(flow.steps).filter(({ callee }) => program.watched.has(callee));
  expect.soft(drawn.map(({ callee }) => callee).filter((callee) => !runs.flat().includes(callee))).toEqual([]);
});

/** For each entry its label, the arrows around it, and its note. */
async function surveyOf(folder) {
  const { root } = makeProject({ ...fixtureFiles(folder), "tsconfig.json": TSCONFIG });
  const survey = {};
  for (const { symbol, label, note } of await entriesIn(root))
    survey[label] = [around(await flowIn(root, symbol)), note].filter(Boolean).join(" | ");
  return survey;
}

it("a route of ts-rest has its contract's path, and its server's middleware", async () => {
  expect(await surveyOf("ts-rest")).toEqual({
    "GET /v1/api/loans/:id": "counted",
    "DELETE /v1/api/staff/loans/:id": "staffOnly!; counted; audited",
    "GET /cards": "Member!",
    "POST /cards": "Member!; Staff!",
    "DELETE /cards/:id": "Member!; Staff!",
    "GET /status": "hasKey! | not shown: the server in front may stop this first",
  });
});

it("a resolver has the rules of its field, and a note for what is not followed", async () => {
  const note = "not shown: a directive may stop this first";
  expect(await surveyOf("graphql")).toEqual({
    "query books": note,
    "query loans": `isMember! | ${note}`,
    "mutation renew": `isMember!; isStaff! | ${note}`,
    "mutation reserve": `shield isStaff or isMember!; isOwner! | ${note}`,
    "field Loan.book": `isStaff! | ${note}`,
    "field Shelf.books": `isStaff! | ${note}`,
    "subscription returned": `isStaff! | ${note}`,
  });
});

it("what may stop an entry is a guard or a note, and an open entry has neither", async () => {
  expect(await surveyOf("notes")).toEqual({
    "field Card.holder": "hasKey!; authz IsMember!; authScopes staff owner! | not shown: a plugin may stop this first",
    connection: "hasTicket!",
    mute: "hasTicket! | not shown: the connection's handler may stop this first",
    "tool search": "",
    "tool purge": "it is offered only if canWrite",
  });
});
