import type { Expression, LibraryCall, PackageValue } from "../code.js";
import type { Library, TableNames } from "../model.js";
import { NOT_WAITED_FOR } from "./queries.js";
import { sqlRow } from "./sql.js";

function modelAt({ path }: PackageValue): string | undefined {
  const [, model, delegate] = /\.(\w+)$|(\w+)Delegate\(\)$/.exec(path) ?? [];
  return model ?? delegate?.replace(/^./, (first) => first.toLowerCase());
}

function modelOf({ receiver }: LibraryCall): string | undefined {
  return modelAt(receiver);
}

/** The methods that `$extends` adds to the client or to a model. The last extension counts. */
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

function modelsIn(schema: string): TableNames[] {
  const blocks = schema.replace(/\/\/.*/g, "").matchAll(/^\s*(?:model|view)\s+(\w+)\s*\{(.*?)^\s*\}/gms);
  return Array.from(blocks, ([, model, body]) => [model, /@@map\(\s*(?:name\s*:\s*)?"([^"]+)"/.exec(body!)?.[1]]);
}

export const prisma: Library = {
  name: "Prisma",
  family: "Databases",
  packages: ["@prisma/client", "nestjs-prisma"],
  system: "database",
  generated: { exports: ["PrismaClient", "Prisma"], signature: "@prisma/client/runtime" },
  members: extensions,
  tables: { files: "*.prisma", all: (_search, schemas) => schemas.flatMap(modelsIn) },
  rows: [
    {
      methods:
        "findUnique findUniqueOrThrow findFirst findFirstOrThrow findMany count aggregate groupBy findRaw aggregateRaw",
      effect: "read",
      isLazy: true,
      subject: modelOf,
    },
    {
      methods: "create createMany createManyAndReturn update updateMany updateManyAndReturn upsert delete deleteMany",
      effect: "write",
      isLazy: true,
      subject: modelOf,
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
    NOT_WAITED_FOR,
  ],
};
