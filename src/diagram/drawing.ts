// A flow's readable form: what is drawn, line by line.
import type { Site } from "../base/error.js";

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
  site?: Site;
  declaration?: Site;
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
