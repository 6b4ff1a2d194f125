import { expect, test } from "vitest";
import { list, trace } from "../../src/index.js";
import { arrowsOf, sketch, traceOf } from "../support/flows.js";
import { makeProject } from "../support/project.js";

const TSCONFIG = JSON.stringify({
  compilerOptions: { lib: ["esnext"], types: ["node"], experimentalDecorators: true },
});
const DATABASE = {
  "node_modules/pg/package.json": '{ "name": "pg", "types": "index.d.ts" }',
  "node_modules/pg/index.d.ts": "export class Pool { query(sql: string): Promise<{ rows: { id: number }[] }> }",
};

test("an Express route reads route → service → repository → database", async () => {
  const { root } = makeProject({
    ...DATABASE,
    "tsconfig.json": TSCONFIG,
    "src/repository.ts": `import type { Pool } from "pg";
      export interface Orders { insert(): Promise<number[]> }
      export class OrderRepository implements Orders {
        constructor(private readonly pool: Pool) {}
        async insert() { return (await this.pool.query("insert")).rows.map((row) => row.id); }
      }`,
    "src/service.ts": `import type { Orders } from "./repository";
      export class OrderService {
        constructor(private readonly orders: Orders) {}
        async place() { return this.orders.insert(); }
      }`,
    "src/orders.ts": `import express, { type RequestHandler } from "express";
      import { Pool } from "pg";
      import { OrderRepository } from "./repository";
      import { OrderService } from "./service";
      const service = new OrderService(new OrderRepository(new Pool()));
      const caught = (handler: RequestHandler): RequestHandler => async (req, res, next) => {
        try { await handler(req, res, next); } catch (error) { next(error); }
      };
      const app = express();
      app.post("/orders", express.json(), async (req, res) => { res.status(201).json(await service.place()); });
      app.get("/orders/:id", caught(async (req, res) => { res.json(await service.place()); }));`,
  }).install("express", "@types");
  const arrows = async (symbol, view) => arrowsOf((await trace(symbol, { root, view })).flow);
  expect(await arrows("orders.ts#post(/orders)")).toEqual([
    "orders.ts → OrderService: place",
    "OrderService → OrderRepository: insert",
    "OrderRepository → database: insert",
    "orders.ts → client: json 201",
  ]);
  expect(await arrows("get(/orders/:id)", { depth: 1 })).toEqual([
    "orders.ts → orders.ts: handler",
    "orders.ts → OrderService: place",
    "orders.ts → client: json",
    "orders.ts → express: next",
  ]);
  expect(
    (await list({ root })).entries
      .slice(0, 2)
      .map(({ symbol }) => symbol)
      .toSorted(),
  ).toEqual(["GET /orders/:id", "POST /orders"]);
});

test("a NestJS controller reaches its injected services", async () => {
  const { root } = makeProject({
    ...DATABASE,
    "tsconfig.json": TSCONFIG,
    "src/app.ts": `import { Body, Controller, Inject, Injectable, Logger, Module, NotFoundException, Post } from "@nestjs/common";
      import { Pool } from "pg";
      @Injectable()
      export class CatRepository {
        constructor(@Inject("POOL") private readonly pool: Pool) {}
        async insert() { return (await this.pool.query("insert")).rows[0]; }
      }
      @Injectable()
      export class CatService {
        private readonly logger = new Logger(CatService.name);
        @Inject() private readonly cats!: CatRepository;
        async adopt() {
          this.logger.log("adopting");
          if (!(await this.cats.insert())) throw new NotFoundException();
        }
      }
      @Controller("cats")
      export class CatController {
        constructor(private readonly service: CatService) {}
        @Post() create(@Body() _cat: object) { return this.service.adopt(); }
      }
      @Module({ controllers: [CatController], providers: [CatService, CatRepository] })
      export class AppModule {}`,
  }).install("@nestjs", "@types");
  const { flow } = await trace("CatController.create", { root, view: { detail: "main" } });
  expect(arrowsOf(flow)).toEqual([
    "CatController → CatService: adopt",
    "CatService → CatRepository: insert",
    "CatRepository → database: insert",
  ]);
  expect((await list({ root })).entries[0].symbol).toBe("CatController.create");
});

test("a procedure in a router object, and a handler that a package wraps, are entries", async () => {
  const files = {
    "node_modules/rpc/index.d.ts": `interface Procedure { input(schema: unknown): Procedure; mutation(run: () => unknown): object }
      export const procedure: Procedure; export function router<T>(routes: T): T; export function traced<T>(fn: T): T;`,
    "main.ts": `import { procedure, router, traced } from "rpc";
      function save() {}
      export const appRouter = router({ users: router({ create: procedure.input(() => 1).mutation(() => save()) }) });
      export const handler = traced(async () => { save(); });`,
  };
  for (const symbol of ["appRouter.users.create", "users.create", "handler"]) {
    expect(sketch((await traceOf(files, {}, symbol)).flow.steps)).toMatch(/^(".* starts this.*" )?save$/);
  }
});

test.each([
  ["with", ["@types"]],
  ["without", []],
])("Node.js and fetch get lifelines %s their types, and the language gets none", async (_name, packages) => {
  const { root } = makeProject({
    "tsconfig.json": TSCONFIG,
    "main.ts": `import fs from "node:fs"; import { readFile } from "fs/promises"; import { exec } from "node:child_process"; import { promisify } from "node:util";
      const run = promisify(exec);
      export async function main() {
        const lines = (await readFile("a", "utf8")).split("\\n").map((line) => line.trim());
        console.log(JSON.stringify(new Map()), Buffer.from("a").toString(), new URL("a").href);
        await fetch("a");
        await run("ls");
        fs.writeFileSync("b", lines.join());
        process.exit(1);
      }`,
  }).install(...packages);
  expect(arrowsOf((await trace("main", { root })).flow)).toEqual([
    "main.ts → files: readFile",
    "main.ts → HTTP: fetch GET a",
    "main.ts → shell: exec ls",
    "main.ts → files: writeFileSync",
  ]);
});

test("a client that a class extends is named by its package, with its model", async () => {
  const { flow } = await traceOf({
    "node_modules/orm/index.d.ts": "export class Client { get user(): { create(): Promise<void> } }",
    "main.ts": `import { Client } from "orm"; class Database extends Client {}
      export async function main(db: Database) { await db.user.create(); }`,
  });
  expect(arrowsOf(flow)).toEqual(["main.ts → orm: user.create"]);
});
