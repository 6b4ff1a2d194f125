// A fingerprint records what a code link named when its address was written. It is kept in the link's title, so that
// `check` needs no git. The reference takes four characters. A constant, a type or an enum adds four for its value. A
// call adds two for each call of its name in the function. If there are several, it adds a dot and two each for the
// call before it, the call after it and the condition around it.
import { createHash } from "node:crypto";
import type { WrittenCall } from "../flow/analysis.js";

const NAME = 4;

function digest(text: string, length: number): string {
  return (createHash("sha1").update(text).digest().readUInt32BE() % 36 ** length).toString(36).padStart(length, "0");
}

export function nameMark(symbol: string, call?: string): string {
  return digest(`${symbol}>${call ?? ""}`, NAME);
}

export function valueMark(valueDigest: string | undefined): string {
  return valueDigest ? digest(valueDigest, 4) : "";
}

/** One of the calls that share a name. */
export interface Namesake {
  own: string;
  around: string[];
}

export function namesakeAt(calls: WrittenCall[], index: number): Namesake {
  const { path, digests } = calls[index]!;
  const around = [calls[index - 1]?.name ?? "", calls[index + 1]?.name ?? "", digests.condition];
  return { own: digest(`${path} ${digests.given}`, 2), around: around.map((each) => digest(each, 2)) };
}

export function callMark(namesakes: Namesake[], position: number): string {
  const all = namesakes.map(({ own }) => own).join("");
  return namesakes.length > 1 ? `${all}.${namesakes[position]!.around.join("")}` : all;
}

export function splitFingerprint(fingerprint: string): { name: string; rest: string } {
  return { name: fingerprint.slice(0, NAME), rest: fingerprint.slice(NAME) };
}

/** Finds which of today's namesakes was at `position` when `mark` was made, if that can be told. */
export function relocate(mark: string, position: number, today: Namesake[]): number | undefined {
  const [before = [], around = []] = mark.split(".").map((part): string[] => part.match(/../g) ?? []);
  const now = today.map(({ own }) => own);
  const where = (marks: string[], test: (mark: string) => boolean): number[] =>
    marks.flatMap((each, index) => (test(each) ? [index] : []));
  const [twinsBefore, twins] = [before, now].map((marks) => where(marks, (each) => each === before[position])) as [
    number[],
    number[],
  ];
  const likeness = (index: number): number => around.filter((each, at) => each === today[index]!.around[at]).length;
  const likest = (candidates: number[], least: number): number | undefined => {
    const [first, second] = candidates.toSorted((a, b) => likeness(b) - likeness(a));
    const standsOut = first !== undefined && likeness(first) >= least;
    return standsOut && (second === undefined || likeness(second) < likeness(first)) ? first : undefined;
  };

  // If the number of identical calls is unchanged, it keeps its rank among them, unless its neighbours point to
  // another.
  const byRank = twins.length === twinsBefore.length ? twins[twinsBefore.indexOf(position)] : undefined;
  if (byRank !== undefined) return (likeness(byRank) < 2 ? likest(twins, 3) : undefined) ?? byRank;
  const hasShifted = now.some(
    (each, index) => each !== before[index] && before.some((other, at) => other === each && now[at] !== other),
  );
  // Only arguments were edited.
  if (now.length === before.length && !hasShifted) return position;
  return likest(twins.length > 0 ? twins : where(now, (each) => !before.includes(each)), 2);
}
