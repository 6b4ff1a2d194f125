import type { Expression, LibraryCall } from "../code.js";
import type { Library } from "../model.js";
import { sqlRow } from "./sql.js";

const BUILDER = /QueryBuilder\(\)/;

/** A repository is of one entity, and a manager is told which with each call. */
function entityOf(call: LibraryCall): Expression | undefined {
  const { annotated, heir, calls, path } = call.receiver;
  const picked = calls.findLast(({ name }) => name.endsWith("Repository"))?.argument(0);
  if (picked) return picked;
  if (path.startsWith("BaseEntity")) return heir?.class();
  if (/Repository\(\)(?!\.manager)/.test(path)) return annotated?.typeArguments[0];
  const given = call.argument(0);
  return /^[A-Z]/.test(given.name() ?? "") ? given.class() : undefined;
}

function entityName(call: LibraryCall): string | undefined {
  return entityOf(call)?.name();
}

export const typeorm: Library = {
  name: "TypeORM",
  family: "Databases",
  packages: ["typeorm"],
  system: "database",
  rows: [
    { methods: "createQueryBuilder", verb: "read", label: () => "select", subject: entityName },
    { methods: "insert update delete softDelete restore", on: BUILDER, verb: "write", subject: entityName },
    { methods: "from into", on: BUILDER, noise: true, subject: entityName },
    {
      methods:
        "execute getOne getOneOrFail getMany getManyAndCount getCount getExists getRawOne getRawMany getRawAndEntities stream",
      on: BUILDER,
      executes: true,
    },
    {
      methods: "findOne findOneBy findOneOrFail findOneByOrFail preload",
      effect: "read",
      subject: entityName,
      returns: (call) => entityOf(call)?.instance(),
    },
    {
      methods: "find findBy findAndCount findAndCountBy count countBy exists existsBy sum average minimum maximum",
      effect: "read",
      subject: entityName,
    },
    {
      methods:
        "save insert update upsert delete remove softDelete softRemove restore recover increment decrement clear",
      effect: "write",
      subject: entityName,
    },
    sqlRow("query"),
    { methods: "create merge", noise: true, returns: (call) => entityOf(call)?.instance() },
    { methods: "transaction", callback: "now", noise: true },
    { methods: "*", noise: true },
  ],
};
