import { choice } from "../../flow/model.js";
import type { Expression, LibraryCall, Search } from "../code.js";
import type { Library, Row, TableNames } from "../model.js";
import type { Script } from "../runs.js";
import { collectionRows } from "./mongodb.js";
import { declaredAs, hook, schemaRows } from "./queries.js";
import { sqlRow } from "./sql.js";

const BUILDER = /QueryBuilder\(\)/;

interface Entity {
  type: Expression;
  /** Absent unless the entity is known. */
  name?: string;
}

/** A class, a schema or an entity's name. */
function entityGiven(type: Expression | undefined): Entity | undefined {
  if (!type) return undefined;
  const schema = type.origins()[0]?.calls.find(({ name }) => name === "EntitySchema");
  return { type, name: declaredAs(type) ?? (schema?.argument(0).property("name") ?? type).constant() };
}

/** A type argument may name an interface, which has no value. */
function entityTyped(type: Expression | undefined): Entity | undefined {
  return type && { type, name: type.name() };
}

/** The entity of a call. A repository has a fixed one, and a manager is given it with each call. */
function entityOf(call: LibraryCall): Entity | undefined {
  const { annotated, heir, calls, path } = call.receiver;
  const given = call.argument(0).elements()[0];
  const named = given && /^[A-Z]/.test(given.name() ?? "") ? entityGiven(given.class()) : undefined;
  if (/\.manager\b(?!.*Repository\(\))/.test(path) || /^(from|into)$/.test(call.name)) return named;
  const picked = calls.findLast(({ name }) => /^get\w*Repository$/.test(name))?.argument(0);
  if (picked) return entityGiven(picked);
  if (path.startsWith("BaseEntity")) return entityGiven(heir?.class());
  if (!/Repository\(\)/.test(path)) return named;
  const injected = annotated?.declaration.decorators().find(({ name }) => name === "InjectRepository");
  return entityGiven(injected?.argument(0)) ?? entityTyped(annotated?.typeArguments[0] ?? heir?.baseTypeArguments()[0]);
}

/** A builder's entity, which is the last one that it was given. */
function entityBuilt(call: LibraryCall): Entity | undefined {
  const told = [...call.receiver.calls, call].filter(({ name }) =>
    /^(createQueryBuilder|from|into|update)$/.test(name),
  );
  return told.map(entityOf).findLast(Boolean);
}

function entityName(call: LibraryCall): string | undefined {
  const table = /^(from|into|update)$/.test(call.name) && BUILDER.test(call.receiver.path);
  return (table ? call.argument(0).constant() : undefined) ?? entityOf(call)?.name;
}

/** `relation` is given an entity and its property, or the property alone where the builder has an entity. */
function relationOf({ receiver }: LibraryCall): { entity?: string; property?: string } {
  const relation = receiver.calls.findLast(({ name }) => name === "relation");
  const [property, entity] = relation?.arguments.toReversed() ?? [];
  return { entity: (entityGiven(entity) ?? (relation && entityBuilt(relation)))?.name, property: property?.constant() };
}

function instanceOf(call: LibraryCall): Expression | undefined {
  return entityOf(call)?.type.instance();
}

/** The entity's methods that have these decorators, in this order. */
function listeners(call: LibraryCall, ...decorators: string[]): Script {
  const methods = instanceOf(call)?.methods() ?? [];
  return decorators.flatMap((wanted) =>
    methods.filter((fn) => fn.decorators().some(({ name }) => name === wanted)).map((fn) => hook(fn, wanted)),
  );
}

function listenersAround(call: LibraryCall, event: string): Script {
  return listeners(call, `Before${event}`, `After${event}`);
}

function declaredTables(search: Search): TableNames[] {
  const decorated = search.decorated(["typeorm"], "Entity ViewEntity").map(({ owner, decorator }) => {
    const given = decorator.argument(0);
    return [owner.name(), given.constant() ?? given.property("name").constant()];
  });
  const schemas = search
    .calls(["typeorm"], "EntitySchema")
    .map((call) => [
      call.heldAs(),
      ...["name", "tableName"].map((option) => call.argument(0).property(option).constant()),
    ]);
  return [...decorated, ...schemas];
}

const reading = { effect: "read", subject: entityName } satisfies Partial<Row>;
const loading: Partial<Row> = { ...reading, runs: (call) => [choice("a row is found", listeners(call, "AfterLoad"))] };
// A function among the values of a write gives raw SQL, as in `{ count: () => "count + 1" }`.
const writing = { effect: "write", subject: entityName, callback: "never" } satisfies Partial<Row>;
const relating: Partial<Row> = {
  on: /\.relation\(\)/,
  label(call) {
    const { entity, property } = relationOf(call);
    return property && `${call.name} ${property}${entity ? " of" : ""}`;
  },
  subject: (call) => relationOf(call).entity,
};

export const typeorm: Library = {
  name: "TypeORM",
  family: "Databases",
  packages: ["typeorm"],
  system: "database",
  members: ({ calls }, name) =>
    calls.at(-1)?.name === "extend"
      ? [calls.at(-1)!.argument(0).property(name)].filter((each) => each.isFunction())
      : [],
  tables: { all: declaredTables },
  rows: [
    ...schemaRows(/QueryRunner\(\)$/),
    {
      methods: "createQueryBuilder",
      verb: "read",
      label: () => "select",
      subject: entityName,
    },
    {
      methods: "insert update delete softDelete restore",
      on: BUILDER,
      verb: "write",
      callback: "never",
      subject: (call) => entityName(call) ?? entityBuilt(call)?.name,
    },
    // These link and unlink rows, so `remove` deletes no entity.
    { ...relating, methods: "set add remove addAndRemove", effect: "write", change: () => "update" },
    { ...relating, methods: "loadOne loadMany", effect: "read" },
    { methods: "orUpdate", on: BUILDER, noise: true, upserts: true },
    { methods: "set values", on: BUILDER, noise: true, callback: "never" },
    { methods: "from into", on: BUILDER, noise: true, subject: entityName },
    {
      methods: "getOne getOneOrFail",
      on: BUILDER,
      executes: true,
      returns: (call) => entityBuilt(call)?.type.instance(),
    },
    { methods: "getMany", on: BUILDER, executes: true, returns: (call) => entityBuilt(call)?.type.instance().list() },
    {
      methods:
        "execute getManyAndCount getCount getExists getRawOne getRawMany getRawAndEntities stream loadOne loadMany",
      on: BUILDER,
      executes: true,
    },
    { ...loading, methods: "findOne findOneBy findOneOrFail findOneByOrFail preload reload", returns: instanceOf },
    {
      ...loading,
      methods: "find findBy findByIds findTrees findRoots findDescendants findAncestors",
      returns: (call) => instanceOf(call)?.list(),
    },
    { ...loading, methods: "findAndCount findAndCountBy findDescendantsTree findAncestorsTree" },
    {
      ...reading,
      methods: "count countBy countDescendants countAncestors exist exists existsBy sum average minimum maximum",
    },
    {
      ...writing,
      methods: "save",
      returns: (call) => (call.argument(0).isObject() ? call.argument(0) : instanceOf(call)),
      runs: (call) => [choice("it is new", listenersAround(call, "Insert"), listenersAround(call, "Update"))],
    },
    {
      ...writing,
      methods: "insert",
      // A plain object has no listeners.
      runs: (call) =>
        call.arguments.at(-1)?.mayBe(instanceOf(call) ?? call.self()) ? listenersAround(call, "Insert") : [],
    },
    {
      ...writing,
      methods: "remove softRemove recover",
      runs: (call) =>
        listenersAround(
          call,
          call.name.replace(/^./, (first) => first.toUpperCase()),
        ),
    },
    {
      ...writing,
      methods: "update updateAll upsert delete deleteAll softDelete restore increment decrement clear",
    },
    sqlRow("query sql"),
    { ...sqlRow("stream"), on: /QueryRunner\(\)$/ },
    ...collectionRows(entityName, /Mongo\w+\(\)$|\.mongoManager$/),
    {
      ...reading,
      methods:
        "createCursor createEntityCursor aggregateEntity collectionIndexes collectionIndexExists collectionIndexInformation",
    },
    { ...writing, methods: "createCollectionIndex createCollectionIndexes dropCollectionIndex dropCollectionIndexes" },
    { methods: "showMigrations", effect: "read" },
    { methods: "initialize destroy connect release", noise: true },
    { methods: "create merge", noise: true, returns: instanceOf },
    { methods: "transaction", callback: "now", noise: true },
    {
      methods:
        "startTransaction commitTransaction rollbackTransaction runMigrations undoLastMigration executeMemoryUpSql executeMemoryDownSql synchronize dropDatabase",
      effect: "write",
    },
    { methods: "extend", noise: true, callback: "never" },
    { methods: "withRepository", noise: true, returns: (call) => call.argument(0) },
    { methods: "*", noise: true },
  ],
};
