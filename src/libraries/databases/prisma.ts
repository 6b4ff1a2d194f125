import type { Expression, LibraryCall, PackageValue } from "../code.js";
import type { Library, Row } from "../model.js";
import { clientName, nestedEffects } from "./prisma-relations.js";
import { prismaTables } from "./prisma-schema.js";
import { sqlRow } from "./sql.js";

function modelAt({ path }: PackageValue): string | undefined {
  const [, model, delegate] = /\.(\w+)$|(\w+)Delegate\(\)$/.exec(path) ?? [];
  return model ?? (delegate && clientName(delegate));
}

function modelOf({ receiver }: LibraryCall): string | undefined {
  return modelAt(receiver);
}

/** The methods that `$extends` adds to the client or to a model. The last extension wins. */
function extensions(owner: PackageValue, name: string): Expression[] {
  const model = modelAt(owner);
  const holders = owner.calls
    .filter((call) => call.name === "$extends")
    .map((call) => call.argument(0))
    .flatMap((extension) =>
      model === undefined
        ? [extension.property("client")]
        : ["$allModels", model].map((each) => extension.property("model").property(each)),
    );
  return holders
    .map((holder) => holder.property(name))
    .filter((each) => each.isFunction())
    .slice(-1);
}

const querying = {
  isLazy: true,
  subject: modelOf,
  runs: (call, search) => nestedEffects(call, modelOf(call), search),
} satisfies Partial<Row>;

export const prisma: Library = {
  name: "Prisma",
  family: "Databases",
  packages: ["@prisma/client", "nestjs-prisma"],
  system: "database",
  generated: { exports: ["PrismaClient", "Prisma"], signature: "@prisma/client/runtime" },
  members: extensions,
  tables: prismaTables,
  rows: [
    {
      methods:
        "findUnique findUniqueOrThrow findFirst findFirstOrThrow findMany count aggregate groupBy findRaw aggregateRaw",
      effect: "read",
      ...querying,
    },
    {
      methods: "create createMany createManyAndReturn update updateMany updateManyAndReturn upsert delete deleteMany",
      effect: "write",
      ...querying,
    },
    {
      ...sqlRow("$queryRaw $queryRawUnsafe $queryRawTyped $executeRaw $executeRawUnsafe $runCommandRaw"),
      isLazy: true,
    },
    { methods: "$transaction", callback: "now", noise: true },
    { methods: "$extends", noise: true, callback: "never" },
    { methods: "defineExtension", noise: true, callback: "never", returns: (call) => call.argument(0) },
    { methods: "getExtensionContext", noise: true, returns: (call) => call.argument(0) },
    { methods: "$connect $disconnect", noise: true },
    { methods: "*", noise: true },
  ],
};
