import type { NextFunction, Request, Response } from "express";
import { db } from "./db.js";
import { Unauthorized } from "./errors.js";

export async function requireCustomer(request: Request, response: Response, next: NextFunction): Promise<void> {
  const token = request.headers.authorization?.replace("Bearer ", "") ?? "";
  const session = await db.session.findUnique({ where: { token, expiresAt: { gt: new Date() } } });
  if (!session) throw new Unauthorized();
  response.locals.customerId = session.customerId;
  next();
}
