// Messages between the threads are JSON, since a deeply nested answer cannot be cloned.
import type { MessagePort, Worker } from "node:worker_threads";
import type { ChannelOptions } from "birpc";
import { SeqdocError } from "../base/error.js";

/** A birpc message, whose `e` is what the call threw. */
interface Message {
  e?: unknown;
}

export function channelOver(port: Worker | MessagePort): ChannelOptions & { timeout: number } {
  return {
    timeout: -1,
    post: (message) => port.postMessage(message),
    on: (listener) => port.on("message", listener),
    serialize({ e: error, ...rest }: Message) {
      const refusal = error instanceof SeqdocError && { reason: error.reason, file: error.file, line: error.line };
      return { json: JSON.stringify(rest), refusal, error };
    },
    deserialize({ json, refusal, error }): Message {
      const where = refusal?.file === undefined ? undefined : refusal;
      return { ...JSON.parse(json), e: refusal ? new SeqdocError(refusal.reason, where) : error };
    },
  };
}
