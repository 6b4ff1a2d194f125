import { list } from "../../src/index.js";
import { makeProject } from "../support/project.js";

export const SERVER = `import express from "express";
import { PrismaClient } from "@prisma/client";
export const db = new PrismaClient();
export const app = express();
`;

export async function entriesOf(source, options = {}) {
  const { root } = makeProject(typeof source === "string" ? { "main.ts": SERVER + source } : source);
  return (await list({ root, cache: false, footprint: true, ...options })).entries;
}

/** The footprint of a route whose handler has this body. */
export async function footprintOf(body, declarations = "") {
  const [entry] = await entriesOf(`${declarations}\napp.post("/it", async (req: any, res: any) => { ${body} });`);
  return entry.footprint;
}
