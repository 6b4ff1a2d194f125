// Whether a guard that is conditional on both sides runs under another condition. A rewording of the same one must not count.
import type { ProfiledGuard } from "../graph/profile.js";
import type { Compared } from "./compared.js";

interface Operand {
  /** Its text, without a leading `!`, and with each path cut to its last name. */
  text: string;
  isNegated: boolean;
}

/**
 * Splits a guard's condition into operands. A profile keeps only the innermost condition on the path to it, as text.
 */
function operandsOf(when: string): Operand[] {
  const [, not, rest = ""] = /^(not )?(.*)$/s.exec(when)!;
  return rest.split(/ (?:&&|\|\|) /).map((part) => ({
    text: part.replace(/^[!(]+|[\w$]+\??\./g, "").replace(/!==?|===/, "=="),
    isNegated: [not, /^\(*!/.test(part), part.includes("!=")].filter(Boolean).length % 2 === 1,
  }));
}

export function hasOtherCondition(old: ProfiledGuard, now: ProfiledGuard, { places, words }: Compared): boolean {
  if (!old.when || !now.when || old.when === now.when) return false;
  const [before, after] = [operandsOf(old.when), operandsOf(now.when)];
  const isSame = (one: Operand, other: Operand): boolean => one.text === other.text;
  if (before.length === after.length && before.every((one) => after.some((other) => isSame(one, other)))) {
    const joints = (when: string): string => String(when.match(/^not |&&|\|\|/g));
    const flips = before.filter(
      (one) => !after.some((other) => isSame(one, other) && one.isNegated === other.isNegated),
    );
    const isJoinedAlike = joints(old.when) === joints(now.when);
    // The negation of the whole may be written in either of two ways.
    if (before.length > 1 && old.when.startsWith("not ") !== now.when.startsWith("not ")) return false;
    return flips.length > 0 || (before.length > 1 && !isJoinedAlike);
  }
  // Count each word in the files, since an operand that only moved into a local, a helper or an outer `if` still
  // appears as often. Locals' names are ignored.
  const gains = (operands: Operand[], others: Operand[], when: string, sign: number): boolean =>
    operands
      .filter((one) => !others.some((other) => isSame(one, other)))
      .flatMap(({ text }) => text.match(/"[^"]*"|[\w$]+/g) ?? [])
      .filter(
        (word) => /^["\d]/.test(word) || (when.includes(`.${word}`) && !words.added.has(word) && !words.lost.has(word)),
      )
      .some((word) => sign * places.timesAdded(word.replaceAll('"', ""), [old, now].flatMap(filesOf)) > 0);
  const isOptionalChain = old.when.includes("?.") !== now.when.includes("?.");
  return gains(after, before, now.when, 1) !== gains(before, after, old.when, -1)
    ? before.length !== after.length && !isOptionalChain
    : gains(after, before, now.when, 1);
}

function filesOf({ trail }: ProfiledGuard): string[] {
  return trail.map(({ site }) => site.file);
}
