import { applyEdits, type Span } from "./page.js";

export interface Conflict extends Span {
  /** Each span starts at the line break before its first line. */
  ours: Span;
  theirs: Span;
}

export function findConflicts(text: string): Conflict[] {
  const conflicts: Conflict[] = [];
  let marks: Span[] = [];
  for (const { 0: line, 1: sign, index } of text.matchAll(/(?:^|\r?\n)([<|=>])\1{6}(?: .*)?(?=\r?\n|$)/g)) {
    const mark = { start: index, end: index + line.length };
    if (sign === "<") marks = [mark];
    else if (sign !== ">" && marks.length > 0) marks.push(mark);
    else if (marks.length > 1) {
      const ours = { start: marks[0]!.end, end: marks[1]!.start };
      conflicts.push({
        start: marks[0]!.start,
        end: mark.end,
        ours,
        theirs: { start: marks.at(-1)!.end, end: mark.start },
      });
      marks = [];
    }
  }
  return conflicts;
}

/** The spans to remove so that only one side of a conflict is left. */
export function spansBeside(conflict: Conflict, side: "ours" | "theirs"): Span[] {
  return [
    { start: conflict.start, end: conflict[side].start },
    { start: conflict[side].end, end: conflict.end },
  ];
}

/** Keeps one side of each conflict. The rest is replaced with spaces, so that offsets do not change. */
export function keepSide(text: string, conflicts: Conflict[], side: "ours" | "theirs"): string {
  const spans = conflicts.flatMap((conflict) => spansBeside(conflict, side));
  return applyEdits(
    text,
    spans.map((span) => ({ ...span, text: " ".repeat(span.end - span.start) })),
  );
}
