import type { Library } from "../model.js";

/** They are awaited, and a reader looks for them, but they reach no other system. */
export const passwords: Library = {
  name: "Password hashes",
  family: "Servers",
  packages: ["bcrypt", "bcryptjs", "argon2", "@node-rs/bcrypt", "@node-rs/argon2"],
  rows: [{ methods: "genSalt genSaltSync getRounds", noise: true }, { methods: "*" }],
};
