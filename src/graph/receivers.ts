// Finds the entry on the far side of each hop.
import { uniqueBy } from "../base/collections.js";
import type { Entry, Target } from "../flow/code.js";
import type { Effect } from "../flow/model.js";
import { labelOf, type Surveyed } from "./footprint.js";
import { effectKey } from "./model.js";
import { effectOf, isHop } from "./nodes.js";

/** How many wrappers may lie around a receiver. */
const MOST_WRAPPERS = 4;

export interface Hop {
  /** The index of the effect in the sender's footprint. */
  effect: number;
  /** The index of the entry that receives it. */
  receiver: number;
}

export function hopsOf({ reach, footprint }: Surveyed, entries: (Entry | undefined)[]): Hop[] {
  const keys = footprint.effects.map((effect) => effectKey(effect, effect.label));
  const hops = reach.nodes
    .flatMap(({ edges }) => edges.filter(isHop))
    .flatMap(({ within, target }) => {
      const sent = within && effectOf(within);
      const effect = sent ? keys.indexOf(effectKey(sent, labelOf(within))) : -1;
      return effect < 0 ? [] : receiversOf(target, sent!, entries).map((receiver) => ({ effect, receiver }));
    });
  return uniqueBy(hops, ({ effect, receiver }) => `${effect} ${receiver}`);
}

function receiversOf(target: Target, sent: Effect, entries: (Entry | undefined)[]): number[] {
  const ids = idsIn(target, MOST_WRAPPERS);
  const where = (fits: (entry: Entry) => boolean): number[] =>
    entries.flatMap((entry, index) => (entry && fits(entry) ? [index] : []));
  const wrapping = where(({ wrapped }) => wrapped.length > 0 && ids.includes(wrapped.at(-1)!));
  const found = wrapping.length > 0 ? wrapping : where((entry) => ids.includes(entry.target.id));
  if (found.length < 2) return found;
  // One function serves several entries, so pick among them by the effect's subject.
  const named = found.filter((index) => takes(entries[index]!.label, sent));
  return named.length > 0 || target.wraps?.() ? named : found;
}

/** The function, and those that it wraps. */
function idsIn(target: Target, depth: number): string[] {
  const inner = depth > 0 ? (target.wraps?.()?.targets() ?? []) : [];
  return [target.id, ...inner.flatMap((each) => idsIn(each, depth - 1))];
}

function takes(label: string, { method, subject = "" }: Effect): boolean {
  const words = label.split(" ");
  if (method === undefined) return words.includes(subject);
  const [own, sent] = [words.at(-1)!.split("/"), subject.split("/")];
  const isSamePath = own.length === sent.length && own.every((part, at) => part === sent[at] || part.startsWith(":"));
  return words[0] === method && isSamePath;
}
