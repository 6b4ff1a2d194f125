import type { Library } from "../model.js";
import { mcp } from "./mcp.js";
import { orpc } from "./orpc.js";
import { pothos } from "./pothos.js";
import { resolvers } from "./resolvers.js";
import { socketIo } from "./socket-io.js";
import { tsRest } from "./ts-rest.js";

export const RPC: Library[] = [orpc, tsRest, resolvers, pothos, socketIo, mcp];
