// Prisma 8, whose client shares nothing with that of earlier versions.
import type { Expression, LibraryCall, PackageValue } from "../code.js";
import type { Action, Library, Row } from "../model.js";
import { actionOf, changeOf } from "../verbs.js";
import { prismaTables } from "./prisma-schema.js";
import { statementIn, type Statement } from "./sql.js";

/** A model's collection. Its callbacks' parameters are excluded, since they only build parts of the query. */
const COLLECTION = /(\borm(\(\))?\.|^Collection\(\))(?!.*#\d)/;

/** `User` in `db.orm.public.User.where()`, and `user` in `db.sql.public.user.select()`. */
function namedIn({ path }: PackageValue, lane: string): string | undefined {
  const [, names = ""] = new RegExp(`\\b${lane}(?:\\(\\))?((?:\\.[\\w$]+\\b(?!\\())+)`).exec(path) ?? [];
  return (
    names
      .replace(/\.(prepared|using)$/, "")
      .split(".")
      .at(-1) || undefined
  );
}

/** What the call's plan does. A prepared statement got its plan from a callback. */
function planOf(call: LibraryCall): Partial<Statement> & { action: Action } {
  const prepared = call.receiver.calls.findLast(({ name }) => name === "prepare");
  const [plan] = (prepared?.arguments.at(-1)?.returned(prepared.parameter(0)) ?? call.argument(0)).origins();
  const links = plan?.calls ?? [];
  const raw = links.find(({ name }) => name === "sql");
  if (raw) return statementIn(raw.argument(0)) ?? { action: "unknown" };
  const verb = links.findLast(({ name }) => actionOf(name) === "write")?.name;
  if (!plan || !links.some(({ name }) => /^(build|all|first|aggregate)$/.test(name) || name === verb))
    return { action: "unknown" };
  const from = links.find(({ name }) => name === "from")?.argument(0);
  const table = from?.constant() ?? namedIn(plan, "sql") ?? namedIn(plan, "orm");
  const upserts = links.some(({ name }) => /^(onConflict|doUpdate)/.test(name));
  return verb
    ? { action: "write", verb, table, change: upserts ? undefined : changeOf(verb) }
    : { action: "read", verb: "select", table };
}

/** The methods of the classes that `orm({ collections })` is given. */
function customMethods(owner: PackageValue, name: string): Expression[] {
  const [made, model] = [owner.calls[0], namedIn(owner, "orm")];
  if (!made || model === undefined || !COLLECTION.test(owner.path)) return [];
  const methods = made.argument(0).property("collections").property(model).methods();
  return methods.filter((method) => method.name() === name);
}

const querying = { on: COLLECTION, subject: ({ receiver }) => namedIn(receiver, "orm") } satisfies Partial<Row>;

export const prismaOrm: Library = {
  name: "Prisma 8",
  family: "Databases",
  packages: ["@prisma/orm-*"],
  system: "database",
  tables: prismaTables,
  members: customMethods,
  rows: [
    { methods: "*", on: /\.prepared$/, noise: true },
    { methods: "*", on: /\.(all|\w+All)\(\)$/, noise: true },
    { ...querying, methods: "all", effect: "read", isLazy: true },
    { ...querying, methods: "first firstOrThrow aggregate", effect: "read" },
    {
      ...querying,
      methods: `create createAll createAndCount upsert update updateFirst updateAll updateAndCount delete deleteFirst
        deleteAll deleteAndCount`,
      effect: "write",
      callback: "now",
    },
    {
      methods: "query execute",
      effect: (call) => planOf(call).action,
      change: (call) => planOf(call).change,
      label: (call) => planOf(call).verb,
      subject: (call) => planOf(call).table,
    },
    { methods: "transaction prepare", callback: "now", noise: true },
    { methods: "connect close runtime", noise: true },
    { methods: "*", noise: true, callback: "now" },
  ],
};
