// nestjs-cls keeps values for one request, and its plugin keeps the client of the running transaction.
import type { Expression, LibraryCall, PackageValue, Search } from "../code.js";
import { callbackResult, type Library } from "../model.js";

const STORE = ["nestjs-cls"];
/** For each adapter of the plugin, the package and the class of its client. */
const CLIENTS = {
  Prisma: ["@prisma/client", "PrismaClient"],
  TypeOrm: ["typeorm", "EntityManager"],
  Kysely: ["kysely", "Kysely"],
  Knex: ["knex", "Knex"],
} as const;

/** What the project sets under the same key. */
function stored(call: LibraryCall, search: Search): Expression[] {
  const key = call.argument(0).constant();
  const sets = key === undefined ? [] : search.callsBesideImport(STORE, "set");
  const given = sets.filter((each) => each.argument(0).constant() === key).map((each) => each.argument(1));
  return given.length > 0 ? given : [search.unknown];
}

function clientOf(owner: PackageValue, name: string, search: Search): Expression[] {
  if (name !== "tx" || owner.path !== "TransactionHost()") return [];
  const clients = Object.entries(CLIENTS)
    .filter(
      ([adapter]) =>
        search.calls([`@nestjs-cls/transactional-adapter-${adapter.toLowerCase()}`], `TransactionalAdapter${adapter}`)
          .length > 0,
    )
    .map(([, [name, type]]) => search.ofType(name, type));
  return clients.length > 0 ? clients : [search.unknown];
}

export const requestContext: Library = {
  name: "NestJS's request context",
  family: "Noise",
  packages: [...STORE, "@nestjs-cls/transactional"],
  members: clientOf,
  rows: [
    { methods: "get", noise: true, looksUp: true, returns: stored },
    {
      methods: "run runWith exit withTransaction withoutTransaction",
      noise: true,
      callback: "now",
      returns: callbackResult,
    },
    { methods: "*", noise: true },
  ],
};
