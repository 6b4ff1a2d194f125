// Turns each change into a sentence about the code.
import { groupBy } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import { wholeText } from "./captions.js";
import type { Change, Comparison } from "./changes.js";
import { withoutNullChecks, withoutVariables } from "./facts.js";
import type { Message } from "./drawing.js";
import { withInside, type Placed, type Within } from "./placed.js";

export interface Sentence {
  /** Without its subject, the entry: "now calls `a` before `b`". */
  words: string;
  /** The messages that it is about. */
  steps: Message[];
  /** The call that changed, or the nearest one. */
  site?: SourceLocation;
}

/**
 * The sentences for a comparison, with guards and effects first. A condition that changed for several calls is reported
 * once. `route` is where the entry is registered, which is the site given for removed middleware.
 */
export function sentencesOf({ changes, gaps, repeated }: Comparison, route?: SourceLocation): Sentence[] {
  const wordsFor = (change: Change): string =>
    wordChange(change, "old" in change && (repeated.has(change.step) || repeated.has(change.old)));
  const topicOf = (change: Change): string =>
    change.kind === "conditions"
      ? differenceOf(change) + insideOf(change.step)
      : change.kind === "parallel"
        ? `parallel${insideOf(change.step)}`
        : wordsFor(change);
  const topics = groupBy(
    changes.toSorted((a, b) => rankOf(a) - rankOf(b)),
    topicOf,
  );
  return [...topics.values()].map((same) => {
    const [first] = same;
    const { previous, next, parent } = gaps.get(first.step!) ?? { parent: first.step?.parent };
    const near = [first.step, next, previous, ...(parent?.inside ?? []), parent];
    const wasAround = first.kind === "removed" && messagesIn([first.step])[0]?.via === "around";
    return {
      words: wordsFor(first),
      steps: messagesIn(same.flatMap(stepsOf)),
      site: (wasAround ? route : undefined) ?? messagesIn(near).find(({ site }) => site)?.site,
    };
  });
}

function rankOf({ step }: Change): number {
  if (step?.item.kind !== "message") return step?.item.kind === "stop" ? 2 : 4;
  const { role, via } = step.item;
  return role === "guard" || via === "around" ? 0 : role === "read" ? 3 : role ? 1 : 4;
}

function stepsOf(change: Change): Placed[] {
  if (change.kind === "reordered") return [change.first, change.second];
  if (change.kind === "added" || change.kind === "removed" || change.kind === "delegated")
    return withInside([change.step]);
  return change.kind === "lifeline"
    ? []
    : [change.step, ...(change.kind === "name" || change.kind === "guard" ? [change.old] : [])];
}

function messagesIn(steps: (Placed | undefined)[]): Message[] {
  return steps.flatMap((step) => (step?.item.kind === "message" ? [step.item] : []));
}

/** @param isOneOfSeveral Whether the function makes the same call elsewhere too. */
function wordChange(change: Change, isOneOfSeveral: boolean): string {
  if (change.kind === "lifeline") return `has ${quote(change.from)} renamed to ${quote(change.to)}, or replaced by it`;
  const { step } = change;
  const isOneCall = isOneOfSeveral && step.item.kind === "message";
  const verb = isOneCall
    ? `makes one of its calls of ${nameIn(step)}${step.receiver ? ` on ${step.receiver}` : ""}`
    : verbPhrase(step);
  const does = verb + insideOf(step);
  switch (change.kind) {
    case "added":
    case "removed": {
      const { kind, others, isIndirect } = change;
      const isStop = step.item.kind === "stop";
      const where = whereOf(step, isStop || others > 0);
      const directly = isIndirect && !step.parent && !isStop && others === 0 ? " directly" : "";
      if (others > 0 && !where) return `now ${does} ${kind === "added" ? "more" : "less"} often`;
      if (kind === "added") return `now ${others > 0 && !isStop ? "also " : ""}${does}${directly}${where}`;
      return `no longer ${does}${directly}${isStop || others > 0 ? where : ""}`;
    }
    case "delegated":
      return `no longer ${verb} directly${insideOf(step)}, but does so through ${quote(change.helper)}`;
    case "undrawn":
      return `still ${does}, but its diagram no longer shows that`;
    case "drawn":
      return `still ${does}, and its diagram now shows that`;
    case "reordered": {
      const { first, second } = change;
      const firstly =
        first.item.kind === "message" ? `calls ${fullNameIn(first)}` : verbPhrase(first) + whereOf(first, true);
      return `now ${firstly} before ${fullNameIn(second)}${insideOf(step)}`;
    }
    case "conditions":
      return rewordingOf(change) ?? `now ${does} ${differenceOf(change)}`;
    case "caller":
      return `now ${verb}${step.item.kind === "stop" ? whereOf(step, true) : ""}${insideOf(step) || " directly"}, not${insideOf(change.old) || " directly"}`;
    case "receiver":
      return `now ${does}, not on ${change.old.receiver ?? "the caller itself"}`;
    case "name":
      return `has ${nameIn(change.old)} renamed to ${nameIn(step)}${insideOf(step)}, or replaced by it`;
    case "guard":
      return (step.item as Message).role === "guard"
        ? otherGuard(nameIn(change.old), nameIn(step), insideOf(step), change.mayBeRenamed)
        : `can no longer be stopped by ${nameIn(change.old)}${insideOf(step)}`;
    case "waiting":
      return `now ${does} ${(step.item as Message).arrow === "async" ? "without waiting for it" : "and waits for it"}`;
    case "target":
      return `now ${does} with ${(step.item as Message).mark === "unknown" ? "no" : "a"} known target`;
    case "action": {
      const { role } = change.old.item as Message;
      return `now ${does}, which was ${role === "unknown" ? "not known to read or write" : `a ${role}`}`;
    }
    case "parallel":
      return `now ${does} ${step.within.some(({ box }) => box.type === "parallel") ? "in parallel with" : "in turn with"} other calls`;
  }
}

/**
 * Words the replacement of a guard. A page does not hold a guard's tests, so only a reader can tell a rename from a new
 * guard.
 */
export function otherGuard(old: string, now: string, inside: string, mayBeRenamed: boolean): string {
  return mayBeRenamed
    ? `has its guard ${old} renamed to ${now}${inside}, or replaced by it, so check that it tests the same`
    : `now passes ${now}${inside}, not ${old}`;
}

function verbPhrase({ item, receiver, isStart }: Placed): string {
  if (item.kind === "note") return `has the note ${quote(item.lines.join(" "))}`;
  if (item.kind === "stop")
    return item.what && item.verb === "throws" ? `${item.verb} ${quote(item.what)}` : STOPS[item.verb];
  const { label, role, via, arrow, subject } = item;
  const [on, to] = receiver ? [` on ${receiver}`, ` to ${receiver}`] : ["", ""];
  if (isStart) return `starts with ${quote(label)}`;
  if (arrow === "reply") return `replies ${quote(label)}${to}`;
  if (role === "guard" || via === "around") return `passes ${quote(label)}`;
  if (role === "send") return `sends ${quote(label)}${to}`;
  if (!role || role === "unknown") return `calls ${quote(label)}${on}`;
  if (subject) return `${role}s ${quote(subject)} with ${quote(label)}${on}`;
  return `${role}s${receiver ? ` ${role === "read" ? "from" : "to"} ${receiver}` : ""} with ${quote(label)}`;
}

const STOPS = {
  throws: "throws",
  exits: "exits",
  returns: "returns early",
  continues: "skips the rest of a round",
  breaks: "breaks off",
};

function nameIn(step: Placed): string {
  const { item } = step;
  return item.kind === "message" ? quote(item.label) : `it ${verbPhrase(step)}${whereOf(step, true)}`;
}

function fullNameIn(step: Placed): string {
  return nameIn(step) + (step.owner ? ` on ${step.owner}` : "");
}

function insideOf({ parent }: Placed): string {
  return parent ? ` inside ${fullNameIn(parent)}` : "";
}

/** The conditions of a step: all of them, or the nearest. */
function whereOf({ within }: Placed, isWhole: boolean): string {
  const around = within.filter(({ facts }) => facts.length > 0).slice(isWhole ? 0 : -1);
  return around.length > 0 ? ` ${listOf(around)}` : "";
}

/**
 * Words a condition that was only rewritten, so that it does not read as a change of behaviour. A page cannot tell a
 * renamed variable from a different one.
 */
function rewordingOf({ step, gained, lost }: { step: Placed; gained: Within[]; lost: Within[] }): string | undefined {
  const textsOf = (around: Within[]): string[] =>
    around.flatMap(({ box: { sections }, index, isOtherwise }) =>
      (isOtherwise ? sections.slice(0, index) : [sections[index]!]).map(({ title }) => wholeText(title)),
    );
  const [is, was] = [textsOf(gained), textsOf(lost)];
  const isAlike = (plain: (text: string) => string): boolean => plain(is.join("; ")) === plain(was.join("; "));
  const isSameSide =
    String(gained.map(({ isOtherwise }) => isOtherwise)) === String(lost.map(({ isOtherwise }) => isOtherwise));
  if (!isSameSide || isAlike(String)) return undefined;
  const [now, before] = [is, was].map((texts) => texts.map(quote).join(" and "));
  if (isAlike(withoutNullChecks)) return `has the condition ${before} rewritten as ${now}${insideOf(step)}`;
  if (!isAlike((text) => withoutVariables(withoutNullChecks(text)))) return undefined;
  return `has a variable of the condition ${before} renamed or replaced, so that it reads ${now}${insideOf(step)}`;
}

function differenceOf({ gained, lost }: { gained: Within[]; lost: Within[] }): string {
  const [is, was] = [listOf(gained), listOf(lost)];
  return is && was ? `${is}, not ${was}` : is ? `only ${is}` : `not only ${was}`;
}

function listOf(around: Within[]): string {
  const phrases = around.map(({ box: { type, sections }, index, isOtherwise }) => {
    const titles = sections.map(({ title }) => quote(wholeText(title)));
    if (isOtherwise) return `unless ${titles.slice(0, index).join(" or ")}`;
    return `${type === "loop" ? "in the loop" : type === "try" ? "in" : "when"} ${titles[index]}`;
  });
  return phrases.join(" and ");
}

export function quote(text: string): string {
  return `\`${text.replaceAll("`", "'")}\``;
}
