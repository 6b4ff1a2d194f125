// The other end of `thread.ts`.
import { parentPort } from "node:worker_threads";
import { createBirpc } from "birpc";
import { openClient, type Session } from "./client.js";
import { channelOver } from "./messages.js";

const sessions = new Map<number, Session>();
let opened = 0;

const remote = {
  open(...args: Parameters<typeof openClient>): number {
    sessions.set(++opened, openClient(...args));
    return opened;
  },
  ask: (id: number, ...args: Parameters<Session["ask"]>) => sessions.get(id)!.ask(...args),
  status: (id: number) => sessions.get(id)!.status(),
  snapshot: (id: number, ...args: Parameters<Session["snapshot"]>) => sessions.get(id)!.snapshot(...args),
  close: (id: number) => void sessions.delete(id),
};

export type Remote = typeof remote;

createBirpc(remote, channelOver(parentPort!));
