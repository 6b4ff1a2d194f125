// Frameworks with controllers, and the project's own tables and buses. Where the packages are installed, the orders are also those of real runs.
import { once } from "node:events";
import path from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { allCalls } from "../../src/flow/model.js";
import { list } from "../../src/index.js";
import { flowsAt } from "../support/calls.js";
import { makeProject } from "../support/project.js";
import { watchProgram } from "../support/record.js";
import { fixtureFiles } from "./examples.js";

const OPTIONS = { experimentalDecorators: true, emitDecoratorMetadata: true, esModuleInterop: true };
const TSCONFIG = JSON.stringify({ compilerOptions: { ...OPTIONS, strict: true, lib: ["esnext"], types: [] } });
const INSTALLED = ["passport", "tables"];

/** For each entry, the named functions that it runs after its own start, and after a `|` its guards. */
const PROGRAMS = {
  inversify: {
    "POST /api/loans": "Users.getUser stamp Session.handler stamp late DiskStore.save Auditor.notice | Session",
    "DELETE /api/loans/:id": "Users.getUser stamp Session.handler Loans.shelve | Session",
    "GET /api/health": "Users.getUser ping |",
    "GET /robots.txt": "stamp |",
  },
  tsoa: {
    "POST /api/v1/loans":
      "stamp expressAuthentication readToken outer inner Desk.lend DiskStore.save | Security jwt member",
    "GET /api/v1/loans/:id": "stamp outer |",
    "DELETE /api/v1/loans/:id": "stamp expressAuthentication readKey outer | Security key",
  },
  routing: {
    "POST /api/loans": "Stamp.use outer inner authorizationChecker | Authorized member clerk",
    "GET /api/loans/:id": "Stamp.use outer authorizationChecker | Authorized member",
    "GET /api/health": "Stamp.use |",
  },
  overnight: {
    "POST /v1/loans": "stamp outer member | member",
    "POST /v1/loans/new": "stamp outer member | member",
    "GET /v1/health": "stamp outer |",
  },
  "nest-guards": {
    "GET /v1/open/skipped": "Keyed.canActivate Fetched.canActivate Timed.intercept | Keyed, Fetched",
    "GET /v1/open/limited": "Keyed.canActivate Fetched.canActivate Timed.intercept | Keyed, Fetched, ThrottlerGuard",
  },
  passport: {
    "GET /token": "findByToken | passport.authenticate custom",
    "GET /key": "byHand findByKey | byHand, authenticate() key",
    "GET /cards/plain": "MemberStrategy.validate findMember | AuthGuard member, MemberStrategy",
    "GET /cards/own": "MemberGuard.canActivate MemberStrategy.validate findMember | MemberGuard, MemberStrategy",
    "GET /cards/open": "MemberGuard.canActivate |",
    "GET /cards/role": "| Role",
  },
  messages: {
    "query loan": "Everywhere.canActivate | Everywhere",
    "field Loan.title": "Timing.intercept |",
    "subscription renewed": "Everywhere.canActivate Own.canActivate | Everywhere, Own",
    "cmd:sum": "Own.canActivate | Own",
    hello: "Everywhere.canActivate | Everywhere",
  },
  tables: {
    "GET /loans": "requireRole listLoans | dispatch, requireRole",
    "POST /loans": "requireRole addLoan | dispatch, requireRole",
    "GET /cards/:id": "requireRole showCard | dispatch, requireRole",
    "DELETE /cards/:id": "requireRole dropCard | dispatch, requireRole",
    "GET /shelves": "Router.serve listShelves |",
    "loan.added": "sendReceipt |",
    "loan.counted": "|",
    ShelfEmptied: "reorder |",
    "card.dropped": "index |",
  },
};

it.each(Object.entries(PROGRAMS))("%s has these entries, each with what runs for it", async (name, expected) => {
  const files = fixtureFiles(`controllers/${name}`);
  const { root } = makeProject({ ...files, "tsconfig.json": TSCONFIG });
  const { entries } = await list({ root, cache: false, footprint: true, all: true });
  const flowOf = flowsAt(root);
  const found = {};
  for (const { symbol, label, footprint } of entries.filter((entry) => entry.label !== "ALL /*")) {
    const flow = flowOf(symbol);
    const own = allCalls(flow.steps).filter(
      ({ external, callee }) => !external && /^[\w.]+$/.test(callee) && callee !== "report",
    );
    const calls = own.map(({ callee }) => callee);
    found[label] = [...calls, "|", footprint.guards.map((guard) => guard.label).join(", ")].join(" ").trim();
  }
  expect(found).toEqual(expected);
  if (!INSTALLED.includes(name)) return;

  const program = watchProgram(path.join(import.meta.dirname, "fixtures/controllers", name, "main.ts"), OPTIONS);
  const server = await program.load().start();
  onTestFinished(() => void server.close());
  if (!server.listening) await once(server, "listening");
  for (const [route, drawn] of Object.entries(expected).filter(([label]) => label.includes(" /"))) {
    const [method, address] = route.replace(":id", "7").split(" ");
    const send = async (role) => {
      const response = await fetch(`http://127.0.0.1:${server.address().port}${address}`, {
        method,
        headers: { "x-role": role },
      });
      return response.status;
    };
    const { calls } = await program.during(() => send("member"));
    const [run, guards] = drawn.split("|");
    expect.soft(calls.filter((call) => !call.startsWith("Cards.")).join(" "), route).toBe(run.trim());
    if (!guards) expect.soft(await send(""), route).toBe(200);
  }
});
