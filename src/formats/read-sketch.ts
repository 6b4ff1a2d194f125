// Reads a hand-drawn sequence diagram with Mermaid's own parser. The parser drops comments, so they are found by line.
import { sequence } from "@mermaid-js/diagram-sequence";
import { decodeHTMLStrict } from "entities/decode";
import { location } from "vfile-location";
import { splitLines } from "../base/files.js";
import { oneLine } from "../base/words.js";
import { unescapeLabel } from "./labels.js";

/** Lines count from 1, at the first line of the Mermaid text. */
export interface Sketch {
  /** What follows `%% seqdoc`. */
  heading?: { text: string; line: number };
  parts: Part[];
  problems: { message: string; line: number }[];
}

export type Part = Arrow | { kind: "alt" | "opt" | "par"; title: string; sections: Part[][] };

export interface Arrow {
  kind: "arrow";
  /** The labels of its lifelines. */
  from: string;
  to: string;
  label: string;
  line: number;
  /** Whether it is drawn as `-)`, which says that nothing waits for it. */
  isOpen: boolean;
  /** The call in the code that the arrow is tied to. */
  tie?: string;
}

type Statement = ReturnType<typeof sequence.parse>["model"]["statements"][number];

interface Node {
  id: string;
  range: { start: number };
  children?: readonly Node[];
}

const KINDS = {
  alt: "alt",
  critical: "alt",
  opt: "opt",
  break: "opt",
  loop: "opt",
  par: "par",
  par_over: "par",
} as const;

const HEADING = /^\s*%%+\s*seqdoc\b:?\s*(.*?)\s*$/i;
/** Matches a tie. With no colon it must be one word, so that "code review happens here" stays a comment. */
const TIE = /^\s*%%+\s*code(?:\s*:\s*(.*?)|\s+(\S+))\s*$/i;
const CALL = /^`?(?:await )?((?:new )?[\p{ID_Start}$_#][\p{ID_Continue}$#.?]*)\(.*\);?`?$/u;

/** A tie with this text unties an arrow whose label looks like a call. */
export const NO_TIE = "-";

export function readSketch(mermaid: string): Sketch {
  const lines = splitLines(mermaid);
  const text = lines.join("\n");
  const { model, ast, diagnostics } = sequence.parse(text, { config: {} } as Parameters<typeof sequence.parse>[1]);
  const { toPoint } = location(text);
  const lineOf = (offset: number): number => toPoint(offset)?.line ?? lines.length;
  const [error] = diagnostics.filter(({ severity }) => severity === "error");
  const problems = error
    ? [{ message: `Mermaid cannot draw this. ${error.message}`, line: lineOf(error.range.start) }]
    : [];

  const starts = new Map<string, number>();
  const note = (node: Node): void => {
    starts.set(node.id, node.range.start);
    for (const child of node.children ?? []) note(child);
  };
  note(ast);
  const lifelines = new Map(model.participants.map(({ id, label }) => [id, plain(label)]));
  const partsOf = (statements: readonly Statement[]): Part[] =>
    statements.flatMap((each): Part[] => {
      if (each.kind === "rect") return partsOf(each.statements);
      if (each.kind === "fragment")
        return [
          {
            kind: KINDS[each.fragment],
            title: plain(each.sections[0]?.label ?? ""),
            sections: each.sections.map((section) => partsOf(section.statements)),
          },
        ];
      if (each.kind !== "message") return [];
      const [from, to, label] = [lifelines.get(each.from)!, lifelines.get(each.to)!, plain(each.text)];
      const isOpen = each.arrow.endsWith("_point");
      return [{ kind: "arrow", from, to, label, isOpen, line: lineOf(starts.get(each.ast)!), tie: callIn(label) }];
    });
  const sketch: Sketch = { parts: partsOf(model.statements), problems };
  readComments(lines, sketch);
  return sketch;
}

function readComments(lines: string[], sketch: Sketch): void {
  const arrows = new Map(
    arrowsIn(sketch.parts)
      .toReversed()
      .map((arrow) => [arrow.line, arrow]),
  );
  const isWhole = sketch.problems.length === 0;
  for (const [index, text] of lines.entries()) {
    const line = index + 1;
    const complain = (message: string): void => void (isWhole && sketch.problems.push({ message, line }));
    const heading = HEADING.exec(text)?.[1];
    const [isTie, named, word] = TIE.exec(text) ?? [];
    if (heading !== undefined && sketch.heading) complain("A sketch has one `%% seqdoc` line. Remove this one.");
    else if (heading !== undefined) sketch.heading = { text: unescapeLabel(heading), line };
    else if (isTie) {
      let below = index + 1;
      while (below < lines.length && /^\s*(%%|$)/.test(lines[below]!) && !TIE.test(lines[below]!)) below++;
      const [arrow, tie] = [arrows.get(below + 1), oneLine(unescapeLabel(named ?? word!)).replaceAll("`", "")];
      if (!arrow) complain("This `%% code:` has no arrow on the line below it. Move it there, or remove it.");
      else if (tie === "") complain("This `%% code:` names no call. Write one after it, or remove it.");
      else arrow.tie = tie === NO_TIE ? undefined : (callIn(tie) ?? tie);
    } else if (/^\s*[^\s%].*%%\s*code\s*:/i.test(text))
      complain("Write `%% code:` on a line of its own, above its arrow.");
  }
}

/** The name in a label that is written as a call: `charge` for "await charge(order)". */
export function callIn(label: string): string | undefined {
  return CALL.exec(label)?.[1]?.replaceAll("?.", ".");
}

export function arrowsIn(parts: Part[]): Arrow[] {
  return parts.flatMap((part) => (part.kind === "arrow" ? [part] : part.sections.flatMap(arrowsIn)));
}

function plain(text: string): string {
  return oneLine(decodeHTMLStrict(text.replace(/<br\s*\/?>/gi, " ")));
}
