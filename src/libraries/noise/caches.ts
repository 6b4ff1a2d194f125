import type { Expression, LibraryCall, Search } from "../code.js";
import type { Library } from "../model.js";

const PACKAGES = ["lru-cache", "quick-lru", "tiny-lru", "node-cache", "@isaacs/ttlcache"];

/** What the project puts in the same cache. */
function stored({ receiver }: LibraryCall, search: Search): Expression[] {
  const sets = search.callsBesideImport(PACKAGES, "set").filter((call) => call.receiver.isOfSameObject(receiver));
  return sets.length > 0 ? sets.map((call) => call.argument(1)) : [search.unknown];
}

export const caches: Library = {
  name: "Caches in memory",
  family: "Noise",
  packages: PACKAGES,
  rows: [
    { methods: "get peek", noise: true, looksUp: true, returns: stored },
    { methods: "*", noise: true },
  ],
};
