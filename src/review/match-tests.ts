// Matches an entry's stop tests before and after a change, regardless of their locals' names and of where they are.
import { groupBy } from "../base/collections.js";
import type { Atom } from "../flow/stop-tests.js";
import type { EntryTest } from "../graph/entry-tests.js";

/** The names that have lost a declaration since the merge base, and those that have gained one. */
export interface Words {
  lost: Set<string>;
  added: Set<string>;
}

/** Each test's counterparts on the other side. A test with none was added or removed. */
export type Counterparts = Map<EntryTest, EntryTest[]>;

function keyOf({ atoms, how }: EntryTest): string {
  const keys = atoms.map(({ tokens, isNegated }) => `${how !== "answer" && isNegated} ${tokens.map(nameIn).join(" ")}`);
  return keys.sort().join();
}

function nameIn(token: string): string {
  return token.replace(/^[.?]|\($/, "");
}

export function matchTests(before: EntryTest[], after: EntryTest[], words: Words): Counterparts {
  const found: Counterparts = new Map();
  const pair = (old: EntryTest, now: EntryTest): void => {
    found.set(old, [...(found.get(old) ?? []), now]).set(now, [...(found.get(now) ?? []), old]);
  };
  const unpaired = (tests: EntryTest[]): EntryTest[] => tests.filter((test) => !found.has(test));
  const pairWhere = (isSame: (old: EntryTest, now: EntryTest) => boolean, isOneToOne = true): void => {
    const added = unpaired(after);
    for (const old of unpaired(before))
      for (const now of added)
        if (!(isOneToOne && (found.has(old) || found.has(now))) && isSame(old, now)) pair(old, now);
  };

  // Match the refusal too at first, since many functions test `!user` and each refuses in its own way.
  const exactKey = (test: EntryTest): string => keyOf(test) + test.refusal;
  const byKey = groupBy(after, exactKey);
  for (const old of before) for (const now of byKey.get(exactKey(old)) ?? []) pair(old, now);
  pairWhere((old, now) => keyOf(old) === keyOf(now) && (old.how === now.how || old.holder === now.holder));
  const isAlike = (old: Atom, now: Atom): boolean =>
    [now.tokens, mirrored(now.tokens)].some((tokens) => areAlike(old.tokens, tokens, words));
  pairWhere(
    (old, now) =>
      old.refusal === now.refusal &&
      old.atoms.length === now.atoms.length &&
      old.atoms.every((atom) =>
        now.atoms.some((other) => isAlike(atom, other) && (old.how === "answer" || atom.isNegated === other.isNegated)),
      ),
  );
  // `if (a !== b) throw` matches `if (!isOwner()) throw`, where `isOwner` returns `a === b`.
  const [lost, added] = [unpaired(before), unpaired(after)];
  for (const [stops, others, alike] of [
    [lost, after, isAlike],
    [added, before, (now: Atom, old: Atom) => isAlike(old, now)],
  ] as const) {
    for (const stop of stops.filter(({ how }) => how !== "answer")) {
      for (const caller of others.filter((each) => each.how !== "answer" && each.refusal === stop.refusal)) {
        const called = caller.atoms.flatMap(({ tokens }) => tokens.filter((token) => token.endsWith("(")).map(nameIn));
        const answers = others.filter(({ how, holder }) => how === "answer" && called.includes(holder!));
        const parts = stop.atoms.map((atom) => answers.find(({ atoms }) => alike(atom, atoms[0]!)));
        if (parts.every(Boolean)) for (const other of [caller, ...parts]) pair(stop, other!);
      }
    }
  }
  return found;
}

function mirrored(tokens: string[]): string[] {
  const at = tokens.indexOf("==");
  return at < 0 ? tokens : [...tokens.slice(at + 1), "==", ...tokens.slice(0, at)];
}

/**
 * Whether two lists of tokens match. A local matches any path or constant, since extracting a function turns those into
 * parameters.
 */
function areAlike(old: string[], now: string[], words: Words): boolean {
  const isOperand = (token: string): boolean => /^[.?"]/.test(token);
  return (
    old.length === now.length &&
    old.every((token, index) => {
      const other = now[index]!;
      if (nameIn(token) === nameIn(other)) return true;
      if (words.lost.has(nameIn(token)) && words.added.has(nameIn(other))) return true;
      return isOperand(token) && isOperand(other) && (token.startsWith("?") || other.startsWith("?"));
    })
  );
}
