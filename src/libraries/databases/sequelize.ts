import { choice } from "../../flow/model.js";
import type { Expression, LibraryCall, Search } from "../code.js";
import type { Library, Row, TableNames } from "../model.js";
import type { Script } from "../runs.js";
import { hook, pluralOf, schemaRows } from "./queries.js";
import { associatedTable, includedBy, nameOfModel, ownerOf, PACKAGES } from "./sequelize-relations.js";
import { sqlRow } from "./sql.js";

function modelName({ receiver }: LibraryCall): string | undefined {
  return nameOfModel(receiver);
}

function instanceOf({ receiver }: LibraryCall): Expression | undefined {
  return ownerOf(receiver)?.instance();
}

/**
 * The hooks with these names, as one list. They are added by decorator, in the model's options, or by a call on the
 * model.
 */
function hooksNamed(call: LibraryCall, search: Search, names: string[]): Script {
  const { calls } = call.receiver;
  const model = modelName(call);
  const isOfModel = ({ receiver }: LibraryCall): boolean => model !== undefined && nameOfModel(receiver) === model;
  const isWanted = (name = ""): boolean => names.some((each) => each.toLowerCase() === name.toLowerCase());
  const options = [
    ...search
      .calls(PACKAGES, "init")
      .filter(isOfModel)
      .map((init) => init.argument(1)),
    ...calls.filter(({ name }) => name === "define").map((define) => define.argument(2)),
  ];
  const functions = [
    ...options.flatMap((each) => names.map((name) => each.property("hooks").property(name))),
    ...(ownerOf(call.receiver)?.class().staticMethods() ?? []).filter((fn) =>
      [...fn.bareDecorators(), ...fn.decorators().map(({ name }) => name)].some(isWanted),
    ),
    ...search
      .calls(PACKAGES, `addHook ${names.join(" ")}`)
      .filter((added) => isOfModel(added) && (added.name !== "addHook" || isWanted(added.argument(0).constant())))
      .flatMap((added) => added.arguments.slice(-1)),
  ];
  const instance = /Bulk|Find/.test(names[0]!) ? undefined : instanceOf(call);
  return functions.map((fn) => (instance ? hook(fn, names[0]!, instance, call.parameter(1)) : hook(fn, names[0]!)));
}

/** The hooks before and after one kind of change. Those of `save` run for a creation and for an update. */
function hooksAround(event: string): (call: LibraryCall, search: Search) => Script {
  return (call, search) => {
    if (call.arguments.some((options) => options.property("hooks").isFalse())) return [];
    const isSaved = event === "Create" || event === "Update";
    const validation = /Update|Upsert|^Create/.test(event) ? [["beforeValidate"], ["afterValidate"]] : [];
    const change = ["before", "after"].map((when) => [when + event, ...(isSaved ? [`${when}Save`] : [])]);
    return [...validation, ...change].flatMap((names) => hooksNamed(call, search, names));
  };
}

function included(call: LibraryCall, search: Search): Script {
  return includedBy(modelName(call), call.argument(Number(call.name === "findByPk")), search);
}

function finding(call: LibraryCall, search: Search): Script {
  return [...included(call, search), ...hooksAround("Find")(call, search)];
}

function isOnRow({ receiver }: LibraryCall): boolean {
  return receiver.heir ? receiver.heir.isObject() : /\.(find\w+|create|build)\(\)/.test(receiver.path);
}

function namesOfTable(model: string | undefined, options: Expression): TableNames {
  const name = options.property("modelName").constant() ?? model;
  const table = options.property("tableName").constant();
  return [model, name, table ?? (options.property("freezeTableName").isTrue() ? name : pluralOf(name))];
}

function declaredTables(search: Search): TableNames[] {
  return [
    ...search
      .decorated(PACKAGES, "Table")
      .map(({ owner, decorator }) => namesOfTable(owner.name(), decorator.argument(0))),
    ...search.calls(PACKAGES, "init").map((call) => namesOfTable(modelName(call), call.argument(1))),
    ...search
      .calls(PACKAGES, "define")
      .map((call) => [call.heldAs(), ...namesOfTable(call.argument(0).constant(), call.argument(2))]),
  ];
}

const reading = { effect: "read", subject: modelName } satisfies Partial<Row>;
const writing = { effect: "write", subject: modelName } satisfies Partial<Row>;

/** These are also methods of the rows that a model with no class gives back. */
const ON_ROWS: Row[] = [
  { ...reading, methods: "reload", returns: instanceOf },
  {
    ...writing,
    methods: "save",
    returns: instanceOf,
    runs: (call, search) => [
      choice("it is new", hooksAround("Create")(call, search), hooksAround("Update")(call, search)),
    ],
  },
  {
    ...writing,
    methods: "update destroy restore",
    returns: (call) => (isOnRow(call) ? instanceOf(call) : undefined),
    runs(call, search) {
      const event = call.name.replace(/^./, (first) => first.toUpperCase());
      return hooksAround(isOnRow(call) ? event : `Bulk${event}`)(call, search);
    },
  },
  { ...writing, methods: "increment decrement" },
  // An association's methods are `getPosts()`, or `$get("posts")` with decorators.
  ...(["read", "write"] as const).map((effect): Row => ({
    methods: "*",
    when: (call) =>
      (effect === "read"
        ? /^(\$(get|count|has)$|(get|count|has)[A-Z])/
        : /^(\$(set|add|create|remove)$|(set|add|create|remove)[A-Z])/
      ).test(call.name) &&
      isOnRow(call) &&
      (call.isPromised || call.name.startsWith("$")),
    effect,
    subject: (call) => (call.name.startsWith("$") ? call.argument(0).constant() : undefined),
    table: associatedTable,
  })),
];

export const sequelize: Library = {
  name: "Sequelize",
  family: "Databases",
  packages: PACKAGES,
  system: "database",
  tables: { all: declaredTables },
  rows: [
    ...schemaRows(/[qQ]ueryInterface(\(\))?$/),
    { methods: "createSchema dropSchema dropAllSchemas", effect: "write" },
    { methods: "set", on: /^Sequelize\(\)$/, effect: "write" },
    { methods: "showAllSchemas databaseVersion", effect: "read" },
    { methods: "authenticate validate close", noise: true },
    { ...reading, methods: "findByPk findOne", returns: instanceOf, runs: finding },
    { ...reading, methods: "findAll", returns: (call) => instanceOf(call)?.list(), runs: finding },
    { ...reading, methods: "findAndCountAll count", runs: included },
    { ...reading, methods: "min max sum aggregate findOrBuild describe" },
    { ...writing, methods: "create", returns: instanceOf, runs: hooksAround("Create") },
    {
      ...writing,
      methods: "findOrCreate findCreateFind",
      runs: (call, search) => [choice("none is found", hooksAround("Create")(call, search))],
    },
    { ...writing, methods: "upsert", runs: hooksAround("Upsert") },
    { ...writing, methods: "bulkCreate", returns: (call) => instanceOf(call)?.list(), runs: hooksAround("BulkCreate") },
    { ...writing, methods: "truncate drop sync" },
    ...ON_ROWS.flatMap((row): Row[] => [row, { ...row, onResult: true }]),
    { methods: "build", noise: true, returns: instanceOf },
    { methods: "scope unscoped schema set", noise: true, returns: ({ receiver }) => receiver.heir },
    sqlRow("query"),
    { methods: "transaction", callback: "now", noise: true },
    {
      methods:
        "commit rollback startTransaction commitTransaction rollbackTransaction setAutocommit setIsolationLevel deferConstraints",
      effect: "write",
    },
    { methods: "init define addHook", noise: true, callback: "never" },
    { methods: "*", noise: true },
  ],
};
