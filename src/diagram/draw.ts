import { remember } from "../base/collections.js";
import { plural } from "../base/words.js";
import {
  allOf,
  ACTOR_ID,
  allCalls,
  OTHERWISE,
  type Block,
  type Branch,
  type Call,
  type Exit,
  type Flow,
  type Step,
} from "../flow/model.js";
import { lifelinesOf, type Drawing, type Line, type Message } from "./drawing.js";

/** Fewer repeats than this are easier to read written out. */
const LEAST_REPEATS = 3;

export function draw(flow: Flow): Drawing {
  const lines: Line[] = [];
  const drawnBodies = new Set<string>();
  const shapes = new Map<Step, number>();
  const shapeIds = new Map<string, number>();

  /** Equal for steps that would be drawn alike. */
  function shapeOf(step: Step): number {
    return remember(shapes, step, () => {
      const inner = (steps: Step[]): string => steps.map(shapeOf).join();
      let shape: unknown = step.kind === "exit" ? exitWord(step) : step;
      if (step.kind === "call")
        shape = [step.callee, step.from, step.to, step.label, step.reply, step.async, inner(step.steps)];
      else if ("branches" in step) shape = [step.kind, step.branches.map(({ label, steps }) => [label, inner(steps)])];
      return remember(shapeIds, JSON.stringify(shape), () => shapeIds.size);
    });
  }

  function drawSteps(steps: Step[], at: string): void {
    for (let index = 0; index < steps.length; index++) {
      const step = steps[index]!;
      if (step.kind === "call") {
        let times = 1;
        while (steps[index + times] && shapeOf(steps[index + times]!) === shapeOf(step)) times++;
        if (times >= LEAST_REPEATS) index += times - 1;
        drawCall(step, times >= LEAST_REPEATS ? times : undefined);
      } else if (step.kind === "note") lines.push({ kind: "note", over: step.over, text: step.text });
      else if (step.kind === "exit") lines.push({ kind: "note", over: [at], text: exitWord(step) });
      else {
        const guards = [step];
        while (isSameBareGuard(step, steps[index + 1])) guards.push(steps[++index] as Block);
        if (guards.length === 1) drawBlock(step, at);
        else
          drawBox(
            "break",
            "",
            [{ ...step.branches[0]!, label: guards.map(({ branches }) => branches[0]!.label).join(" || ") }],
            at,
          );
      }
    }
  }

  function drawCall(call: Call, times: number | undefined): void {
    const { from, to, label, callee, site, declaration } = call;
    const body = `${callee} ${call.steps.map(shapeOf).join()}`;
    const isRepeat = drawnBodies.has(body) && allCalls(call.steps).length >= LEAST_REPEATS;
    drawnBodies.add(body);
    const mark = isRepeat ? "as above" : (["unknown", "recursive", "folded"] as const).find((each) => call[each]);
    lines.push({
      kind: "message",
      from,
      to,
      arrow: call.async ? "async" : "call",
      label,
      mark,
      times,
      callee,
      site,
      declaration,
    });
    if (call.steps.length > 0 && !isRepeat) {
      lines.push({ kind: "activate", id: to });
      drawSteps(call.steps, to);
      lines.push({ kind: "deactivate", id: to });
    }
    if (call.reply !== undefined) lines.push(replyTo(call, call.reply));
  }

  function drawBox(keyword: string, divider: string, branches: Branch[], at: string): void {
    for (const [index, { label, steps }] of branches.entries()) {
      lines.push(
        index === 0
          ? { kind: "box", keyword, label }
          : { kind: "section", keyword: divider, label: label === OTHERWISE ? "" : label },
      );
      const before = lines.length;
      // In a `break` box that shows calls, a plain return goes without saying.
      drawSteps(
        keyword === "break" && steps.length > 1 && exitWord(steps.at(-1) as Exit) === "return"
          ? steps.slice(0, -1)
          : steps,
        at,
      );
      if (lines.length === before) lines.push({ kind: "note", over: [at], text: "no calls" });
    }
    lines.push({ kind: "end" });
  }

  function drawBlock(block: Block, at: string): void {
    const [first, ...rest] = block.branches as [Branch, ...Branch[]];
    if (block.kind === "scope") drawSteps(first.steps, at);
    else if (block.kind === "loop") drawBox("loop", "", [first], at);
    else if (block.kind === "callback") drawBox("opt", "", [first], at);
    else if (block.kind === "parallel") drawBox("par", "and", block.branches, at);
    else if (block.kind === "choice") drawChoice(block, at);
    else if (rest.some(hasSteps)) drawBox("critical", "option", [first, ...rest.filter(hasSteps)], at);
    else drawSteps(first.steps, at);
  }

  function drawChoice(block: Block, at: string): void {
    // The loop's label already says when it ends.
    if (block.form === "test") return;
    const branches = worthDrawing(block);
    const [only] = branches;
    if (!only || branches.length > 1) return drawBox("alt", "else", branches, at);
    const joined = joinNested(only);
    drawBox(joined.steps.at(-1)?.kind === "exit" ? "break" : "opt", "", [joined], at);
  }

  const entry = { from: ACTOR_ID, to: flow.owner };
  if (flow.actor)
    lines.push({
      kind: "message",
      ...entry,
      arrow: "call",
      label: flow.label,
      callee: flow.entry,
      site: flow.site,
      declaration: flow.site,
    });
  drawSteps(flow.steps, flow.owner);
  if (flow.actor && flow.reply !== undefined) lines.push(replyTo(entry, flow.reply));
  if (lines.length === 0) lines.push({ kind: "note", over: [flow.owner], text: "no calls" });
  return { participants: flow.participants.map((each) => ({ ...each, isActor: each.id === ACTOR_ID })), lines };
}

function replyTo({ from, to }: { from: string; to: string }, text: string): Message {
  return { kind: "message", from: to, to: from, arrow: "reply", label: text || "result" };
}

function hasSteps({ steps }: Branch): boolean {
  return steps.length > 0;
}

export function exitWord(exit: Exit): string {
  return exit.written ?? exit.how;
}

function bareExitOf(step: Step | undefined): string | undefined {
  if (step?.kind !== "choice" || step.form || step.branches.length !== 2 || hasSteps(step.branches[1]!))
    return undefined;
  const [only, ...more] = step.branches[0]!.steps;
  return only?.kind === "exit" && more.length === 0 ? exitWord(only) : undefined;
}

/** Guards in a row that leave in the same way, with nothing else to show, are one box. */
function isSameBareGuard(step: Step, next: Step | undefined): boolean {
  return bareExitOf(step) !== undefined && bareExitOf(step) === bareExitOf(next);
}

/** An `if` that holds nothing but another is one box. */
function joinNested(outer: Branch): Branch {
  const [inner, ...rest] = outer.steps;
  const [branch, other] = inner?.kind === "choice" && !inner.form && rest.length === 0 ? worthDrawing(inner) : [];
  if (!branch || other) return outer;
  const { label, steps } = joinNested(branch);
  return { label: allOf([outer.label, label]), steps };
}

/** An empty branch stays only where leaving it out would change what the others mean. */
function worthDrawing({ branches, form }: Block): Branch[] {
  if (form === "select" || form === "dispatch") return branches;
  const shown = branches.slice(0, branches.findLastIndex(hasSteps) + 1);
  const last = shown.at(-1);
  if (form === "switch" && last?.label !== OTHERWISE) return shown.filter(hasSteps);
  const merged: Branch[] = [];
  for (const branch of shown) {
    const previous = merged.at(-1);
    if (previous && !hasSteps(previous) && !hasSteps(branch))
      merged.splice(-1, 1, { label: `${previous.label} || ${branch.label}`, steps: [] });
    else merged.push(branch);
  }
  if (merged.length !== 2 || hasSteps(merged[0]!)) return merged;
  const [skipped, taken] = merged as [Branch, Branch];
  const isSimple = /^![\w.#?]+$/.test(skipped.label);
  const otherwise = isSimple ? skipped.label.slice(1) : `not (${skipped.label})`;
  return [{ ...taken, label: taken.label === OTHERWISE ? otherwise : `${otherwise} and ${taken.label}` }];
}

/** Drops the lines after `keep` and closes what is open, with a note that says how much is gone. */
export function truncate(drawing: Drawing, keep: number): Drawing {
  const lines = drawing.lines.slice(0, keep);
  while (lines.length > 0 && lines.at(-1)!.kind !== "message") lines.pop();
  const gone = drawing.lines.slice(lines.length).filter(({ kind }) => kind === "message").length;
  const closers: Line[] = [];
  for (const line of lines) {
    if (line.kind === "box") closers.push({ kind: "end" });
    else if (line.kind === "activate") closers.push({ kind: "deactivate", id: line.id });
    else if (line.kind === "end" || line.kind === "deactivate") closers.pop();
  }
  const used = new Set(lines.flatMap(lifelinesOf));
  const participants = drawing.participants.filter(({ id }, index) => index === 0 || used.has(id));
  const note: Line = {
    kind: "note",
    over: [participants[0]!.id],
    text: `${plural(gone, "more message")} folded: too many to draw`,
  };
  return { participants, lines: [...lines, ...closers.toReversed(), note] };
}
