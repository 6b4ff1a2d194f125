import type { Library } from "../model.js";

export const schemas: Library = {
  name: "Schemas",
  family: "Noise",
  packages: [
    "zod",
    "valibot",
    "yup",
    "joi",
    "io-ts",
    "ajv",
    "arktype",
    "superstruct",
    "class-validator",
    "validator",
    "@sinclair/typebox",
    "@conform-to/*",
    "drizzle-zod",
    "zod-form-data",
    "zod-validation-error",
  ],
  rows: [{ methods: "*", noise: true }],
};
