// Holds every public method of each client, as its typings declare it, against its model.
import fs from "node:fs";
import path from "node:path";
import { ts } from "ts-morph";
import { expect, it } from "vitest";
import { allCalls } from "../../src/flow/model.js";
import { LIBRARIES } from "../../src/libraries/index.js";
import { actionOf } from "../../src/libraries/verbs.js";
import { flowOf } from "./examples.js";

const EMITTER = "addListener removeListener removeAllListeners setMaxListeners emit";
const CLOUDFLARE = "@cloudflare/workers-types";

/**
 * A client is its package, its type there, and the methods that look like effects but reach nothing. `on` is what
 * leads from a value of that type to the client, and `local` lists those methods.
 */
const CLIENTS = [
  { from: "drizzle-orm/pg-core", type: "PgDatabase<any>" },
  { from: "drizzle-orm/libsql", type: "LibSQLDatabase", local: "batch" },
  { from: "kysely", type: "Kysely<any>", local: "destroy", end: ".execute()" },
  { from: "kysely", type: "SchemaModule", end: ".execute()" },
  { from: "knex", type: "Knex", local: `${EMITTER} destroy updateFrom` },
  { from: "knex", type: "Knex.SchemaBuilder", local: "generateDdlCommands stream asCallback" },
  {
    from: "typeorm",
    type: "TreeRepository<any>",
    local: "create createQueryBuilder createDescendantsQueryBuilder createAncestorsQueryBuilder",
  },
  { from: "typeorm", type: "MongoRepository<any>", local: "create createQueryBuilder" },
  { from: "typeorm", type: "EntityManager", local: "create createQueryBuilder release" },
  { from: "typeorm", type: "BaseEntity" },
  { from: "typeorm", type: "QueryRunner", local: "connect release beforeMigration afterMigration" },
  {
    from: "typeorm",
    type: "DataSource",
    local: "initialize destroy setOptions createQueryBuilder createQueryRunner createEntityManager",
  },
  { from: "sequelize", type: "Model", isStatic: true, local: "addHook removeHook addScope removeAttribute" },
  { from: "sequelize", type: "Model", local: "validate set setAttributes setDataValue addHook removeHook" },
  { from: "sequelize", type: "QueryInterface", local: "nameIndexes" },
  { from: "sequelize", type: "Sequelize", local: "authenticate validate close addHook removeHook" },
  {
    from: "mongoose",
    type: "Model<any>",
    local: `${EMITTER} init validate where $where startSession applyDefaults applyVirtuals applyTimestamps`,
  },
  { from: "mongoose", type: "Document", local: "validate $validate set $set increment $createModifiedPathsSnapshot" },
  {
    from: "mongoose",
    type: "Connection",
    local: `${EMITTER} asPromise close destroy openUri startSession set setClient deleteModel removeDb`,
  },
  { from: "mongodb", type: "Collection" },
  { from: "mongodb", type: "Db" },
  { from: "mongodb", type: "MongoClient", local: `${EMITTER} connect close appendMetadata` },
  {
    from: "@mikro-orm/core",
    type: "EntityManager",
    local:
      "addFilter setFilterParams setLoggerContext setFlushMode setTransactionContext applyFilters preparePopulate tryFlush tryCache storeCache clearCache",
  },
  { from: "@mikro-orm/core", type: "EntityRepository<any>" },
  { from: "pg", type: "Pool", local: `${EMITTER} connect end` },
  { from: "postgres", type: "Sql", local: "end close reserve largeObject batch" },
  { from: "pg-promise", type: "IDatabase<any>", local: "connect" },
  { from: "better-sqlite3", type: "Database" },
  { from: "@supabase/supabase-js", type: "SupabaseClient", local: "removeChannel removeAllChannels" },
  {
    from: "@supabase/supabase-js",
    type: "SupabaseClient",
    on: "auth",
    local: "initialize startAutoRefresh stopAutoRefresh dispose",
  },
  { from: "@supabase/supabase-js", type: "SupabaseClient", on: "auth.admin" },
  { from: "@supabase/supabase-js", type: "SupabaseClient", on: "storage", local: "setHeader" },
  ...["KVNamespace", "R2Bucket", "D1Database", "D1PreparedStatement", "Queue", "Vectorize", "Ai", "Workflow"].map(
    (type) => ({ from: CLOUDFLARE, type }),
  ),
  { from: CLOUDFLARE, type: "DurableObjectStorage", local: "sync getCurrentBookmark getBookmarkForTime" },
  { from: "axios", type: "AxiosInstance", local: "create" },
  { from: "ky", type: "KyInstance", local: "create" },
  { from: "ofetch", type: "$Fetch", local: "create" },
];

/** The typings of these are too heavy to install for each run, are generated, or are the language's own. */
const HELD_ELSEWHERE = `Prisma, Prisma 8, Redis, AWS SDK, Clients of language models, nodemailer, node:fs, node:dns,
  node:child_process and execa`.split(/,\s+/);

/** These only run the function that they are given, in a transaction or a session. */
const RUNS_CALLBACK = /^(transaction(al|Sync)?|tx(If)?|task(If)?|begin|withSession)$/;

function declaredMethods() {
  const file = path.join(import.meta.dirname, "types.ts").replaceAll("\\", "/");
  const types = CLIENTS.map(({ from, type, on, isStatic }) => {
    const members = on?.split(".").map((name) => `["${name}"]`) ?? [];
    const module = from === CLOUDFLARE ? `${from}/index.ts` : from;
    return `${isStatic ? "typeof " : ""}import("${module}").${type}${members.join("")}`;
  });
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
  return program.getSourceFile(file).statements.map((statement) =>
    checker
      .getTypeAtLocation(statement.declarationList.declarations[0])
      .getProperties()
      .filter(
        ({ name, declarations: [first] = [] }) =>
          /^[a-z$]/i.test(name) &&
          first &&
          !(ts.getCombinedModifierFlags(first) & ts.ModifierFlags.NonPublicAccessibilityModifier),
      )
      .flatMap((member) => {
        const results = checker
          .getTypeOfSymbol(member)
          .getCallSignatures()
          .map((each) => each.declaration?.type?.getText());
        const waits = results.some((result) => /^(\w*Promise|QueryWithHelpers|Aggregate)</.test(result));
        return results.length > 0 ? [{ name: member.name, waits }] : [];
      }),
  );
}

it("each method that gives a promise, or whose name writes, is an effect that agrees with its name", async () => {
  const methods = declaredMethods();
  expect(CLIENTS.filter((_, index) => methods[index].length === 0)).toEqual([]);
  const calls = CLIENTS.flatMap((client, index) =>
    methods[index]
      .filter(({ name }) => !RUNS_CALLBACK.test(name) && !client.local?.split(" ").includes(name))
      .filter(({ name, waits }) => waits || actionOf(name) !== "unknown")
      .map((method) => ({ ...method, ...client, index })),
  );
  const imports = CLIENTS.map(({ from }, index) => `import * as p${index} from "${from}";`);
  const parameters = CLIENTS.map(({ type }, index) => `v${index}: p${index}.${type}`);
  // A call that is not awaited is an effect only if a row says so.
  const statements = calls.map(({ index, type, isStatic, on, name, end = "" }) => {
    const receiver = [isStatic ? `p${index}.${type}` : `v${index}`, on].filter(Boolean).join(".");
    return `${receiver}.${name}(a, a, a)${end};`;
  });
  const code = `${imports.join(" ")} export function main(a: number, ${parameters.join(", ")}) {\n${statements.join("\n")}\n}`;
  const { steps } = await flowOf({ "main.ts": code }, "main");
  const actions = new Map(
    allCalls(steps).flatMap(({ site, effect }) => (effect ? [[site.line - 2, effect.action]] : [])),
  );

  const wrong = calls.flatMap(({ from, type, name, waits }, line) => {
    const [named, modelled] = [actionOf(name), actions.get(line)];
    const changes = named === "write" || named === "send";
    const isMissing = !modelled && (waits || changes);
    const isMisread =
      modelled === "read"
        ? changes && !/^create\w*(Cursor|SignedUrl)/.test(name)
        : modelled === "write" && named === "read" && !/OrCreate|CreateFind/.test(name);
    return isMissing || isMisread ? [`${from} ${type}.${name}: ${modelled ?? "no effect"}`] : [];
  });
  expect(calls.length).toBeGreaterThan(500);
  expect(wrong).toEqual([]);
});

it("covers each model of a client", () => {
  const held = CLIENTS.map(({ from }) => /^(@[^/]+\/)?[^/]+/.exec(from)[0]);
  // A partial model does not claim to know every method of its packages.
  const clients = LIBRARIES.filter(
    ({ family, isPartial }) => !isPartial && (family === "Databases" || family === "Outgoing"),
  );
  const unheld = clients.filter(
    ({ packages }) => !packages.some((name) => held.some((each) => each.startsWith(name.replace("*", "")))),
  );
  expect(unheld.map(({ name }) => name).toSorted()).toEqual(HELD_ELSEWHERE.toSorted());
});

it("Prisma's verbs are the operations of its runtime", () => {
  const declarations = fs.readFileSync(
    path.join(import.meta.dirname, "node_modules/@prisma/client/runtime/client.d.ts"),
    "utf8",
  );
  const operations = /type Operation = (.*);/.exec(declarations)[1].match(/[\w$]+/g);
  expect(verbsOf("Prisma")).toEqual([...operations, "$queryRawTyped"].toSorted());
});

it("Redis reads and writes as the flags of its commands say", () => {
  const commands = JSON.parse(
    fs.readFileSync(path.join(import.meta.dirname, "node_modules/@ioredis/commands/built/commands.json"), "utf8"),
  );
  const flagged = (flag) =>
    Object.keys(commands).filter((name) => commands[name].flags.includes(flag) && !name.includes("-"));
  const unflagged = ["info", "time", "subscribe", "psubscribe", "pSubscribe"];
  expect(verbsOf("Redis", "read")).toEqual([...flagged("readonly"), ...unflagged].toSorted());
  expect(verbsOf("Redis", "write")).toEqual(flagged("write").toSorted());
});

function verbsOf(model, action) {
  const rows = LIBRARIES.find(({ name }) => name === model).rows.filter(
    ({ effect }) => effect && (action ?? effect) === effect,
  );
  return [...new Set(rows.flatMap(({ methods }) => methods.match(/[\w$]+/g) ?? []))].toSorted();
}
