// The worker thread that `thread.ts` starts.
import { setFlagsFromString } from "node:v8";
import { parentPort, workerData } from "node:worker_threads";
import { createBirpc } from "birpc";
import { once } from "../base/collections.js";
import type { Analysis } from "../flow/analysis.js";
import { openClient, type Answered, type Session } from "./client.js";
import { channelOver } from "./messages.js";

/**
 * Turns off V8's inlining. Tracing runs thousands of functions for a few seconds, and V8 then optimises them so much
 * sooner that a run takes a seventh less time. It slows parsing of a whole project, so only some questions set it. The
 * flag affects the whole process, so the API does not set it.
 */
const tuneForTracing = once(() => {
  setFlagsFromString("--no-turbo-inlining");
  // By default the heap may grow to several times what is in use, which on a large application is gigabytes.
  setFlagsFromString("--heap-growing-percent=50");
});

const sessions = new Map<number, Session>();
let opened = 0;
const aborted: Int32Array = workerData;

const remote = {
  open(...args: Parameters<typeof openClient>): number {
    sessions.set(++opened, openClient(...args));
    return opened;
  },
  ask(id: number, name: keyof Analysis, args: unknown[], ticket: number): Answered {
    if (name === "find" || name === "flow" || name === "catalogue" || name === "review") tuneForTracing();
    const throwIfAborted = (): void => {
      if (Atomics.load(aborted, 0) === ticket) throw new Error("The question was aborted.");
    };
    return sessions.get(id)!.ask(name, args, { throwIfAborted }, (doing) => void local.progress.asEvent(ticket, doing));
  },
  divide: (id: number, ...args: Parameters<Session["divide"]>) => sessions.get(id)!.divide(...args),
  status: (id: number) => sessions.get(id)!.status(),
  snapshot: (id: number, ...args: Parameters<Session["snapshot"]>) => sessions.get(id)!.snapshot(...args),
  close: (id: number) => void sessions.delete(id),
};

export type Remote = typeof remote;

/** The functions that the main thread offers to the worker. */
export interface Local {
  progress(ticket: number, doing: string): void;
}

const local = createBirpc<Local, Remote>(remote, channelOver(parentPort!));
