// The other end of `thread.ts`.
import { parentPort } from "node:worker_threads";
import { SeqdocError } from "../base/error.js";
import { openClient, type AnalysisClient } from "./client.js";
import type { Reply, Request } from "./thread.js";

let client: AnalysisClient;

parentPort!.on("message", async ({ open, name, args }: Request) => {
  let reply: Reply;
  try {
    if (open) client = openClient(...open);
    // As text, since a deeply nested answer cannot be cloned.
    reply = { answered: JSON.stringify(await client(name, args)) };
  } catch (error) {
    reply =
      error instanceof SeqdocError
        ? { refused: { reason: error.reason, file: error.file, line: error.line } }
        : { failed: error };
  }
  parentPort!.postMessage(reply);
});
