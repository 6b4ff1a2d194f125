import express from "express";
import { orderRoutes } from "./routes.js";

export const app = express();

app.use(express.json());
app.use("/api/orders", orderRoutes);
