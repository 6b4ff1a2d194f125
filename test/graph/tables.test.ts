// One query may write and read several tables.
import { expect, it } from "vitest";
import { list } from "../../src/index.js";
import { makeProject } from "../support/project.js";
import { entriesOf, SERVER } from "./support.js";

const SCHEMA = `model Order {
  id Int @id
  meta Json
  buyer User @relation(fields: [buyerId], references: [id])
  items OrderItem[]
  notes Note[]
}
model OrderItem {
  order Order @relation(fields: [orderId], references: [id])
  discounts Discount[]
  @@map("order_lines")
}
model Note {
  order Order @relation(fields: [orderId], references: [id])
}
model Discount {
}
model User {
}`;

const ROUTES = `import { Pool } from "pg";
  import knex from "knex";
  import { Kysely } from "kysely";
  import { drizzle } from "drizzle-orm/node-postgres";
  import { pgTable } from "drizzle-orm/pg-core";
  app.post("/nested", async (req: any) => {
    await db.order.create({
      data: {
        meta: { create: true },
        buyer: { connect: { id: 1 } },
        notes: { connect: [{ id: 1 }] },
        items: { create: req.body.items.map((item: any) => ({ discounts: { createMany: { data: [] } } })) },
      },
      include: { buyer: true, notes: false },
    });
  });
  app.post("/sql", async () => {
    await new Pool().query("with gone as (delete from carts returning *) insert into old select * from gone join users on true");
  });
  app.post("/builders", async () => {
    await knex({})("a").leftJoin("b as other", "x", "y").select();
    await new Kysely({}).selectFrom("c").innerJoin("d", "x", "y").execute();
    await drizzle("").select().from(pgTable("e", {})).leftJoin(pgTable("f", {}), true);
  });`;

it("a footprint has each table of a query", async () => {
  const entries = await entriesOf({ "main.ts": SERVER + ROUTES, "prisma/schema.prisma": SCHEMA });
  const footprint = (path) => entries.find(({ label }) => label.endsWith(path)).footprint;
  const effects = (path) =>
    footprint(path).effects.map(({ action, change, subject }) => `${change ?? action} ${subject}`);
  expect(effects("nested")).toEqual([
    "create discount",
    "update note",
    "create order",
    "create orderItem",
    "read user",
  ]);
  expect(effects("sql")).toEqual(["delete carts", "create old", "read users"]);
  expect(effects("builders")).toEqual([..."abcdef"].map((table) => `read ${table}`));
});

it("a write whose table is not known could hide a match, and a commit could not", async () => {
  const routes = `import { Pool } from "pg";
    app.post("/known", async () => { await db.order.create({}); });
    app.post("/any", async (req: any) => { await new Pool().query(req.body.sql); });
    app.post("/commit", async () => { await new Pool().query("commit"); });`;
  const { root } = makeProject({ "main.ts": SERVER + routes });
  const { entries, uncertain } = await list({ root, cache: false, with: "write order" });
  expect([entries.map(({ symbol }) => symbol), uncertain]).toEqual([["POST /known"], ["POST /any"]]);
});

it("an association of Sequelize reads the other table, and writes the one that holds the key", async () => {
  const entries = await entriesOf(`import { BelongsTo, BelongsToMany, Model, Table } from "sequelize-typescript";
    import { Sequelize } from "sequelize";
    @Table class Team extends Model {} @Table class Tag extends Model {} @Table class UserTag extends Model {}
    @Table class User extends Model {
      @BelongsTo(() => Team) team: Team;
      @BelongsToMany(() => Tag, () => UserTag) tags: Tag[];
    }
    const sequelize = new Sequelize(); const Post = sequelize.define("post", {}); const Note = sequelize.define("note", {});
    Post.hasMany(Note);
    app.post("/it", async () => {
      const user = await User.findByPk(1, { include: ["team", { model: Tag }] });
      await user.$set("team", 1); await user.$remove("tag", 1);
      const post = await Post.findOne({ include: Note }); await post.addNote(1);
    });`);
  expect(
    entries[0].footprint.effects
      .map(({ action, change, subject }) => `${change ?? action} ${subject}`)
      .toSorted()
      .join(),
  ).toBe("delete UserTag,read Tag,read Team,read User,read note,read post,update User,update note");
});
