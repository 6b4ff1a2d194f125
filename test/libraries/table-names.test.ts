// A table is known by its names in the code and in the database.
import { expect, test } from "vitest";
import { list } from "../../src/index.js";
import { callsIn } from "../support/calls.js";
import { makeProject } from "../support/project.js";

const CASES = {
  Sequelize: {
    source: `import { Model, Sequelize } from "sequelize"; import { Table, Model as Base } from "sequelize-typescript";
      const db = new Sequelize(); const Tags = db.define("tag", {}, { tableName: "labels" });
      class Owned extends Base { saveWithCtx(ctx) { return this.save(ctx); } }
      @Table({ tableName: "search_queries", modelName: "search" }) class SearchQuery extends Owned {}
      class Category extends Model {} Category.init({}, { sequelize: db });
      export async function main(query: SearchQuery) {
        await query.saveWithCtx({}); await Category.create({}); await Tags.destroy({}); await db.query("delete from labels");
      }`,
    names: ["SearchQuery search search_queries", "Category Categories", "tag Tags labels", "labels Tags tag"],
  },
  TypeORM: {
    source: `import { DataSource, Entity } from "typeorm"; const db = new DataSource({});
      @Entity("people") class UserEntity {} @Entity({ name: "visits" }) class Session {} @Entity() class Note {}
      export async function main() {
        await db.getRepository(UserEntity).save({}); await db.manager.delete(Session, 1); await db.getRepository(Note).find();
      }`,
    names: ["UserEntity people", "Session visits", "Note"],
  },
  Prisma: {
    source: `import { PrismaClient } from "@prisma/client"; const db = new PrismaClient();
      export async function main() { await db.apiKey.create({}); await db.note.findMany(); await db.$executeRaw\`delete from keys\`; }`,
    files: {
      "packages/db/prisma/schema.prisma": `model Note {\r\n  id Int @map("note_id") // @@map("old")\r\n  tags Json @default("{}")\r\n}\r
model ApiKey {\r\n  id Int\r\n  @@map(name: "keys")\r\n}`,
      "generated/schema.prisma": 'model Note {\n  @@map("stale")\n}',
      ".gitignore": "generated",
    },
    names: ["apiKey keys", "note", "keys ApiKey"],
  },
  Drizzle: {
    source: `import { drizzle } from "drizzle-orm/node-postgres"; import { pgTable, pgTableCreator } from "drizzle-orm/pg-core";
      const table = pgTableCreator((name) => \`shop_\${name}\`); const people = pgTable("users", {}), posts = table("post", {});
      const db = drizzle("", { schema: { posts } });
      export async function main() { await db.insert(people).values({}); await db.select().from(posts); await db.query.posts.findMany(); }`,
    names: ["users people", "post posts shop_post", "post posts shop_post"],
  },
  Mongoose: {
    source: `import { model, Schema } from "mongoose";
      const Story = model("Story", new Schema({})), Account = model("User", new Schema({}, { collection: "members" }));
      export async function main() { await Story.create({}); await Account.deleteOne({}); }`,
    names: ["Story stories", "User Account members"],
  },
};

function namesAmong(calls) {
  return calls
    .flatMap(({ targets }) => targets)
    .flatMap((target) =>
      target.routine ? namesAmong([...target.routine.calls()]) : (target.subjectNames?.().join(" ") ?? []),
    );
}

test.each(Object.entries(CASES))("%s", (_, { source, files, names }) => {
  expect([...new Set(namesAmong(callsIn(source, files)("main")))]).toEqual([...new Set(names)]);
});

test("a cached answer follows a schema that is added or edited", async () => {
  const project = makeProject({
    "main.ts": `import express from "express"; import { PrismaClient } from "@prisma/client"; const db = new PrismaClient();
      express().post("/keys", async () => { await db.apiKey.create({}); });`,
  });
  const writing = async (table) => (await list({ root: project.root, with: [`write ${table}`] })).entries.length;
  expect(await writing("apiKey")).toBe(1);
  project.write({ "schema.prisma": 'model ApiKey {\n  @@map("keys")\n}' });
  expect(await writing("keys")).toBe(1);
  project.edit("schema.prisma", "keys", "passes");
  expect(await writing("passes")).toBe(1);
});
