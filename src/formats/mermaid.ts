// Writes a drawing as Mermaid text, and reads that text back.
import { splitLines } from "../base/files.js";
import { LIMITS } from "../base/limits.js";
import { oneLine } from "../base/words.js";
import type { Flow } from "../flow/model.js";
import { draw, truncate } from "../diagram/draw.js";
import {
  lifelinesOf,
  MARKS,
  type BoxLine,
  type Drawing,
  type Line,
  type Mark,
  type Message,
} from "../diagram/drawing.js";
import { formatCondition, escapeLabel, formatLabel, shortenCondition, unescapeLabel } from "./labels.js";

const ARROWS = { call: "->>", async: "-)", reply: "-->>", gone: "--x" } as const;
const FOLDED = " …";
const DEEPEST_INDENT = 12;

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
  for (
    let keep = whole.lines.length;
    mermaid.length > LIMITS.diagramCharacters && keep > 0;
    mermaid = toMermaid(drawing)
  ) {
    keep = Math.floor((0.98 * keep * LIMITS.diagramCharacters) / mermaid.length);
    drawing = truncate(whole, keep);
  }
  return { drawing, mermaid, isTruncated: drawing !== whole };
}

/** Ids are made from labels, so that a new lifeline changes no other line. The prefix keeps them from being keywords. */
function mermaidIds({ participants }: Drawing): Map<string, string> {
  const taken = new Set<string>();
  return new Map(
    participants.map(({ id, label }) => {
      const stem = `p_${label.replace(/\W+/g, "_").slice(0, 30)}`;
      let name = stem;
      for (let count = 2; taken.has(name); count++) name = stem + count;
      taken.add(name);
      return [id, name];
    }),
  );
}

function toMermaid(drawing: Drawing): string {
  const ids = mermaidIds(drawing);
  const text = ["sequenceDiagram", "  autonumber"];
  for (const { id, label, isActor } of drawing.participants) {
    text.push(`  ${isActor ? "actor" : "participant"} ${ids.get(id)} as ${formatLabel(label, 20)}`);
  }
  const spans = spansOf(drawing);
  let depth = 1;
  for (const line of drawing.lines) {
    if (line.kind === "end") depth--;
    const indent = "  ".repeat(Math.min(DEEPEST_INDENT, depth - Number(line.kind === "section")));
    text.push(...printLine(line, ids, spans.get(line) ?? 0).map((each) => (indent + each).trimEnd()));
    if (line.kind === "box") depth++;
  }
  return text.join("\n");
}

function printLine(line: Line, ids: Map<string, string>, span: number): string[] {
  switch (line.kind) {
    case "message":
      return [
        `${ids.get(line.from)}${ARROWS[line.arrow]}${ids.get(line.to)}: ${formatLabel(line.label, 40)}${suffixOf(line)}`,
      ];
    case "note": {
      const order = [...ids.keys()];
      const [first, ...others] = line.over.toSorted((a, b) => order.indexOf(a) - order.indexOf(b));
      const ends = [first!, ...others.slice(-1)].map((id) => ids.get(id));
      return [`Note over ${ends.join(",")}: ${formatLabel(line.text, ends.length > 1 ? 48 : 28)}`];
    }
    case "box":
    case "section":
      return printBox(line, span);
    case "end":
      return ["end"];
    default:
      return [`${line.kind} ${ids.get(line.id)}`];
  }
}

function suffixOf({ times, mark }: Message): string {
  return (times ? ` ×${times}` : "") + (mark === "folded" ? FOLDED : mark ? ` (${mark})` : "");
}

/** A shortened condition is followed by a comment with all of it, so that a change to any part shows. */
function printBox({ keyword, label }: BoxLine, span: number): string[] {
  if (keyword === "rect") return [`rect ${label}`];
  const whole = oneLine(label);
  const shown = formatCondition(shortenCondition(whole), span);
  return [
    `${keyword} ${shown}`,
    ...(unescapeLabel(shown) === whole ? [] : [`%% ${escapeLabel(whole.slice(0, 2000))}`]),
  ];
}

/** For each line that opens a box or a section, how many gaps between lifelines the box is wide. */
function spansOf({ participants, lines }: Drawing): Map<Line, number> {
  const columns = new Map(participants.map(({ id }, index) => [id, index]));
  const spans = new Map<Line, number>();
  const open: { heads: Line[]; left: number; right: number }[] = [];
  const widen = (left: number, right: number): void => {
    const box = open.at(-1);
    if (box) Object.assign(box, { left: Math.min(box.left, left), right: Math.max(box.right, right) });
  };
  for (const line of lines) {
    if (line.kind === "box") open.push({ heads: [line], left: Infinity, right: 0 });
    else if (line.kind === "section") open.at(-1)!.heads.push(line);
    else if (line.kind === "end") {
      const { heads, left, right } = open.pop()!;
      for (const head of heads) spans.set(head, right - left);
      widen(left, right);
    }
    for (const id of lifelinesOf(line)) widen(columns.get(id)!, columns.get(id)!);
  }
  return spans;
}

/** Whether two texts draw the same. A fold mark tells of code that is not shown, so it is no reason to fail. */
export function isSameDiagram(a: string, b: string): boolean {
  const bare = (text: string): string =>
    splitLines(text)
      .map((line) => line.trim().replace(/^(\w+-\S+: .*) …$/, "$1"))
      .filter(Boolean)
      .join("\n");
  return bare(a) === bare(b);
}

export function looksGenerated(mermaid: string): boolean {
  return /^\s*sequenceDiagram\s+autonumber\s+(participant|actor) p_/.test(mermaid);
}

/** Reads back what `toMermaid` writes. Other lines are passed over. */
export function parseMermaid(text: string): Drawing {
  const drawing: Drawing = { participants: [], lines: [] };
  for (const line of splitLines(text).map((each) => each.trim())) {
    const [, word = "", rest = ""] = /^(\S*) ?(.*)$/.exec(line) ?? [];
    const [, from, arrow, to, label] = /^(\w+) ?(-->>|->>|-\)) ?(\w+) ?: ?(.*)$/.exec(line) ?? [];
    const [, subject = "", words = ""] = /^(?:over )?([\w, ]+?)(?: as |: ?)(.*)$/.exec(rest) ?? [];
    const last = drawing.lines.at(-1);
    if (label !== undefined) drawing.lines.push(parseMessage(from!, arrow!, to!, label));
    else if (word === "participant" || word === "actor")
      drawing.participants.push({ id: subject, label: unescapeLabel(words), isActor: word === "actor" });
    else if (word === "Note")
      drawing.lines.push({ kind: "note", over: subject.split(","), text: unescapeLabel(words) });
    else if (word === "activate" || word === "deactivate") drawing.lines.push({ kind: word, id: rest });
    else if (word === "end") drawing.lines.push({ kind: "end" });
    else if (/^(alt|opt|loop|par|critical|break)$/.test(word))
      drawing.lines.push({ kind: "box", keyword: word, label: unescapeLabel(rest) });
    else if (/^(else|and|option)$/.test(word))
      drawing.lines.push({ kind: "section", keyword: word, label: unescapeLabel(rest) });
    else if (word === "%%" && last && "keyword" in last) last.label = unescapeLabel(rest);
  }
  return drawing;
}

function parseMessage(from: string, arrow: string, to: string, text: string): Message {
  const [, label = "", times, folded, mark] =
    new RegExp(`^(.*?)(?: ×(\\d+))?(?:(${FOLDED})| \\((${MARKS.join("|")})\\))?$`).exec(text) ?? [];
  return {
    kind: "message",
    from,
    to,
    arrow: (Object.keys(ARROWS) as Message["arrow"][]).find((each) => ARROWS[each] === arrow)!,
    label: unescapeLabel(label),
    mark: folded ? "folded" : (mark as Mark | undefined),
    times: times ? Number(times) : undefined,
  };
}
