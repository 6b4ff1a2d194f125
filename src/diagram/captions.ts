// The text of titles and stops, in full and in short forms.
import { groupBy, uniqueBy } from "../base/collections.js";
import { oneLine } from "../base/words.js";
import {
  asCases,
  casesOf,
  join,
  mapTerms,
  printCondition,
  termsOf,
  type Condition,
  type Term,
} from "../flow/conditions.js";
import { childrenOf, type Drawing, type Item, type Stop } from "./drawing.js";

/** A condition of up to this many characters is left as it is written. */
const SHORT_ENOUGH = 36;
/** A condition longer than this loses its last operands. */
const LONGEST_CONDITION = 80;
/** Past this many, a loop's title is cut, a note loses its loop, and a condition its minor operands. */
const LONGEST = 56;
/** A list of merged guards names as many as fit in this many characters, and counts the others. */
const MERGED_LIST = 28;
/** The most lines in a note of stops. Further stops are only counted. */
const MOST_LINES = 4;

const MORE: Term = { text: "…" };

/** That earlier branches were not taken says least. */
function isMinor(operand: Condition): boolean {
  return operand.kind === "not" && operand.of.kind !== "test";
}

function longestFor(condition: Condition): number {
  return condition.kind === "all" && condition.of.some(isMinor) ? LONGEST : LONGEST_CONDITION;
}

export function wholeText(condition: Condition): string {
  return oneLine(printCondition(condition));
}

/**
 * Shortens a condition: first each term, then the number of operands. An author's words are left whole. `drawn` names
 * the calls whose arrows are just above, so that their names alone can stand for their results.
 */
export function shortText(
  condition: Condition,
  drawn: ReadonlySet<string> = new Set(),
  longest = longestFor(condition),
): string {
  const named = withTexts(condition, ({ text, call }) =>
    // A method keeps its object, since the arrow above may be a call on another.
    call && drawn.has(call) && text.replace(/^(await )?(this\.)?/, "").startsWith(`${call}(`) ? call : undefined,
  );
  if (wholeText(named).length <= SHORT_ENOUGH) return wholeText(named);
  const short = withCases(withTexts(named, (term) => term.short));
  let text = wholeText(short);
  for (let most = 6; most > 0 && text.length > longest; most--) text = wholeText(withFirst(short, most));
  return text;
}

/** Replaces the terms' texts, unless that would give two different terms the same one. */
function withTexts(condition: Condition, textOf: (term: Term) => string | undefined): Condition {
  const alike = groupBy(
    uniqueBy(termsOf(condition), ({ text }) => text),
    (term) => textOf(term) ?? term.text,
  );
  return mapTerms(condition, (term) => {
    const text = textOf(term);
    return text !== undefined && alike.get(text)?.length === 1 ? { ...term, text, short: undefined } : term;
  });
}

/** `kind === "a" || kind === "b"` reads as `kind is "a" or "b"`. */
function withCases(condition: Condition): Condition {
  if (condition.kind === "not") return { ...condition, of: withCases(condition.of) };
  if (condition.kind !== "all" && condition.kind !== "any") return condition;
  const isAmongConstants = casesOf(condition)?.values.every(({ isConstant }) => isConstant);
  return isAmongConstants ? asCases(condition) : { ...condition, of: condition.of.map(withCases) };
}

/** Keeps `most` operands of each list, and marks that there are more. */
function withFirst(condition: Condition, most: number): Condition {
  if (condition.kind === "not") return { ...condition, of: withFirst(condition.of, most) };
  if (condition.kind !== "all" && condition.kind !== "any") return condition;
  const chosen = new Set(condition.of.toSorted((a, b) => Number(isMinor(a)) - Number(isMinor(b))).slice(0, most));
  const kept = condition.of
    .filter((each) => chosen.has(each) || each.kind === "words")
    .map((each) => withFirst(each, most));
  if (kept.length === condition.of.length) return { ...condition, of: kept };
  const [first] = kept;
  const more: Condition =
    first?.kind === "compare" && first.operator === "is" && casesOf(condition)
      ? { ...first, right: MORE }
      : { kind: "test", term: MORE };
  return { ...condition, of: [...kept, more] };
}

/** The title of a loop or a callback, which the flow has only as text: "for each line of order.lines". */
export function sourceTitle(label: string): Condition {
  const short = SOURCE_CUTS.reduce(
    (text, [longest, from, to]) => (text.length > longest ? text.replace(from, to) : text),
    oneLine(label).slice(0, 500),
  );
  return { kind: "test", term: { text: label, short } };
}

/** Replacements that are applied to a title in turn, each only if the title is longer than its number. */
const SOURCE_CUTS: [number, RegExp, string][] = [
  [SHORT_ENOUGH, /\b(this\.|await )/g, ""],
  [SHORT_ENOUGH, /(?<=[\w\]])\((?:[^()]|\((?:[^()]|\([^()]*\))*\)){20,}\)/g, "(…)"],
  [SHORT_ENOUGH, /(?<![\w"./])([\w#]+)\??\.(?:[\w#]+\??\.)+(?=[\w#]+\??\.[\w#])/g, "$1…"],
  [SHORT_ENOUGH, /^for each .*? (of|in) /, "for each $1 "],
  [LONGEST, /\[[^\]]{16,}(\]|$)/, "[…]"],
  [LONGEST, /^(.{16,}?) (&&|\|\||\?\?) .*/, "$1 $2 …"],
  [LONGEST, /^(.{1,56})(?=[ .(]).+/, "$1 …"],
];

/** A title that has words before its condition, as in "catch if isMissing(error)". */
export function introduced(intro: string, condition: Condition): Condition {
  return {
    kind: "test",
    term: { text: `${intro} ${wholeText(condition)}`, short: `${intro} ${shortText(condition)}` },
  };
}

/** "throws NotFound" */
export function stopVerb({ verb, what }: Pick<Stop, "verb" | "what">): string {
  return what ? `${verb} ${oneLine(what)}` : verb;
}

/** "throws NotFound if !customer" */
export function stopText(stop: Stop, print: (condition: Condition) => string = wholeText): string {
  return stopVerb(stop) + (stop.when ? ` if ${print(stop.when)}` : "") + (stop.loop ? ` (${print(stop.loop)})` : "");
}

/** The lines of the note for consecutive stops. Stops with the same verb share a line while it stays short. */
export function noteLines(stops: Stop[], drawn: ReadonlySet<string>): string[] {
  const print = (condition: Condition): string => shortText(condition, drawn);
  const joined: Stop[] = [];
  for (const stop of stops) {
    const last = joined.at(-1);
    const isAlike = last?.when && stop.when && !last.loop && !stop.loop && stopVerb(last) === stopVerb(stop);
    const when = isAlike ? join("any", [last.when!, stop.when!]) : undefined;
    if (when && wholeText(when).length <= SHORT_ENOUGH) joined.splice(-1, 1, { ...stop, when });
    else joined.push(stop);
  }
  const lines = joined.map((stop, index) => {
    const line = stopText(stop, print);
    if (!stop.when) return index > 0 ? `otherwise ${line}` : line;
    const short = line.length > LONGEST ? stopText({ ...stop, loop: undefined }, print) : line;
    return index > 0 && stopVerb(joined[index - 1]!) === stopVerb(stop)
      ? `or${short.slice(stopVerb(stop).length)}`
      : short;
  });
  const shown = [...new Set(lines)];
  if (shown.length <= MOST_LINES) return shown;
  const last = stops.at(-1)!.when ? [] : shown.slice(-1);
  const first = shown.slice(0, MOST_LINES - 1 - last.length);
  return [...first, `and stops in ${shown.length - first.length - last.length} more cases`, ...last];
}

/** The verb of a note that stands for several guards. One that leaves only a loop or a block does not stop its function. */
export function sharedVerb(stop: Stop): string {
  return stop.verb === "breaks" || stop.verb === "continues" ? stopVerb(stop) : "stops";
}

/** The lines of one note for several guards. Only `first` are tested where the note stands. */
export function mergedLines(first: Stop[], later: Stop[], drawn: ReadonlySet<string>): string[] {
  const list = (stops: Stop[]): string => {
    const conditions = [...new Set(stops.map(({ when }) => shortText(when!, drawn)))];
    const count = conditions.findIndex((_, index) => conditions.slice(0, index + 1).join(", or ").length > MERGED_LIST);
    const shown = count < 0 ? conditions : conditions.slice(0, Math.max(1, count));
    const more = conditions.length - shown.length;
    return shown.join(", or ") + (more > 0 ? ` (or ${more} more)` : "");
  };
  return [`${sharedVerb(first[0]!)} if ${list(first)}`, ...(later.length > 0 ? [`or later if ${list(later)}`] : [])];
}

/** The words that the short forms add to those of the conditions. */
const JOINING_WORDS = /^(if|is|not|and|or|then|otherwise|later|stops|in|more|cases?|\d+)$/;

/** Whether `short` may be a short form of `whole`. It is not if somebody has added other words to it. */
export function abbreviates(short: string, whole: string): boolean {
  return (short.match(/[\p{L}\p{N}]+/gu) ?? []).every((word) => JOINING_WORDS.test(word) || whole.includes(word));
}

/** Each note and each whole title, with the index of the first message in its box, or of the last one before it. */
export function wordsOf({ items }: Drawing): { text: string; kind: "note" | "condition"; message: number }[] {
  let seen = 0;
  const note = (text: string): ReturnType<typeof wordsOf> => [{ text, kind: "note", message: Math.max(0, seen - 1) }];
  const walk = (item: Item): ReturnType<typeof wordsOf> => {
    if (item.kind === "note") return item.isSummary ? [] : note(item.lines.join(" "));
    if (item.kind === "stop") return note(stopText(item));
    if (item.kind === "box")
      return item.sections.flatMap((section) => [
        { text: wholeText(section.title), kind: "condition" as const, message: seen },
        ...section.items.flatMap(walk),
      ]);
    seen++;
    return childrenOf(item).flatMap(walk);
  };
  return items.flatMap(walk);
}
