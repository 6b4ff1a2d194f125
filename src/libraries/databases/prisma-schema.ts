// What a `.prisma` file says of its models.
import { remember } from "../../base/collections.js";
import type { Search } from "../code.js";
import type { Tables } from "../model.js";

interface Field {
  type: string;
  /** Whether it is a relation whose foreign key is in this model's table. */
  holdsKey: boolean;
}

export interface PrismaModel {
  name: string;
  table?: string;
  fields: Map<string, Field>;
}

const FILES = "*.prisma";
const parsed = new WeakMap<Search, PrismaModel[]>();

function modelsIn(schema: string): PrismaModel[] {
  const blocks = schema.replace(/\/\/.*/g, "").matchAll(/^\s*(?:model|view)\s+(\w+)\s*\{(.*?)^\s*\}/gms);
  return Array.from(blocks, ([, name = "", body = ""]) => ({
    name,
    table: /@@map\(\s*(?:name\s*:\s*)?"([^"]+)"/.exec(body)?.[1],
    fields: new Map(
      Array.from(body.matchAll(/^\s*(\w+)[ \t]+(\w+)(.*)/gm), ([, field = "", type = "", rest = ""]) => [
        field,
        { type, holdsKey: /\bfields\s*:/.test(rest) },
      ]),
    ),
  }));
}

export function prismaModels(search: Search): PrismaModel[] {
  return remember(parsed, search, () => search.texts(FILES).flatMap(modelsIn));
}

export const prismaTables: Tables = { all: (search) => prismaModels(search).map(({ name, table }) => [name, table]) };
