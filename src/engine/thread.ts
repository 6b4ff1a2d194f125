// The command line runs the compiler on a thread of its own. It loads while the pages are read, `serve` keeps
// answering meanwhile, and running out of memory is an error that can be reported.
import { once as nextEvent } from "node:events";
import { Worker } from "node:worker_threads";
import { once } from "../base/collections.js";
import { SeqdocError } from "../base/error.js";
import type { Answered, AnalysisClient } from "./client.js";
import type { Config } from "../config/load.js";

export interface Request {
  /** Given with a client's first question. */
  open?: [Config, boolean];
  name: Parameters<AnalysisClient>[0];
  args: unknown[];
}

export type Reply =
  { answered: string } | { refused: { reason: string; file?: string; line?: number } } | { failed: unknown };

export const startThread = once(() => {
  const worker = new Worker(new URL("./worker.js", import.meta.url), {
    resourceLimits: { maxYoungGenerationSizeMb: 96 },
  });
  worker.unref();
  return worker;
});

let queue: Promise<unknown> = Promise.resolve();

export function openThreadClient(config: Config, mayReuse: boolean): AnalysisClient {
  let open: Request["open"] = [config, mayReuse];
  return (name, args) => {
    const request = { open, name, args };
    open = undefined;
    const answered = queue.then(() => ask(request));
    queue = answered.catch(() => {});
    return answered;
  };
}

async function ask(request: Request): Promise<Answered> {
  const worker = startThread();
  worker.ref();
  worker.postMessage(request);
  const [reply] = (await nextEvent(worker, "message").catch((error) => {
    if (error.code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
    throw new SeqdocError(
      "The sources do not fit in memory. Narrow `sources`, or raise --max-old-space-size in NODE_OPTIONS.",
    );
  })) as [Reply];
  worker.unref();
  if ("answered" in reply) return JSON.parse(reply.answered);
  if ("failed" in reply) throw reply.failed;
  const { reason, file, line } = reply.refused;
  throw new SeqdocError(reason, file === undefined ? undefined : { file, line });
}
