// Says in words how a diagram differs from an earlier one, and draws the difference.
import { diffArrays } from "diff";
import type { SourceLocation } from "../base/error.js";
import type { Drawing, Line, Message } from "./drawing.js";

export interface Change {
  /** A sentence without its subject, the entry: "now calls `a` before `b`". */
  words: string;
  /** The messages that it is about. */
  steps: Message[];
  /** The call that changed, or the nearest one. */
  site?: SourceLocation;
}

/** A message, a note or an early exit, with what it stands in. */
interface Item {
  key: string;
  line: Line;
  /** What it is called in a sentence. */
  name: string;
  conditions: string[];
  /** The call whose inside it is. */
  parent?: Item;
}

const EXIT = /^(return|throw|break|continue)$/;

function quote(text: string): string {
  return `\`${text.replaceAll("`", "'")}\``;
}

function itemsOf({ participants, lines }: Drawing): Item[] {
  const labels = new Map(participants.map(({ id, label }) => [id, label]));
  const items: Item[] = [];
  const boxes: { keyword: string; first: string; words: string }[] = [];
  const callers: (Item | undefined)[] = [];
  for (const line of lines) {
    const parent = callers.at(-1);
    const conditions = boxes.map(({ words }) => words);
    if (line.kind === "box")
      boxes.push({ keyword: line.keyword, first: line.label, words: boxWords(line.keyword, line.label) });
    else if (line.kind === "section") {
      const box = boxes.at(-1);
      if (box)
        box.words =
          line.label || box.keyword !== "alt" ? boxWords(box.keyword, line.label) : `unless ${quote(box.first)}`;
    } else if (line.kind === "end") boxes.pop();
    else if (line.kind === "activate") callers.push(items.at(-1));
    else if (line.kind === "deactivate") callers.pop();
    else if (line.kind === "note" && line.text !== "no calls")
      items.push({ key: `note ${line.text}`, line, name: quote(line.text), conditions, parent });
    else if (line.kind === "message") {
      const inside = parent ? ` inside ${shortName(parent)}` : "";
      const key = [line.arrow === "reply", labels.get(line.from), labels.get(line.to), line.label, inside].join(" ");
      const receiver =
        line.from === line.to ? "" : ` ${line.arrow === "reply" ? "to" : "on"} ${labels.get(line.to) ?? line.to}`;
      items.push({ key, line, name: quote(line.label) + receiver + inside, conditions, parent });
    }
  }
  return items;
}

function boxWords(keyword: string, label: string): string {
  if (keyword === "par") return "in parallel";
  if (keyword === "loop") return `in the loop ${quote(label)}`;
  if (keyword === "critical" || label.startsWith("callback ")) return `in ${quote(label)}`;
  return keyword === "break" ? `when ${quote(label)} ends it early` : `when ${quote(label)}`;
}

function verbPhrase({ line, name }: Item): string {
  if (line.kind === "message") return `${line.arrow === "reply" ? "replies" : "calls"} ${name}`;
  return line.kind === "note" && EXIT.test(line.text) ? `leaves by ${name}` : `has the note ${name}`;
}

function shortName({ line, name }: Item): string {
  return line.kind === "message" ? quote(line.label) : name;
}

type Aligned = { old?: Item; now?: Item }[];

function align(before: Drawing, after: Drawing): Aligned {
  const [old, now] = [itemsOf(before), itemsOf(after)];
  let [oldAt, nowAt] = [0, 0];
  return diffArrays(
    old.map(({ key }) => key),
    now.map(({ key }) => key),
  ).flatMap(({ value, added, removed }) =>
    value.map(() => ({ old: added ? undefined : old[oldAt++], now: removed ? undefined : now[nowAt++] })),
  );
}

export function describeChanges(before: Drawing, after: Drawing): Change[] {
  const pairs = align(before, after);
  const gone = pairs.filter(({ now }) => !now);
  const changes: (Change | undefined)[] = [];
  /** A call's inside comes and goes with it, and a changed condition holds for all calls under it: each is said once. */
  const saidFor = new Map<Item | string | undefined, Change>();

  function say(at: number, item: Item, words: string, topic: Item | string, other?: Item): void {
    const steps = [item, other].flatMap((each) => (each?.line.kind === "message" ? [each.line] : []));
    const earlier = saidFor.get(topic) ?? saidFor.get(item.parent);
    earlier?.steps.push(...steps);
    saidFor.set(topic, earlier ?? (changes[at] = { words, steps, site: siteNear(pairs, at) }));
  }

  for (const [at, { old, now }] of pairs.entries()) {
    if (!now) continue;
    const movedFrom = old ? undefined : gone.find((each) => each.old!.key === now.key);
    const difference = old && differenceOf(old, now);
    if (movedFrom) {
      gone.splice(gone.indexOf(movedFrom), 1);
      const isEarlier = pairs.indexOf(movedFrom) > at;
      const beside = isEarlier ? pairs.slice(at) : pairs.slice(0, at).toReversed();
      const passed = beside.find((each) => each.old && each.now && each.now.parent === now.parent)?.now;
      const [first, second] = isEarlier || !passed ? [now, passed] : [passed, now];
      const verb = first.line.kind === "message" ? `calls ${shortName(first)}` : verbPhrase(first);
      say(at, now, `now ${verb} ${second ? `before ${shortName(second)}` : "in another place"}`, now, passed);
    } else if (!old) {
      say(
        at,
        now,
        `now ${[verbPhrase(now), ...now.conditions.slice(-1)].join(" ").replace(/ ends it early$/, "")}`,
        now,
      );
    } else if (difference) {
      say(
        at,
        now,
        `now ${verbPhrase(now)} ${difference}`,
        old.conditions.join() === now.conditions.join() ? `${at}` : difference,
      );
    }
  }
  for (const pair of gone) say(pairs.indexOf(pair), pair.old!, `no longer ${verbPhrase(pair.old!)}`, pair.old!);
  return changes.filter((each) => each !== undefined);
}

/** The site of today's call at a position, or of the nearest one in the same function. */
function siteNear(pairs: Aligned, at: number): SourceLocation | undefined {
  const { old, now } = pairs[at]!;
  const caller = (now ?? old)!.parent?.key;
  const near = [...pairs.slice(at), ...pairs.slice(0, at).toReversed()].flatMap((each) =>
    each.now?.line.kind === "message" && each.now.parent?.key === caller ? [each.now.line] : [],
  );
  return near.find(({ site }) => site)?.site;
}

function differenceOf(old: Item, now: Item): string | undefined {
  const onlyIn = (a: Item, b: Item): string =>
    a.conditions.filter((each) => !b.conditions.includes(each)).join(" and ");
  const [was, is] = [onlyIn(old, now), onlyIn(now, old)];
  if (was === `${is} ends it early`) return `${is} and goes on, where it used to leave`;
  if (is === `${was} ends it early`) return `${was} and then leaves, skipping the rest`;
  if (was || is) return is && was ? `${is}, not ${was}` : is ? `only ${is}` : `not only ${was}`;
  if (old.line.kind !== "message" || now.line.kind !== "message") return undefined;
  if (old.line.times !== now.line.times) return `${now.line.times ?? 1} times in a row, not ${old.line.times ?? 1}`;
  if (old.line.arrow !== now.line.arrow)
    return now.line.arrow === "async" ? "without waiting for it" : "and waits for it";
  return (old.line.mark === "unknown") === (now.line.mark === "unknown")
    ? undefined
    : `with ${now.line.mark === "unknown" ? "no" : "a"} known target`;
}

/** Today's drawing, with added messages on green and removed ones, crossed, on red. */
export function drawChanges(before: Drawing, after: Drawing): Drawing {
  const participants = [...after.participants];
  const idFor = (oldId: string): string => {
    const old = before.participants.find(({ id }) => id === oldId) ?? { id: oldId, label: oldId };
    if (!participants.some(({ label }) => label === old.label)) participants.push({ ...old, id: `gone ${oldId}` });
    return participants.find(({ label }) => label === old.label)!.id;
  };
  const shaded = (colour: string, message: Message): Line[] => [
    { kind: "box", keyword: "rect", label: `rgba(${colour}, 0.2)` },
    message,
    { kind: "end" },
  ];
  const replacements = new Map<Line, Line[]>();
  let removed: Line[] = [];
  for (const { old, now } of align(before, after)) {
    if (now) {
      const isNew = now.line.kind === "message" && (!old || differenceOf(old, now));
      const label = now.line.kind === "message" ? `${old ? "changed" : "added"} · ${now.line.label}` : "";
      replacements.set(now.line, [
        ...removed,
        ...(isNew ? shaded("46, 160, 67", { ...(now.line as Message), label }) : [now.line]),
      ]);
      removed = [];
    } else if (old?.line.kind === "message") {
      const { from, to, label } = old.line;
      removed.push(
        ...shaded("248, 81, 73", {
          kind: "message",
          from: idFor(from),
          to: idFor(to),
          arrow: "gone",
          label: `removed · ${label}`,
        }),
      );
    }
  }
  return { participants, lines: [...after.lines.flatMap((line) => replacements.get(line) ?? [line]), ...removed] };
}
