// The application that the catalogue's tests describe.
export const APP = {
  "src/app.ts": `import express from "express";
import { orders } from "./orders";
import { db } from "./parts";
export const app = express();
app.use("/orders", orders);
app.get("/health", async (_req, res) => res.json(await db.check.findFirst()));
app.post("/hooks", async (_req, res) => res.json(await db.hook.create({})));
`,
  "src/parts.ts": `import { PrismaClient } from "@prisma/client";
import { Queue } from "bullmq";
export const db = new PrismaClient();
export const mail = new Queue("mail");
export function auth(req: any, res: any, next: any) {
  if (!req.user) return res.status(401).end();
  next();
}
export function owner(user: any) {
  if (!user.owns) throw new Error("no");
}
export async function place() {
  await db.order.create({});
  await mail.add("receipt", {});
}
`,
  "src/orders.ts": `import { Router } from "express";
import { auth, db, owner, place } from "./parts";
declare const plugin: any;
export const orders = Router();
orders.get("/", auth, async (_req, res) => res.json(await db.order.findMany()));
orders.post("/", auth, async (_req, res) => res.json(await place()));
orders.delete("/:id", auth, async (req, res) => {
  owner(req.user);
  res.json(await db.order.delete({}));
});
`,
  "src/worker.ts": `import { Worker } from "bullmq";
export const worker = new Worker("mail", async () => {
  await fetch("https://api.post.example/letters", { method: "POST" });
});
`,
};

export const ALL_REGIONS = "# All\n\n<!-- seqdoc:map -->\n\n<!-- seqdoc:entries -->\n\n<!-- seqdoc:systems -->\n";
