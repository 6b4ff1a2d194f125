import { Router } from "express";
import { requireCustomer } from "./auth.js";
import { OrderService } from "./orders.js";

const orders = new OrderService();

export const orderRoutes = Router();

orderRoutes.use(requireCustomer);

orderRoutes.get("/", async (_request, response) => {
  response.json(await orders.list(response.locals.customerId));
});

orderRoutes.post("/", async (request, response) => {
  const order = await orders.place(response.locals.customerId, request.body.card);
  response.status(201).json(order);
});
