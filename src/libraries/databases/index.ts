import { cloudflare } from "./cloudflare.js";
import { drizzle } from "./drizzle.js";
import { firestore } from "./firestore.js";
import { knex } from "./knex.js";
import { kysely } from "./kysely.js";
import { mikroOrm } from "./mikro-orm.js";
import { mongodb } from "./mongodb.js";
import { mongoose } from "./mongoose.js";
import { pg } from "./pg.js";
import { prismaOrm } from "./prisma-orm.js";
import { prisma } from "./prisma.js";
import { redis } from "./redis.js";
import { remember } from "./remember.js";
import { sequelize } from "./sequelize.js";
import { sqlite } from "./sqlite.js";
import { supabase } from "./supabase.js";
import { typeorm } from "./typeorm.js";
import type { Library } from "../model.js";

export const DATABASES: Library[] = [
  prisma,
  prismaOrm,
  drizzle,
  kysely,
  knex,
  typeorm,
  sequelize,
  mikroOrm,
  mongoose,
  mongodb,
  pg,
  sqlite,
  redis,
  firestore,
  supabase,
  cloudflare,
  remember,
];
