// Prints a flow as an indented outline for a terminal. Nothing is shortened.
import { oneLine } from "../base/words.js";
import type { Block, Call, Flow, Step } from "../flow/model.js";

const HEADS = { choice: "when", loop: "loop", parallel: "together", callback: "", try: "", scope: "" };

export function toText(flow: Flow): string {
  const labels = new Map(flow.participants.map(({ id, label }) => [id, label]));
  const lines = [`${flow.actor ? `${flow.actor} → ` : ""}${flow.entry}  ${flow.site.file}:${flow.site.line}`];
  const add = (depth: number, text: string): void => void lines.push("  ".repeat(depth) + text);

  function writeCall(call: Call, depth: number): void {
    const marks = (["async", "external", "recursive", "unknown", "folded"] as const).filter((mark) => call[mark]);
    const marked = marks.length > 0 ? ` (${marks.join(", ")})` : "";
    add(
      depth,
      `${oneLine(`${labels.get(call.from)} → ${labels.get(call.to)}: ${call.label}`)}${marked}  ${call.site.file}:${call.site.line}`,
    );
    if (call.why) add(depth + 1, `why: ${oneLine(call.why)}`);
    write(call.steps, depth + 1);
    if (call.reply !== undefined) add(depth + 1, oneLine(`reply: ${call.reply}`));
  }

  function writeBlock({ kind, form, branches }: Block, depth: number): void {
    if (kind === "scope") return write(branches[0]!.steps, depth);
    for (const [index, { label, role, condition, steps }] of branches.entries()) {
      const isElse = role === "otherwise" && !condition;
      if (isElse && steps.length === 0) continue;
      const head =
        kind === "choice" && index > 0 ? (form === "dispatch" || form === "select" ? "or" : "else when") : HEADS[kind];
      add(depth, `${oneLine(isElse ? label : `${head} ${label}`)}:`);
      write(steps, depth + 1);
    }
  }

  function write(steps: Step[], depth: number): void {
    for (const step of steps) {
      if (step.kind === "call") writeCall(step, depth);
      else if (step.kind === "exit") add(depth, oneLine(`${step.written ?? step.how} ${step.thrown ?? ""}`));
      else if (step.kind === "note") add(depth, `note: ${oneLine(step.text)}`);
      else writeBlock(step, depth);
    }
  }

  write(flow.steps, 1);
  if (flow.leftOut?.length) add(0, "left out:");
  for (const { label, site, why } of flow.leftOut ?? [])
    add(1, `${oneLine(label)}  ${site.file}:${site.line}  ${oneLine(why)}`);
  return lines.join("\n");
}
