// Prints a drawing as Mermaid text, and parses it back. A shortened title is kept in full in a comment below it.
import { splitLines } from "../base/files.js";
import { LIMITS } from "../base/limits.js";
import { abbreviates, stopText, wholeText } from "../diagram/captions.js";
import { draw } from "../diagram/draw.js";
import {
  allItems,
  lifelinesOf,
  MARKS,
  MORE_CALLS,
  VERBS,
  type Box,
  type Drawing,
  type Item,
  type Mark,
  type Message,
  type Section,
  type Stop,
} from "../diagram/drawing.js";
import { meaningOf } from "../diagram/meaning.js";
import { alwaysStops } from "../diagram/stops.js";
import { truncate } from "../diagram/truncate.js";
import { words } from "../flow/conditions.js";
import type { Flow } from "../flow/model.js";
import { namesOf, suffixOf } from "./notation.js";
import { SPACING, spacingOf } from "./spacing.js";
import { escapeComment, formatLabel, formatLines, formatName, formatTitle, unescapeLabel } from "./labels.js";

const ARROWS: Record<Message["arrow"], string> = { call: "->>", async: "-)", reply: "-->>", gone: "--x" };

/** The keyword that opens each type of box, and the one that starts its next section. */
const KEYWORDS: Record<Box["type"], [string, string?]> = {
  choice: ["alt", "else"],
  optional: ["opt"],
  guard: ["break"],
  callback: ["opt"],
  loop: ["loop"],
  parallel: ["par", "and"],
  try: ["critical", "option"],
  added: ["rect rgba(46, 160, 67, 0.2)"],
  removed: ["rect rgba(248, 81, 73, 0.2)"],
};

const DEEPEST_INDENT = 12;
const LONGEST_COMMENT = 2000;

export interface Diagram {
  drawing: Drawing;
  mermaid: string;
  /** Whether its end was dropped to keep it within what Mermaid draws. */
  isTruncated: boolean;
}

export function diagramOf(flow: Flow): Diagram {
  return fitForMermaid(draw(flow));
}

export function fitForMermaid(whole: Drawing): Diagram {
  let drawing = whole;
  let mermaid = toMermaid(whole);
  for (let keep = allItems(whole.items).length; mermaid.length > LIMITS.diagramCharacters && keep > 0;) {
    keep = Math.floor((0.98 * keep * LIMITS.diagramCharacters) / mermaid.length);
    drawing = truncate(whole, keep);
    mermaid = toMermaid(drawing);
  }
  return { drawing, mermaid, isTruncated: drawing !== whole };
}

/** The ids and comments that a sketch has, in place of the comments by which a generated diagram is compared. */
export interface SketchStyle {
  ids: Map<string, string>;
  heading: string;
  tieOf(message: Message): string | undefined;
}

export function toMermaid(drawing: Drawing, sketch?: SketchStyle): string {
  const ids = sketch?.ids ?? namesOf(drawing);
  const columns = [...ids.keys()];
  const lines = ["sequenceDiagram"];
  const add = (depth: number, line: string): void =>
    void lines.push(("  ".repeat(Math.min(depth, DEEPEST_INDENT)) + line).trimEnd());
  const comment = (depth: number, text: string): void => {
    if (!sketch) add(depth, `%% ${escapeComment(text)}`);
  };

  /** The first and the last of these lifelines, from left to right. */
  const ends = (lifelines: string[]): number[] => {
    const sorted = [...new Set(lifelines)].map((id) => columns.indexOf(id)).toSorted((a, b) => a - b);
    return sorted.filter((_, index) => index === 0 || index === sorted.length - 1);
  };

  function writeItems(items: Item[], depth: number): void {
    for (const [index, item] of items.entries()) {
      if (item.kind === "message") writeMessage(item, depth);
      else if (item.kind === "box") writeBox(item, depth);
      else if (item.kind === "note") {
        const over = ends(item.over).map((column) => ids.get(columns[column]!));
        add(
          depth,
          `Note over ${over.join(",")}: ${formatLines(item.lines, over.length > 1 || item.isSummary ? 44 : 28)}`,
        );
      } else {
        const [above, text] = [items[index - 1], stopText(item)];
        const isSummarised = above?.kind === "note" && above.isSummary && above.lines.join(" ") === text;
        if (!isSummarised || items[index + 1]?.kind === "stop") comment(depth, text.slice(0, LONGEST_COMMENT));
      }
    }
  }

  function writeMessage(message: Message, depth: number): void {
    const { from, to, arrow, label, role, via, inside } = message;
    const tie = sketch?.tieOf(message);
    if (tie) add(depth, `%% code: ${escapeComment(tie)}`);
    // Mermaid treats `#` as the start of a comment, so a call's tags can stay on its line without being drawn.
    const tags = [role, via].flatMap((tag) => (tag && !sketch ? [` #${tag}`] : [])).join("");
    add(depth, `${ids.get(from)}${ARROWS[arrow]}${ids.get(to)}: ${formatLabel(label, 40)}${suffixOf(message)}${tags}`);
    if (inside.length === 0) return;
    add(depth, `activate ${ids.get(to)}`);
    writeItems(inside, depth);
    add(depth, `deactivate ${ids.get(to)}`);
  }

  function writeBox(box: Box, depth: number): void {
    const [left = 0, right = left] = ends(allItems([box]).flatMap(lifelinesOf));
    const isCondition = box.type === "choice" || box.type === "optional" || box.type === "guard";
    for (const [index, { title, short, items }] of box.sections.entries()) {
      const whole = wholeText(title).slice(0, LONGEST_COMMENT);
      const shown = formatTitle(short ?? whole, right - left, isCondition && title.kind !== "words");
      add(depth, `${KEYWORDS[box.type][Math.min(index, 1)]} ${shown}`);
      if (unescapeLabel(shown) !== whole) comment(depth, whole);
      writeItems(items, depth + 1);
    }
    add(depth, "end");
  }

  add(1, sketch ? `%% seqdoc ${escapeComment(sketch.heading)}` : "autonumber");
  for (const { id, label, isActor } of drawing.participants) {
    const alias = ids.get(id) === label ? "" : ` as ${formatName(label, 20)}`;
    add(1, `${isActor ? "actor" : "participant"} ${ids.get(id)}${alias}`);
  }
  for (const line of drawing.record) comment(1, line);
  const spacing = spacingOf(drawing);
  if (spacing) add(1, spacing);
  writeItems(drawing.items, 1);
  return lines.join("\n");
}

/** Whether two texts mean the same, however their words are shortened or wrapped. */
export function isSameDiagram(a: string, b: string): boolean {
  return (
    a === b || (looksGenerated(a) === looksGenerated(b) && meaningOf(parseMermaid(a)) === meaningOf(parseMermaid(b)))
  );
}

export function looksGenerated(mermaid: string): boolean {
  return /^\s*sequenceDiagram\s+autonumber\s+(participant|actor) p_/.test(mermaid);
}

/** Whether a diagram uses the old notation for guards or `else`. If so, a difference need not come from the code. */
export function hasOldNotation(mermaid: string): boolean {
  const isOld = (item: Item): boolean =>
    item.kind === "box" && item.type === "guard" && !alwaysStops(item.sections[0]!.items);
  const hasOldLine = /^[ \t]*(else|Note over \w+: (return|throw|break|continue))[ \t]*$/m.test(mermaid);
  return hasOldLine || allItems(parseMermaid(mermaid).items).some(isOld);
}

/** Reads back what `toMermaid` writes. Any other line is kept as a note, so that it counts as a difference. */
export function parseMermaid(text: string): Drawing {
  const drawing: Drawing = { participants: [], record: [], items: [] };
  const open: { items: Item[]; box?: Box }[] = [{ items: drawing.items }];
  /** The section that the line above opened. */
  let untitled: Section | undefined;
  for (const line of splitLines(text).map((each) => each.trim())) {
    if (line === "" || line === "sequenceDiagram" || line === "autonumber" || line.search(SPACING) === 0) continue;
    const [, word = "", rest = ""] = /^(%%|\S*) *(.*)$/s.exec(line)!;
    const [, subject, caption = ""] = /^(?:over )?([\w,]+)(?: as |: ?)(.*)$/.exec(rest) ?? [];
    const { items, box } = open.at(-1)!;
    const [last, above] = [items.at(-1), untitled];
    const type = (Object.keys(KEYWORDS) as Box["type"][]).find((each) => KEYWORDS[each][0] === word);
    const message = parseMessage(line);
    untitled = undefined;
    if (message) items.push(message);
    else if (word === "%%") {
      const whole = unescapeLabel(rest);
      if (above) Object.assign(above, withWholeTitle(above, whole));
      else if (drawing.items.length === 0) drawing.record.push(whole);
      else addStop(items, whole);
    } else if (subject && (word === "participant" || word === "actor"))
      drawing.participants.push({ id: subject, label: unescapeLabel(caption), isActor: word === "actor" });
    else if (subject && word === "Note")
      items.push({ kind: "note", over: subject.split(","), lines: [unescapeLabel(caption)] });
    else if (word === "activate" && last?.kind === "message" && last.to === rest) open.push({ items: last.inside });
    else if (open.length > 1 && word === (box ? "end" : "deactivate")) open.pop();
    else if (type && open.length < 2 * (LIMITS.nesting + LIMITS.callDepth)) {
      untitled = { title: words(unescapeLabel(rest)), items: [] };
      const opened: Box = { kind: "box", type, sections: [untitled] };
      items.push(opened);
      open.push({ items: untitled.items, box: opened });
    } else if (box && word === KEYWORDS[box.type][1]) {
      untitled = { title: words(unescapeLabel(rest) || "otherwise"), items: [] };
      box.sections.push(untitled);
      open.splice(-1, 1, { items: untitled.items, box });
    } else items.push({ kind: "note", over: [], lines: [line] });
  }
  addSummarisedStops(drawing.items);
  return drawing;
}

function parseMessage(line: string): Message | undefined {
  const [, from, arrow, to, text] = /^(\w+) ?(-->>|->>|-\)) ?(\w+) ?: ?(.*)$/.exec(line) ?? [];
  if (text === undefined) return undefined;
  const [, label = "", times, folded, mark, role, via] = MESSAGE.exec(text)!;
  return {
    kind: "message",
    from: from!,
    to: to!,
    arrow: (Object.keys(ARROWS) as Message["arrow"][]).find((each) => ARROWS[each] === arrow)!,
    label: unescapeLabel(label),
    mark: folded ? "folded" : (mark as Mark | undefined),
    times: times ? Number(times) : undefined,
    role: role as Message["role"],
    subject: role ? / (.+)/.exec(unescapeLabel(label))?.[1] : undefined,
    via: via as Message["via"],
    inside: [],
  };
}

const MESSAGE = new RegExp(
  `^(.*?)(?: ×(\\d+))?(?:( …)| \\((${MARKS.join("|")})\\))?(?: #(read|write|send|unknown|guard))?(?: #([a-z]+))?$`,
);

const STOP = new RegExp(`^(${VERBS.join("|")})(?: (?!if )(.+?))??(?: if (.+))?$`);

/**
 * Restores a full title from its comment. If the drawn title was edited, both are kept, so that the edit is detected.
 */
function withWholeTitle({ title }: Section, whole: string): Partial<Section> {
  const short = wholeText(title);
  return abbreviates(short.replace(/, then [^,]*$/, ""), whole)
    ? { title: words(whole), short }
    : { title: words(`${short} (${whole})`) };
}

function parseStop(text: string): Stop | undefined {
  const [, verb, what, when] = STOP.exec(text) ?? [];
  return verb ? { kind: "stop", verb: verb as Stop["verb"], what, when: when ? words(when) : undefined } : undefined;
}

function addStop(items: Item[], text: string): void {
  const stop = parseStop(text);
  if (stop) items.push(stop);
}

/**
 * Marks the notes that summarise stops. A note that describes its stop in full has no comment, so the stop is rebuilt.
 */
function addSummarisedStops(items: Item[]): void {
  const told = items.flatMap((item) => (item.kind === "stop" ? [stopText(item)] : [])).join("\n");
  for (let index = items.length - 1; index >= 0; index--) {
    const item = items[index]!;
    if (item.kind === "message") addSummarisedStops(item.inside);
    else if (item.kind === "box") for (const section of item.sections) addSummarisedStops(section.items);
    else if (item.kind === "note") {
      const text = item.lines.join(" ");
      const isAboveStop = items[index + 1]?.kind === "stop";
      const stop = isAboveStop ? undefined : parseStop(text);
      if (stop) items.splice(index + 1, 0, stop);
      item.isSummary =
        stop !== undefined || text === "no calls" || text === MORE_CALLS || (isAboveStop && abbreviates(text, told));
    }
  }
}
