// Work that is worth drawing, but that reaches no other system although it is awaited.
import type { Library } from "../model.js";

export const passwords: Library = {
  name: "Password hashes",
  family: "Servers",
  packages: ["bcrypt", "bcryptjs", "argon2", "@node-rs/bcrypt", "@node-rs/argon2"],
  rows: [{ methods: "genSalt genSaltSync getRounds", noise: true }, { methods: "*" }],
};

export const credentials: Library = {
  name: "Passkeys and one-time codes",
  family: "Servers",
  packages: ["@simplewebauthn/server", "otplib", "otpauth", "speakeasy"],
  rows: [{ methods: "*" }],
};

/** Their `load` and `save` take and give bytes. */
export const documents: Library = {
  name: "Documents in memory",
  family: "Servers",
  packages: ["pdf-lib", "@cantoo/pdf-lib", "jszip", "satori"],
  rows: [{ methods: "*" }],
};
