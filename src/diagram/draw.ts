// Turns a flow's steps into messages, boxes and stops, with no box that says nothing.
import { oneLine } from "../base/words.js";
import { words, type Condition } from "../flow/conditions.js";
import { ACTOR_ID, type Block, type Call, type Exit, type Flow, type Step } from "../flow/model.js";
import { sourceTitle } from "./captions.js";
import { drawChoice, optional, withoutSkips, withSharedTests, type Arm } from "./choices.js";
import { box, type Drawing, type Item, type Message, type Section, type Stop } from "./drawing.js";
import { finish } from "./finish.js";
import { shapes, type ShapeOf } from "./shapes.js";
import { areStops, escaping, ownStops, throwsFrom } from "./stops.js";

const VERB_OF: Record<string, Stop["verb"]> = {
  return: "returns",
  throw: "throws",
  break: "breaks",
  continue: "continues",
};

export function draw(flow: Flow): Drawing {
  const shapeOf = shapes();
  const entry = { from: ACTOR_ID, to: flow.owner };
  const { label, site, actor, reply } = flow;
  const start: Message = {
    kind: "message",
    ...entry,
    arrow: "call",
    label: oneLine(label ?? ""),
    callee: flow.entry,
    site,
    declaration: site,
    inside: [],
  };
  const body = drawSteps(flow.steps, true, shapeOf);
  const items = actor ? [start, ...body, ...replyTo(entry, reply)] : body;
  return {
    participants: flow.participants.map(({ id, label: name }) => ({
      id,
      label: oneLine(name),
      isActor: id === ACTOR_ID,
    })),
    record: flow.record ?? [],
    items: finish(items, flow.owner, shapeOf, flow.mergesGuards ?? false),
  };
}

/** @param isLast Whether its function, or its round of a loop, ends after these steps. */
function drawSteps(steps: Step[], isLast: boolean, shapeOf: ShapeOf): Item[] {
  const items = steps.flatMap((step, index): Item[] => {
    if (step.kind === "call") return drawCall(step, shapeOf);
    if (step.kind === "note") return [{ kind: "note", over: step.over, lines: [oneLine(step.text)] }];
    if (step.kind === "exit") return [stopOf(step)];
    return drawBlock(step, isLast && index === steps.length - 1, shapeOf);
  });
  return withSharedTests(items);
}

function drawCall(call: Call, shapeOf: ShapeOf): Message[] {
  const { from, to, callee, site, declaration, via } = call;
  const message: Message = {
    kind: "message",
    from,
    to,
    arrow: call.async ? "async" : "call",
    label: oneLine(call.label),
    mark: (["unknown", "recursive", "folded"] as const).find((each) => call[each]),
    role: call.guard ? "guard" : call.effect?.action,
    subject: call.effect?.subject,
    via,
    inside: drawSteps(call.async ? undetached(call.steps) : call.steps, true, shapeOf),
    callee,
    site,
    declaration,
  };
  return [message, ...replyTo(call, call.reply)];
}

/** The open arrowhead already says that a throw does not reach the caller. */
function undetached(steps: Step[]): Step[] {
  const [only, other] = steps;
  return only?.kind === "try" && !other && only.branches.slice(1).every((each) => each.steps.length === 0)
    ? only.branches[0]!.steps
    : steps;
}

function replyTo({ from, to }: { from: string; to: string }, text: string | undefined): Message[] {
  if (text === undefined) return [];
  return [{ kind: "message", from: to, to: from, arrow: "reply", label: oneLine(text) || "result", inside: [] }];
}

function stopOf({ how, written, thrown, target }: Exit): Stop {
  return { kind: "stop", verb: VERB_OF[written ?? how] ?? "exits", thrown, target };
}

function drawBlock(block: Block, isLast: boolean, shapeOf: ShapeOf): Item[] {
  // The loop's title already says when it ends.
  if (block.form === "test") return [];
  const repeats = block.kind === "loop" || block.kind === "callback";
  const arms = block.branches.map(({ steps, ...head }): Arm => {
    return { ...head, items: drawSteps(steps, repeats || (isLast && block.kind !== "try"), shapeOf) };
  });
  const [first] = arms as [Arm];
  if (block.kind === "loop") return drawLoop(first, block.id);
  if (block.kind === "callback") return areStops(first.items) ? [] : [box("callback", titleOf(first), first.items)];
  let { items } = first;
  if (block.kind === "choice") items = drawChoice(block, arms, shapeOf);
  else if (block.kind === "try") items = drawTry(arms);
  else if (block.kind === "parallel") items = drawParallel(arms, shapeOf);
  return block.id && !isLast ? enclose(items, block.id) : items;
}

function titleOf({ label, condition }: Arm): Condition {
  return condition ?? sourceTitle(label);
}

function drawLoop(arm: Arm, id: string | undefined): Item[] {
  const isHeld = ({ verb, target }: Stop): boolean =>
    target ? target === id : verb === "breaks" || verb === "continues";
  const { items } = arm;
  if (areStops(items))
    return escaping(items, isHeld).map((stop) => ({ ...stop, when: stop.when ?? words("any"), loop: titleOf(arm) }));
  // A callback's `return` ends one round, and not the function around the loop.
  for (const stop of ownStops(items)) if (isHeld(stop) && stop.verb === "returns") stop.verb = "continues";
  return [box("loop", titleOf(arm), items)];
}

/** Shows where the stops that leave only this block lead. */
function enclose(items: Item[], id: string): Item[] {
  const rest = withoutSkips(items, id);
  const skips = ownStops(rest).filter(({ target }) => target === id);
  if (skips.length === 0) return rest;
  if (areStops(rest)) return escaping(rest, ({ target }) => target === id);
  for (const stop of skips) stop.verb = "breaks";
  return [box("try", words("block"), rest)];
}

function drawParallel(arms: Arm[], shapeOf: ShapeOf): Item[] {
  const sections = arms.filter(({ items }) => !areStops(items)).map((arm) => ({ title: titleOf(arm), items: arm.items }));
  const stops = arms.flatMap(({ items }) => (areStops(items) ? items : []));
  // Equal calls have no order to get wrong.
  const hasOrder = sections.some(({ items }) => shapeOf(items) !== shapeOf(sections[0]!.items.slice(0, 1)));
  if (sections.length > 1 && hasOrder) return [{ kind: "box", type: "parallel", sections }, ...stops];
  return [...sections.flatMap(({ items }) => items), ...stops];
}

function drawTry([tried, ...handlers]: Arm[]): Item[] {
  const { items } = tried!;
  const caught = handlers.find(({ role }) => role === "catch");
  const last = handlers.find(({ role }) => role === "finally")?.items ?? [];
  const [only, other] = caught?.items ?? [];
  const passesOn = only?.kind === "stop" && only.verb === "throws" && !only.thrown && !only.when;
  const isQuiet = !caught || passesOn || !only;
  const swallows = caught !== undefined && !only;
  const onError = caught?.condition ?? words("an error is caught");

  if (items.length === 0) return [...(isQuiet ? [] : optional(onError, caught.items)), ...last];
  if (last.length === 0 && isQuiet) {
    if (!swallows || throwsFrom(items).length === 0) return items;
    if (areStops(items)) return escaping(items, ({ verb }) => verb === "throws");
  }
  const [call, next] = items;
  if (last.length === 0 && call?.kind === "message" && !next && call.inside.length === 0)
    if (only?.kind === "stop" && !only.when && !other)
      return [call, { ...only, when: caught!.condition ?? words(`${call.label} fails`) }];

  const isSilent = swallows && !caught.condition;
  const first: Section = isSilent
    ? { title: words("try, and catch errors"), role: "catch", items }
    : { title: titleOf(tried!), items };
  const shown = handlers.filter((arm) => (arm === caught ? !isSilent && !passesOn : arm.items.length > 0));
  const sections = shown.map((arm): Section => ({
    title: titleOf(arm),
    items: arm.items,
    ...(arm === caught && { role: "catch" }),
  }));
  return [{ kind: "box", type: "try", sections: [first, ...sections] }];
}
