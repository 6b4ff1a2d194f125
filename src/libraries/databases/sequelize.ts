import type { Expression, LibraryCall } from "../code.js";
import type { Library } from "../model.js";
import { sqlRow } from "./sql.js";

const WRITES = "save update destroy restore increment decrement upsert bulkCreate findOrCreate findCreateFind truncate";

function modelName({ receiver }: LibraryCall): string | undefined {
  return (
    receiver.heir?.name() ??
    receiver.calls
      .find(({ name }) => /^(define|model)$/.test(name))
      ?.argument(0)
      .constant()
  );
}

function instanceOf({ receiver }: LibraryCall): Expression | undefined {
  return receiver.heir?.instance();
}

export const sequelize: Library = {
  name: "Sequelize",
  family: "Databases",
  packages: ["sequelize", "sequelize-typescript", "@sequelize/core"],
  system: "database",
  rows: [
    { methods: "findByPk findOne", effect: "read", subject: modelName, returns: instanceOf },
    {
      methods: "findAll findAndCountAll count min max sum aggregate reload findOrBuild",
      effect: "read",
      subject: modelName,
    },
    { methods: "create", effect: "write", subject: modelName, returns: instanceOf },
    { methods: WRITES, effect: "write", subject: modelName },
    { methods: WRITES, onResult: true, effect: "write", subject: modelName },
    { methods: "build", noise: true, returns: instanceOf },
    { methods: "scope unscoped schema", noise: true, returns: ({ receiver }) => receiver.heir },
    sqlRow("query"),
    { methods: "transaction", callback: "now", noise: true },
    { methods: "*", when: ({ name }) => /^\$(get|count|has)$/.test(name), effect: "read", subject: modelName },
    { methods: "*", when: ({ name }) => /^\$(set|add|create|remove)$/.test(name), effect: "write", subject: modelName },
    { methods: "*", noise: true },
  ],
};
