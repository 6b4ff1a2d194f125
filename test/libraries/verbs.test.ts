// Holds each database model against its package's own types.
import fs from "node:fs";
import path from "node:path";
import { ts } from "ts-morph";
import { beforeAll, describe, expect, it } from "vitest";
import { DATABASES } from "../../src/libraries/databases/index.js";
import { methodsOf } from "../../src/libraries/rows.js";

const MODULES = path.join(import.meta.dirname, "node_modules");

/**
 * In `queries`, each method that gives a promise or a query must have a row, but for those in `left`. Each verb of the
 * model must be a method of `queries` or `others`, but for those in `elsewhere`, which other packages of the model have.
 */
const MODELS = {
  Drizzle: {
    queries: ["import('drizzle-orm/pg-core').PgDatabase<any>"],
    others: [
      "import('drizzle-orm/sqlite-core').BaseSQLiteDatabase<any, any>",
      "import('drizzle-orm/pg-core/query-builders/query').RelationalQueryBuilder<any, any>",
    ],
  },
  Kysely: {
    queries: ["import('kysely').Kysely<any>", "import('kysely').SelectQueryBuilder<any, any, any>"],
    others: ["import('kysely').SchemaModule", "import('kysely').ControlledTransaction<any>"],
    left: "destroy explain",
  },
  Knex: {
    others: ["import('knex').Knex", "import('knex').Knex.Transaction", "import('knex').Knex.SchemaBuilder"],
  },
  TypeORM: {
    queries: ["import('typeorm').TreeRepository<any>", "import('typeorm').BaseEntity"],
    others: ["SelectQueryBuilder<any>", "RelationQueryBuilder<any>", "QueryRunner", "DataSource"].map(
      (name) => `import('typeorm').${name}`,
    ),
  },
  Sequelize: {
    queries: ["typeof import('sequelize').Model", "import('sequelize').Model"],
    others: ["import('sequelize').Sequelize", "import('sequelize').Transaction"],
    left: "validate",
  },
  Mongoose: {
    queries: ["import('mongoose').Model<any>", "import('mongoose').Document"],
    others: ["import('mongoose').ClientSession"],
    left: `init validate $validate where $where startSession createCollection createSearchIndex createSearchIndexes
      dropSearchIndex listSearchIndexes updateSearchIndex cleanIndexes createIndexes diffIndexes ensureIndexes
      listIndexes syncIndexes`,
  },
  "pg, mysql2 and SQL tags": {
    queries: ["import('pg').Pool"],
    others: ["import('postgres').Sql"],
    elsewhere: `() sql execute beginTransaction commit rollback none one oneFirst oneOrNone maybeOne maybeOneFirst many
      manyFirst manyOrNone any anyFirst exists`,
  },
};

const words = (text = "") => text.split(/\s+/).filter(Boolean);
const rowsOf = (name) => DATABASES.find((library) => library.name === name).rows;
const namesIn = (rows) => rows.flatMap((row) => [...methodsOf(row)]).filter((name) => name !== "*");
const verbsOf = (name) => namesIn(rowsOf(name).filter((row) => row.effect ?? row.verb ?? row.executes));

describe("a model's verbs are its package's", () => {
  const types = Object.values(MODELS).flatMap(({ queries = [], others }) => [...queries, ...others]);
  const methods = new Map();

  beforeAll(() => {
    const file = path.join(import.meta.dirname, "types.ts").replaceAll("\\", "/");
    const text = types.map((type, index) => `declare const v${index}: ${type};`).join("\n");
    const options = {
      module: ts.ModuleKind.ESNext,
      moduleResolution: ts.ModuleResolutionKind.Bundler,
      noLib: true,
      types: [],
    };
    const host = ts.createCompilerHost(options);
    const { readFile } = host;
    host.readFile = (name) => (name === file ? text : readFile(name));
    const program = ts.createProgram([file], options, host);
    const checker = program.getTypeChecker();
    for (const [index, statement] of program.getSourceFile(file).statements.entries()) {
      const members = checker.getTypeAtLocation(statement.declarationList.declarations[0]).getProperties();
      const sends = ({ declarations }) =>
        /^(Promise|QueryWithHelpers|Aggregate)</.test(declarations?.[0].type?.getText());
      methods.set(
        types[index],
        members.map((member) => ({ name: member.name, sends: sends(member) })),
      );
    }
  });

  it.each(Object.entries(MODELS))("%s", (name, { queries = [], others, left, elsewhere }) => {
    const declared = [...queries, ...others].flatMap((type) => methods.get(type)).map((method) => method.name);
    expect(verbsOf(name).filter((verb) => ![...declared, ...words(elsewhere)].includes(verb))).toEqual([]);
    const known = [...namesIn(rowsOf(name)), ...words(left)];
    const sending = queries.flatMap((type) => methods.get(type)).filter(({ sends }) => sends);
    expect(sending.map((method) => method.name).filter((method) => !known.includes(method))).toEqual([]);
  });

  it("Prisma", () => {
    const declarations = fs.readFileSync(path.join(MODULES, "@prisma/client/runtime/client.d.ts"), "utf8");
    const operations = /type Operation = (.*);/.exec(declarations)[1].match(/[\w$]+/g);
    expect(declarations).toContain("$queryRawTyped");
    expect(verbsOf("Prisma").toSorted()).toEqual([...operations, "$queryRawTyped"].toSorted());
  });

  it("Redis", () => {
    const commands = JSON.parse(fs.readFileSync(path.join(MODULES, "@ioredis/commands/built/commands.json"), "utf8"));
    const lacking = (effect, flag) =>
      namesIn(rowsOf("Redis").filter((row) => row.effect === effect)).filter(
        (name) => !commands[name]?.flags.includes(flag),
      );
    expect(lacking("read", "readonly")).toEqual([]);
    expect(lacking("write", "write")).toEqual([]);
  });
});
