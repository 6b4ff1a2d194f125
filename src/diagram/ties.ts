// Matches the text of a sketch's tie with the calls of a flow.
import { splitOrdinal } from "../flow/options.js";
import type { Call } from "../flow/model.js";

/** `save` for `Store.save`, and `new Store` for its constructor. */
export function ownName(callee: string): string {
  const [name = "", owner] = callee.split(".").toReversed();
  return name === "constructor" && owner ? `new ${owner}` : name;
}

export interface Tie {
  /** The whole text, without the ordinal. */
  text: string;
  /** In `this.orders.create draft@2`, these are `orders`, `create`, `draft` and 2. */
  receiver?: string;
  name: string;
  subject?: string;
  ordinal?: number;
}

export function readTie(written: string): Tie {
  const { name: text, ordinal } = splitOrdinal(written);
  const [, path = "", subject] = /^((?:new )?\S*)(?: (.*))?$/.exec(text.replace(/^this\./, ""))!;
  const dot = path.lastIndexOf(".");
  return { text, receiver: dot > 0 ? path.slice(0, dot) : undefined, name: path.slice(dot + 1), subject, ordinal };
}

/** Whether the call has the tie's name and subject. Its receiver is left to `hasReceiver`. */
export function isNamedBy(
  { text, name, subject }: Tie,
  { callee, label, effect }: Pick<Call, "callee" | "label" | "effect">,
): boolean {
  if (label === text) return true;
  const [, first = "", rest] = /^((?:new )?\S*)(?: (.*))?$/.exec(label)!;
  const isNamed = name === ownName(callee) || name === ownName(first);
  return isNamed && (subject === undefined || subject === effect?.subject || subject === rest);
}

/** Whether the flow itself shows the tie's receiver: as the callee's class, the lifeline, or the subject. */
export function hasReceiver({ text, receiver }: Tie, call: Call, lifeline: string): boolean {
  if (!receiver || call.label === text) return true;
  const last = receiver.split(".").at(-1)!.toLowerCase();
  const owners = [call.callee.split(".").at(-2), call.label.split(" ")[0]!.split(".").at(-2), call.effect?.subject];
  return [...owners, lifeline.replace(/\.[cm]?[jt]sx?$/, "")].some((owner) => owner?.toLowerCase() === last);
}
