// A flow's readable form: what is drawn, line by line.
import type { SourceLocation } from "../base/error.js";

export interface Drawing {
  participants: { id: string; label: string; isActor?: boolean }[];
  lines: Line[];
}

export type Line = Message | NoteLine | BoxLine | { kind: "end" } | { kind: "activate" | "deactivate"; id: string };

export const MARKS = ["folded", "recursive", "unknown", "as above"] as const;

export type Mark = (typeof MARKS)[number];

export interface Message {
  kind: "message";
  from: string;
  to: string;
  arrow: "call" | "async" | "reply" | "gone";
  label: string;
  mark?: Mark;
  /** How many equal calls in a row it stands for, if several. */
  times?: number;
  /** These are known when it is drawn from code, and not when it is read back from a page. */
  callee?: string;
  site?: SourceLocation;
  declaration?: SourceLocation;
}

export interface NoteLine {
  kind: "note";
  over: string[];
  text: string;
}

/** Opens a box, or its next section. */
export interface BoxLine {
  kind: "box" | "section";
  keyword: string;
  label: string;
}

/** The messages in the order of their numbers. */
export function messagesOf({ lines }: Drawing): Message[] {
  return lines.filter((line) => line.kind === "message");
}

export function lifelinesOf(line: Line): string[] {
  return line.kind === "message" ? [line.from, line.to] : line.kind === "note" ? line.over : [];
}

/** The messages in order. A reply's code is the call that it answers. */
export function withReplySites({ lines }: Drawing): Message[] {
  const calls: Message[][] = [[]];
  return lines.flatMap((line) => {
    if (line.kind === "activate") calls.push([]);
    if (line.kind === "deactivate") calls.pop();
    if (line.kind !== "message") return [];
    const beside = calls.at(-1)!;
    if (line.arrow === "reply")
      return { ...line, site: beside.findLast(({ from, to }) => from === line.to && to === line.from)?.site };
    beside.push(line);
    return line;
  });
}

/** The titles of its boxes. */
export function titlesOf({ lines }: Drawing): string[] {
  return lines.flatMap((line) => ("keyword" in line ? [line.label] : []));
}
