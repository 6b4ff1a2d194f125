import type { LibraryCall } from "../code.js";
import type { Library } from "../model.js";
import { sqlRow } from "./sql.js";

function modelOf({ receiver }: LibraryCall): string | undefined {
  const [, model, delegate] = /\.(\w+)$|(\w+)Delegate\(\)$/.exec(receiver.path) ?? [];
  return model ?? delegate?.replace(/^./, (first) => first.toLowerCase());
}

export const prisma: Library = {
  name: "Prisma",
  family: "Databases",
  packages: ["@prisma/client"],
  system: "database",
  generated: { exports: ["PrismaClient", "Prisma"], signature: "@prisma/client/runtime" },
  rows: [
    {
      methods: "findUnique findUniqueOrThrow findFirst findFirstOrThrow findMany count aggregate groupBy",
      effect: "read",
      subject: modelOf,
    },
    {
      methods: "create createMany createManyAndReturn update updateMany updateManyAndReturn upsert delete deleteMany",
      effect: "write",
      subject: modelOf,
    },
    sqlRow("$queryRaw $queryRawUnsafe $executeRaw $executeRawUnsafe"),
    { methods: "$transaction", callback: "now", noise: true },
    { methods: "*", noise: true },
  ],
};
