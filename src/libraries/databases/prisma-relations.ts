// The other tables that one query of Prisma writes or reads through its relations.
import type { Expression, LibraryCall, Search } from "../code.js";
import type { FurtherEffect } from "../runs.js";
import { changeOf } from "../verbs.js";
import { prismaModels, type PrismaModel } from "./prisma-schema.js";

const WRITES = /^(create|createMany|connectOrCreate|update|updateMany|upsert|delete|deleteMany)$/;
/** These change a foreign key, and so write the table that holds it. */
const LINKS = /^(connect|disconnect|set)$/;
const MOST_NESTING = 5;

export function clientName(model: string): string {
  return model.replace(/^./, (first) => first.toLowerCase());
}

export function nestedEffects(call: LibraryCall, model: string | undefined, search: Search): FurtherEffect[] {
  const options = call.argument(0);
  const find = (name: string | undefined): PrismaModel | undefined =>
    prismaModels(search).find((each) => clientName(each.name) === clientName(name ?? ""));

  /** The model that a relation's field refers to. With no schema, the field's name is used. */
  function relationOf(owner: string | undefined, field: string): string | undefined {
    const declared = find(owner);
    return declared ? find(declared.fields.get(field)?.type)?.name : field;
  }

  function isKeyedBy(owner: string | undefined, field: string, other: string): boolean {
    const declared = find(owner);
    const fields = [...(find(other)?.fields.values() ?? [])];
    return (
      !declared?.fields.get(field)?.holdsKey && fields.some(({ type, holdsKey }) => holdsKey && type === declared?.name)
    );
  }

  function written(owner: string | undefined, holder: Expression, depth: number): FurtherEffect[] {
    const rows = depth === 0 ? ["data", "create", "update"].map((key) => holder.property(key)) : rowsIn(holder);
    return rows.flatMap(fieldsOf).flatMap(({ name: field, value }) => {
      const other = relationOf(owner, field);
      if (!other) return [];
      return fieldsOf(value).flatMap(({ name: label, value: given }): FurtherEffect[] => {
        const isWrite = WRITES.test(label) || (LINKS.test(label) && isKeyedBy(owner, field, other));
        if (!isWrite || given.isFalse()) return [];
        const change = LINKS.test(label) ? "update" : label === "connectOrCreate" ? undefined : changeOf(label);
        const inner = depth < MOST_NESTING && WRITES.test(label) ? written(other, given, depth + 1) : [];
        return [{ kind: "effect", action: "write", label, subject: clientName(other), change, given }, ...inner];
      });
    });
  }

  function read(owner: string | undefined, holder: Expression, depth: number): FurtherEffect[] {
    if (depth > MOST_NESTING || !holder.isObject()) return [];
    const fields = ["include", "select"].flatMap((key) => fieldsOf(holder.property(key)));
    return fields.flatMap(({ name, value: given }): FurtherEffect[] => {
      const other = find(owner) && relationOf(owner, name);
      if (!other || given.isFalse()) return [];
      return [
        { kind: "effect", action: "read", label: "include", subject: clientName(other), given },
        ...read(other, given, depth + 1),
      ];
    });
  }

  return options.isObject() ? [...written(model, options, 0), ...read(model, options, 0)] : [];
}

function fieldsOf(object: Expression): { name: string; value: Expression }[] {
  return object.isObject() ? object.elements().flatMap((each) => each.members()) : [];
}

/** The rows of a nested write, which are given directly or under `data`, `create` or `update`. */
function rowsIn(given: Expression): Expression[] {
  return given.elements().flatMap((each) => [each, ...["data", "create", "update"].map((key) => each.property(key))]);
}
