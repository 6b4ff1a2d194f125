import { remember } from "../base/collections.js";
import { plural } from "../base/words.js";
import {
  ACTOR_ID,
  allCalls,
  type Block,
  type Branch,
  type Call,
  type Exit,
  type Flow,
  type Step,
} from "../flow/model.js";
import { ownExits } from "../flow/simplify.js";
import { anyOf, guardOf, hasSteps, isSameExit, joinNested, worthDrawing } from "./choices.js";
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
        const guard = guardOf(step);
        if (!guard) {
          drawBlock(step, at, steps.length === 1);
          continue;
        }
        // Guards in a row that leave in the same way are one box.
        for (let next; (next = guardOf(steps[index + 1])) && isSameExit(guard.exit, next.exit); index++)
          guard.conditions.push(...next.conditions);
        drawBox("break", "", [{ label: anyOf(guard.conditions), steps: [guard.exit] }], at);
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
    for (const [index, { label, role, condition, steps }] of branches.entries()) {
      lines.push(
        index === 0
          ? { kind: "box", keyword, label }
          : { kind: "section", keyword: divider, label: role === "otherwise" && !condition ? "" : label },
      );
      const before = lines.length;
      drawSteps(keyword === "break" && endsPlainly(steps) ? steps.slice(0, -1) : steps, at);
      if (lines.length === before) lines.push({ kind: "note", over: [at], text: "no calls" });
    }
    lines.push({ kind: "end" });
  }

  function drawBlock(block: Block, at: string, isAlone: boolean): void {
    const [first, ...rest] = block.branches as [Branch, ...Branch[]];
    if (block.kind === "scope") drawSteps(first.steps, at);
    else if (block.kind === "loop") drawBox("loop", "", [first], at);
    else if (block.kind === "callback") drawBox("opt", "", [first], at);
    else if (block.kind === "parallel") drawBox("par", "and", block.branches, at);
    else if (block.kind === "choice") drawChoice(block, at);
    else {
      // Without its empty `catch`, a `throw` would seem to skip what follows the block.
      const stopsThrow = !isAlone && ownExits(first.steps).some(({ how }) => how === "throw");
      const handlers = rest.filter((handler) => hasSteps(handler) || (stopsThrow && handler.role === "catch"));
      if (handlers.length > 0) drawBox("critical", "option", [first, ...handlers], at);
      else drawSteps(first.steps, at);
    }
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

export function exitWord(exit: Exit): string {
  return exit.written ?? exit.how;
}

/** In a `break` box that shows calls and no other way out, a plain return goes without saying. */
function endsPlainly(steps: Step[]): boolean {
  const exits = ownExits(steps);
  return steps.length > 1 && exits.length === 1 && exitWord(exits[0]!) === "return";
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
