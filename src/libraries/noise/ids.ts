import type { Library } from "../model.js";

export const ids: Library = {
  name: "Ids and hashes",
  family: "Noise",
  packages: [
    "uuid",
    "nanoid",
    "cuid",
    "@paralleldrive/cuid2",
    "ulid",
    "ulidx",
    "slugify",
    "node:crypto",
    "@noble/hashes",
    "@oslojs/*",
  ],
  rows: [{ methods: "*", noise: true }],
};
