import { drizzle } from "./drizzle.js";
import { knex } from "./knex.js";
import { kysely } from "./kysely.js";
import { mongoose } from "./mongoose.js";
import { pg } from "./pg.js";
import { prisma } from "./prisma.js";
import { redis } from "./redis.js";
import { remember } from "./remember.js";
import { sequelize } from "./sequelize.js";
import { sqlite } from "./sqlite.js";
import { typeorm } from "./typeorm.js";
import type { Library } from "../model.js";

export const DATABASES: Library[] = [
  prisma,
  drizzle,
  kysely,
  knex,
  typeorm,
  sequelize,
  mongoose,
  pg,
  sqlite,
  redis,
  remember,
];
