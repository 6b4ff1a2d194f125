// The other end of `thread.ts`.
import { parentPort } from "node:worker_threads";
import { SeqdocError } from "../base/error.js";
import { openInquiry, type Inquiry } from "../cache/inquiry.js";
import type { Reply, Request } from "./thread.js";

let inquiry: Inquiry;

parentPort!.on("message", async ({ open, name, args }: Request) => {
  let reply: Reply;
  try {
    if (open) inquiry = openInquiry(...open);
    // As text, since a deeply nested answer cannot be cloned.
    reply = { answered: JSON.stringify(await inquiry(name, args)) };
  } catch (error) {
    reply =
      error instanceof SeqdocError
        ? { refused: { reason: error.reason, file: error.file, line: error.line } }
        : { failed: error };
  }
  parentPort!.postMessage(reply);
});
