import { choice } from "../../flow/model.js";
import type { Expression, LibraryCall, PackageValue, Search } from "../code.js";
import type { Library, Row, TableNames } from "../model.js";
import type { Script } from "../runs.js";
import { aggregation, changeWithOptions, collectionRows } from "./mongodb.js";
import { declaredAs, hook, pluralOf } from "./queries.js";

const PACKAGES = ["mongoose", "@nestjs/mongoose"];
const READS = "find findOne findById findAndCount countDocuments estimatedDocumentCount exists distinct";
const WRITES = `findOneAndRemove findByIdAndRemove updateOne updateMany replaceOne deleteOne deleteMany
  findOneAndUpdate findOneAndReplace findOneAndDelete findByIdAndUpdate findByIdAndDelete`;

/** Nobody replaces these, and the search for a model's schema may use up the steps of the value that asks. */
const OWN_METHODS = new Set(
  `${READS} ${WRITES} create save insertMany bulkWrite aggregate exec lean populate select sort skip limit session`.split(
    /\s+/,
  ),
);

const NO_FIELD = /(\)|#\d|\bmodels\.\w+)$/;
const MODEL = /([mM]odel\(\)|\bmodels\.\w+)$/;

/** Whether a value is a document, and not the model or a query. */
const DOCUMENT = /^(Hydrated)?Document\(\)|\.(find(One|ById)\w*|create|insertOne|save|hydrate)\(\)|[mM]odel\(\)\(\)/;

/** Whether a value belongs to a schema, which is then the first call on its path, as in `new Schema(…).methods`. */
function isOfSchema({ calls: [made] }: PackageValue, schema: LibraryCall): boolean {
  return made?.isWrittenAs(schema) ?? false;
}

function nameOfModel({ calls, path, annotated, heir }: PackageValue): string | undefined {
  const made = calls.find(({ name }) => name === "model" || name === "createForClass")?.argument(0);
  const type = annotated?.typeArguments[0] ?? heir;
  return made?.constant() ?? (made && declaredAs(made)) ?? /\bmodels\.(\w+)/.exec(path)?.[1] ?? type?.name();
}

function modelName({ receiver }: LibraryCall): string | undefined {
  return nameOfModel(receiver);
}

/** The call that made the schema of a model, a query or a document. */
function schemaOf(value: PackageValue, search: Search): LibraryCall | undefined {
  const model = nameOfModel(value);
  const schemaGiven = (call: LibraryCall): LibraryCall[] => call.argument(1).origins()[0]?.calls ?? [];
  const [given] = value.calls.filter(({ name }) => name === "model").flatMap(schemaGiven);
  if (given || model === undefined) return given;
  const isNamed = (call: LibraryCall): boolean => (call.argument(0).constant() ?? call.argument(0).name()) === model;
  return (
    search.calls(PACKAGES, "model").filter(isNamed).flatMap(schemaGiven)[0] ??
    search.calls(PACKAGES, "createForClass").find(isNamed)
  );
}

/** A schema is given its `methods` and `statics` in its options, by assignment or by a call. */
function membersOf(owner: PackageValue, name: string, search: Search): Expression[] {
  const schema = OWN_METHODS.has(name) ? undefined : schemaOf(owner, search);
  if (!schema) return [];
  const [table, adder] = DOCUMENT.test(owner.path) ? ["methods", "method"] : ["statics", "static"];
  const assigned = (key: string, to: string): Expression[] =>
    search
      .assignments(PACKAGES, key)
      .filter(({ receiver }) => receiver.path.endsWith(to) && isOfSchema(receiver, schema))
      .map(({ value }) => value);
  const added = search.calls(PACKAGES, adder).filter(({ receiver }) => isOfSchema(receiver, schema));
  const tables = [
    schema.argument(1).property(table),
    ...assigned(table, ")"),
    ...added.map((call) => call.argument(0)),
  ];
  return [
    ...tables.map((each) => each.property(name)),
    ...assigned(name, `.${table}`),
    ...added.filter((call) => call.argument(0).constant() === name).map((call) => call.argument(1)),
  ].filter((member) => member.isFunction());
}

/** The names of the operations whose middleware a call runs, in order. */
function operationsOf({ name }: LibraryCall): string[] {
  if (/^(\$?save|create|insertOne)$/.test(name)) return ["validate", "save"];
  if (name.endsWith("where")) return ["find"];
  return [name === "exists" ? "findOne" : name.replace("ById", "One")];
}

/** Whether `pre` or `post` adds its function to this operation, of a document or of a query. */
function isAddedTo(added: LibraryCall, operation: string, isOfDocument: boolean): boolean {
  const names = added.argument(0).elements();
  if (!names.some((name) => name.constant() === operation || name.pattern()?.test(operation))) return false;
  if (/^(aggregate|insertMany|bulkWrite)$/.test(operation)) return true;
  const options = added.arguments.length > 2 ? added.argument(1) : undefined;
  const [document, query] = [options?.property("document"), options?.property("query")];
  if (!isOfDocument) return Boolean(query?.isTrue()) || !(document?.isGiven() || query?.isGiven());
  return /^(updateOne|deleteOne)$/.test(operation) ? Boolean(document?.isTrue()) : !document?.isFalse();
}

/** Whether a `post` hook handles errors, which it does if it takes three parameters or its options say so. */
function handlesError(added: LibraryCall): boolean {
  const isSaid = added.arguments.length > 2 && added.argument(1).property("errorHandler").isTrue();
  return (
    added.name === "post" &&
    (isSaid ||
      added.arguments
        .at(-1)!
        .parameters()
        .filter((each) => each.name() !== "this").length === 3)
  );
}

function middleware(call: LibraryCall, search: Search): Script {
  const schema = schemaOf(call.receiver, search);
  const added = schema ? search.calls(PACKAGES, "pre post").filter(({ receiver }) => isOfSchema(receiver, schema)) : [];
  const around = (operation: string, isOfDocument: boolean, inner: Script = []): Script => {
    const fitting = added.filter((each) => isAddedTo(each, operation, isOfDocument));
    const runs = (name: string, onError = false): Script =>
      fitting
        .filter((each) => each.name === name && handlesError(each) === onError)
        .map((each) => ({
          ...hook(each.arguments.at(-1)!, `${name} ${operation}`, each.parameter(0)),
          // These run with the document as `this`, which is the value that the call passes to callbacks.
          ...(isOfDocument && { self: call.parameter(0) }),
        }));
    const failing = runs("post", true);
    const after = failing.length > 0 ? [choice(`${operation} fails`, failing, runs("post"))] : runs("post");
    return [...runs("pre"), ...inner, ...after];
  };
  return operationsOf(call).flatMap((operation) => {
    if (/^(validate|save)$/.test(operation)) return around(operation, true);
    // A document's own `updateOne` and `deleteOne` send a query, which has its middleware too.
    const ofQuery = around(operation, false);
    const isOfDocument = /^(updateOne|deleteOne)$/.test(operation) && DOCUMENT.test(call.receiver.path);
    return isOfDocument ? around(operation, true, ofQuery) : ofQuery;
  });
}

function declaredTables(search: Search): TableNames[] {
  const names = (model: string | undefined, collection: string | undefined): TableNames => [
    model,
    collection ?? pluralOf(model)?.toLowerCase(),
  ];
  const models = search
    .calls(PACKAGES, "model")
    .filter((call) => call.arguments.length > 1)
    .map((call) => {
      const options = call.argument(1).origins()[0]?.calls[0]?.argument(1);
      const collection = call.argument(2).constant() ?? options?.property("collection").constant();
      return [call.heldAs(), ...names(call.argument(0).constant(), collection)];
    });
  // An injected model is known by its type argument, which by convention is `CatDocument` for the class `Cat`.
  const classes = search
    .decorated(["@nestjs/mongoose"], "Schema")
    .map(({ owner, decorator }) => [
      ...names(owner.name(), decorator.argument(0).property("collection").constant()),
      `${owner.name()}Document`,
    ]);
  return [...models, ...classes];
}

const querying = { subject: modelName, runs: middleware } satisfies Partial<Row>;

export const mongoose: Library = {
  name: "Mongoose",
  family: "Databases",
  packages: PACKAGES,
  system: "database",
  members: membersOf,
  tables: { all: declaredTables },
  rows: [
    { ...querying, methods: READS, effect: "read", isLazy: true },
    { ...querying, methods: "where $where", on: MODEL, effect: "read", isLazy: true, label: () => "find" },
    { ...querying, methods: "aggregate", effect: aggregation, isLazy: true },
    { ...querying, methods: "create save insertOne insertMany bulkSave bulkWrite", effect: "write" },
    { ...querying, methods: WRITES, effect: "write", change: changeWithOptions, isLazy: true },
    { ...querying, methods: "save $save updateOne replaceOne deleteOne", onResult: true, effect: "write" },
    // Earlier versions have these. A list in a document has a `remove` too, which only changes that list.
    { ...querying, methods: "update remove", on: NO_FIELD, effect: "write" },
    { ...querying, methods: "update remove", on: NO_FIELD, onResult: true, effect: "write" },
    { methods: "populate", onResult: true, effect: "read", subject: (call) => call.argument(0).constant() },
    { methods: "populate", on: /([mM]odel|^(Hydrated)?Document)\(\)$/, effect: "read" },
    {
      methods:
        "createCollection createCollections createIndexes ensureIndexes syncIndexes cleanIndexes dropCollection dropDatabase",
      effect: "write",
      subject: modelName,
    },
    { methods: "diffIndexes listDatabases", effect: "read", subject: modelName },
    ...collectionRows(modelName, /([mM]odel\(\)|\bmodels\.\w+|\.collection(\(\))?|[cC]onnection(\(\))?|\.db)$/),
    {
      methods:
        "connect createConnection asPromise openUri disconnect close destroy startSession endSession init validate $validate",
      noise: true,
    },
    { methods: "transaction withTransaction withSession", callback: "now", noise: true },
    { methods: "commitTransaction abortTransaction", effect: "write" },
    { methods: "Schema pre post method static", noise: true, callback: "never" },
    { methods: "sort slice", noise: true },
    { methods: "*", noise: true },
  ],
};
