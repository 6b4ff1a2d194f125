import type { Expression, LibraryCall, Search } from "../code.js";
import type { Library, Row, TableNames } from "../model.js";
import type { Script } from "../runs.js";
import { changeOf } from "../verbs.js";
import { declaredAs } from "./queries.js";
import { sqlRow } from "./sql.js";

const PACKAGES = "core nestjs sql knex postgresql mysql mariadb sqlite better-sqlite libsql mssql mongodb decorators"
  .split(" ")
  .map((name) => `@mikro-orm/${name}`);
const BUILDER = /(QueryBuilder|\.qb)\(\)/;
/** A manager or a repository, as opposed to an entity or a list that one returned. */
const MANAGER = /(Manager|Repository|\.(fork|repo))\(\)$|\.em$|\.#0$/;
const COLLECTION = /^(Collection|Ref|Reference)\(\)/;

/** The entity of a call. A repository has a fixed one, and a manager is given a class, a name or an instance. */
function entityOf(call: LibraryCall): Expression | undefined {
  const { annotated, heir, calls, path } = call.receiver;
  const picked = calls.findLast(({ name }) => /^(getRepository|repo)$/.test(name));
  const isOwnType =
    /^\w*Repository\(\)$/.test(path.replace(/\.(createQueryBuilder|qb)\(\).*/, "")) || COLLECTION.test(path);
  if (isOwnType) {
    const injected = annotated?.declaration.decorators().find(({ name }) => name === "InjectRepository");
    return injected?.argument(0) ?? annotated?.typeArguments[0] ?? heir?.baseTypeArguments()[0];
  }
  if (picked && !/\.(em|getEntityManager\(\))$/.test(path)) return picked.argument(0);
  const told = calls.findLast(({ name }) => /^(createQueryBuilder|qb)$/.test(name)) ?? call;
  return told.argument(0).elements()[0]?.class();
}

function nameOf(entity: Expression | undefined): string | undefined {
  const schema = entity?.origins()[0]?.calls.find(({ name }) => /^(EntitySchema|defineEntity)$/.test(name));
  return entity && (declaredAs(entity) ?? (schema?.argument(0).property("name") ?? entity).constant());
}

function entityName(call: LibraryCall): string | undefined {
  return nameOf(entityOf(call));
}

/** The writes of the other entities, since one list may hold instances of several. */
function otherEntities(call: LibraryCall): Script {
  const names = new Set(
    call
      .argument(0)
      .elements()
      .map((each) => nameOf(each.class())),
  );
  return [...names]
    .filter((name) => name !== undefined && name !== entityName(call))
    .map((subject) => ({ kind: "effect", label: call.name, subject, action: "write", change: changeOf(call.name) }));
}

function instanceOf(call: LibraryCall): Expression | undefined {
  const entity = entityOf(call);
  return entity?.isClass() ? entity.instance() : undefined;
}

function declaredTables(search: Search): TableNames[] {
  return search
    .decorated(PACKAGES, "Entity")
    .map(({ owner, decorator }) => [
      owner.name(),
      ...["tableName", "collection"].map((option) => decorator.argument(0).property(option).constant()),
    ]);
}

const reading = { effect: "read", subject: entityName } satisfies Partial<Row>;
const writing = { effect: "write", subject: entityName } satisfies Partial<Row>;

export const mikroOrm: Library = {
  name: "MikroORM",
  family: "Databases",
  packages: PACKAGES,
  system: "database",
  tables: { all: declaredTables },
  rows: [
    { methods: "createQueryBuilder qb", verb: "read", label: () => "select", subject: entityName },
    { methods: "insert insertFrom update delete truncate", on: BUILDER, verb: "write", subject: entityName },
    { methods: "merge", on: BUILDER, noise: true, upserts: true },
    {
      methods: "execute stream getResult getResultList getSingleResult getCount getResultAndCount",
      on: BUILDER,
      executes: true,
    },
    // A builder also sends its query when it is awaited.
    { methods: "*", on: BUILDER, when: ({ isPromised }) => isPromised, executes: true },
    { methods: "*", on: BUILDER, noise: true },
    { ...reading, methods: "load loadOrFail loadProperty loadItems loadCount matching init", on: COLLECTION },
    { methods: "*", on: COLLECTION, noise: true },
    { ...reading, methods: "findOne findOneOrFail refresh refreshOrFail", returns: instanceOf },
    { ...reading, methods: "find findAll", returns: (call) => instanceOf(call)?.list() },
    { ...reading, methods: "findAndCount findByCursor count countBy populate stream aggregate lock" },
    { ...writing, methods: "insert insertMany upsert upsertMany" },
    { ...writing, methods: "persistAndFlush removeAndFlush", runs: otherEntities },
    { ...writing, methods: "nativeUpdate", change: () => "update" },
    { ...writing, methods: "nativeDelete", change: () => "delete" },
    // The unit of work holds these until `flush`. Each is drawn where it is added, since only there is its entity
    // known.
    { ...writing, methods: "create", on: MANAGER, isSync: true, returns: instanceOf },
    {
      ...writing,
      methods: "persist remove",
      on: MANAGER,
      isLazy: true,
      runs: otherEntities,
      returns: (call) => call.self(),
    },
    { ...writing, methods: "assign", on: MANAGER, change: () => "update", isSync: true },
    { methods: "flush begin commit rollback", effect: "write" },
    sqlRow("execute"),
    { methods: "transactional", callback: "now", noise: true },
    { methods: "getReference", noise: true, returns: instanceOf },
    { methods: "init connect reconnect close clearCache", noise: true },
    { methods: "*", noise: true },
  ],
};
