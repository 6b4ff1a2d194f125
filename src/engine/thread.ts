// Runs the compiler on a worker thread for the command line. That lets it load while the pages are read, keeps `serve`
// responsive, and turns running out of memory into an error that can be reported.
import { Worker } from "node:worker_threads";
import { createBirpc } from "birpc";
import { once } from "../base/collections.js";
import { SeqdocError } from "../base/error.js";
import type { Config } from "../config/config.js";
import type { AnalysisClient } from "./client.js";
import { channelOver } from "./messages.js";
import type { Local, Remote } from "./worker.js";

const TOO_LARGE = "The sources do not fit in memory. Narrow `sources`, or raise --max-old-space-size in NODE_OPTIONS.";

/** The ticket of the question to abort. It is in shared memory, because a busy thread reads no messages. */
const aborted = new Int32Array(new SharedArrayBuffer(4));
let tickets = 0;
/** The progress callback of each pending question, by its ticket. */
const watchers = new Map<number, ((doing: string) => void) | undefined>();

export const startThread = once(() => {
  const worker = new Worker(new URL("./worker.js", import.meta.url), {
    workerData: aborted,
    resourceLimits: { maxYoungGenerationSizeMb: 96 },
  });
  const remote = createBirpc<Remote, Local>(
    { progress: (ticket, doing) => watchers.get(ticket)?.(doing) },
    channelOver(worker),
  );
  let failure: Error | undefined;
  worker.on("error", (error: NodeJS.ErrnoException) => {
    failure = error.code === "ERR_WORKER_OUT_OF_MEMORY" ? new SeqdocError(TOO_LARGE) : error;
    remote.$close(failure);
  });
  worker.unref();
  let pending = 0;

  /** The thread keeps the process alive only while a call is pending. */
  return async <Result>(call: (functions: typeof remote) => Promise<Result>): Promise<Result> => {
    if (pending++ === 0) worker.ref();
    try {
      return await call(remote);
    } catch (error) {
      throw failure ?? error;
    } finally {
      if (--pending === 0) worker.unref();
    }
  };
});

export async function openThreadClient(config: Config, isCached: boolean): Promise<AnalysisClient> {
  const onThread = startThread();
  const id = await onThread((remote) => remote.open(config, isCached));
  return {
    ask(name, args, signal, onProgress) {
      signal?.throwIfAborted();
      const ticket = ++tickets;
      const abort = (): void => void Atomics.store(aborted, 0, ticket);
      signal?.addEventListener("abort", abort);
      watchers.set(ticket, onProgress);
      return onThread((remote) => remote.ask(id, name, args, ticket)).finally(() => {
        signal?.removeEventListener("abort", abort);
        watchers.delete(ticket);
      });
    },
    divide: (texts) => onThread((remote) => remote.divide(id, texts)),
    status: () => onThread((remote) => remote.status(id)),
    snapshot: (earlier) => onThread((remote) => remote.snapshot(id, earlier)),
    close: () => onThread((remote) => remote.close(id)),
  };
}
