import type { Library } from "../model.js";
import { sqlRow } from "./sql.js";

export const pg: Library = {
  name: "pg and SQL tags",
  family: "Databases",
  packages: ["pg", "postgres", "@vercel/postgres", "@neondatabase/serverless", "mysql2", "slonik"],
  system: "database",
  rows: [
    sqlRow("query execute unsafe"),
    sqlRow("() sql", { when: ({ isPromised }) => isPromised }),
    { methods: "begin transaction", callback: "now", noise: true },
    { methods: "Pool Client () sql connect getConnection release createPool neon", noise: true },
  ],
};
