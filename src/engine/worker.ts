// The other end of `thread.ts`.
import { setFlagsFromString } from "node:v8";
import { parentPort, workerData } from "node:worker_threads";
import { createBirpc } from "birpc";
import { once } from "../base/collections.js";
import type { Analysis } from "../flow/analysis.js";
import { openClient, type Answered, type Session } from "./client.js";
import { channelOver } from "./messages.js";

/**
 * Tracing runs thousands of functions for a few seconds. Without inlining, V8 optimises them so much sooner that a run takes a
 * seventh less time. Parsing a whole project would take longer. The flag holds for the process, so the API does without.
 */
const tuneForTracing = once(() => setFlagsFromString("--no-turbo-inlining"));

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

/** What the other end offers. */
export interface Local {
  progress(ticket: number, doing: string): void;
}

const local = createBirpc<Local, Remote>(remote, channelOver(parentPort!));
