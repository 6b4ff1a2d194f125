// What brokers, queues and workflow engines share: a send, the receivers that it reaches by a name, and their entries.
import { uniqueBy } from "../../base/collections.js";
import type { Expression, LibraryCall, Search } from "../code.js";
import type { Registers } from "../entries.js";
import type { Row } from "../model.js";
import { settingName } from "../noise/settings.js";
import type { Given, Run, Script } from "../runs.js";

export interface Message {
  /** The name on the arrow. It is absent if that is not constant. */
  name?: string;
  /** Where it goes, if its name does not say so. */
  queue?: string;
}

/** The name of a queue or a topic: a constant, or else the key of the setting that holds it. */
export function channelName(given: Expression): string | undefined {
  return given.constant() ?? settingName(given);
}

/** A row for calls that send messages. The subject is the name that all of them have. */
export function sendRow<Sent extends Message>(
  methods: string,
  messagesOf: (call: LibraryCall) => Sent[],
  receive: (message: Sent, search: Search, call: LibraryCall) => Script[number] | Script,
): Row {
  const distinct = (call: LibraryCall): Sent[] =>
    uniqueBy(messagesOf(call), ({ queue, name }) => JSON.stringify([queue, name]));
  return {
    methods,
    effect: "send",
    callback: "never",
    subject(call) {
      const [message, other] = distinct(call);
      return other ? undefined : message?.name;
    },
    runs: (call, search) => distinct(call).flatMap((message) => receive(message, search, call)),
  };
}

/** One of the receivers gets the message, in a task of its own. */
export function deliver(receivers: Expression[], name: string, given?: Given[]): Run {
  return { kind: "run", functions: receivers, name, arguments: given, how: "later", isHop: true };
}

/** One of the receivers gets the message, and the sender waits for its answer. */
export function ask(receivers: Expression[], name: string, given?: Given[]): Run {
  return { ...deliver(receivers, name, given), how: "awaited" };
}

/** Each gets a copy of the message, in no fixed order. */
export function fanOut(deliveries: Script): Script {
  if (deliveries.length < 2) return deliveries;
  return [{ kind: "parallel", branches: deliveries.map((delivery) => ({ label: "", steps: [delivery] })) }];
}

/** The first of these options that is given. */
export function optionIn(options: Expression, names: string): Expression {
  const all = names.split(" ").map((name) => options.property(name));
  return all.find((option) => option.isGiven()) ?? all[0]!;
}

/** @param nameOf Gives the name of the jobs that a processor takes, or else of its queue. */
export function jobEntry(nameOf: (call: LibraryCall) => string | undefined): Registers {
  return { kind: "job", actor: "queue", label: (call) => nameOf(call)?.concat(" job") };
}

/** How many of its keys an entry's label names. */
const MOST_NAMED = 3;

/** The label of a receiver that takes several topics or events. */
export function labelFor(keys: (string | undefined)[]): string | undefined {
  const known = [...new Set(keys)].filter((key) => key !== undefined && key !== "");
  return (known.length > MOST_NAMED ? [known[0], "others"] : known).join(" or ") || undefined;
}

/**
 * Whether a key matches a pattern, with both split at their dots. `*` matches one part, and `many` is the wildcard for
 * any number of parts. `isWild` says whether a part of the key is itself a wildcard.
 */
export function fitsTopic(
  [wanted, ...pattern]: string[],
  key: string[],
  many: string,
  isWild = (_part: string): boolean => false,
): boolean {
  if (wanted === many) return [...key, ""].some((_, skipped) => fitsTopic(pattern, key.slice(skipped), many, isWild));
  const [part, ...rest] = key;
  if (wanted === undefined || part === undefined) return wanted === part;
  return (wanted === part || wanted === "*" || isWild(part)) && fitsTopic(pattern, rest, many, isWild);
}
