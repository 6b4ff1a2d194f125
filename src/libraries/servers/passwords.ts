import type { Library } from "../model.js";

/** These calls are worth drawing, but they reach no other system although they are awaited. */
export const passwords: Library = {
  name: "Password hashes",
  family: "Servers",
  packages: ["bcrypt", "bcryptjs", "argon2", "@node-rs/bcrypt", "@node-rs/argon2"],
  rows: [{ methods: "genSalt genSaltSync getRounds", noise: true }, { methods: "*" }],
};
