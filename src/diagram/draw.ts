// Turns a flow's steps into messages, boxes and stops, and leaves out boxes that add nothing.
import { oneLine } from "../base/words.js";
import { undetached } from "../flow/callbacks.js";
import { words } from "../flow/conditions.js";
import { isAround, ACTOR_ID, type Block, type Call, type Exit, type Flow, type Step } from "../flow/model.js";
import { drawChoice, titleOf, withoutSkips, withSharedTests, type Arm } from "./choices.js";
import { box, childrenOf, MORE_CALLS, type Drawing, type Item, type Message, type Stop } from "./drawing.js";
import { finish } from "./finish.js";
import { shapes, type ShapeOf } from "./shapes.js";
import { areStops, escaping, ownStops, stopsInLoops } from "./stops.js";
import { drawTry, handlesFailure } from "./tries.js";

const VERB_OF: Record<string, Stop["verb"]> = {
  return: "returns",
  throw: "throws",
  break: "breaks",
  continue: "continues",
};

/**
 * Each stop that skips the rest of a block nests that rest one box deeper. With more than this, one box holds the whole
 * block.
 */
const MOST_SKIPS = 6;

const OUTER_LOOP = "the outer loop";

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
  const body = drawSteps(flow.steps, { ending: "returns", isTried: false, shapeOf });
  if (flow.folded) body.unshift({ kind: "note", over: [flow.owner], lines: [MORE_CALLS], isSummary: true });
  const items = actor ? [start, ...body, ...replyTo(entry, reply)] : body;
  return {
    participants: flow.participants.map(({ id, label: name, role }) => ({
      id,
      label: oneLine(name),
      isActor: id === ACTOR_ID || role === "actor",
    })),
    record: flow.record ?? [],
    items: finish(items, flow.owner, shapeOf, flow.mergesGuards ?? false),
  };
}

/** What implicitly follows some steps, if they end their function or an iteration of a loop. */
type Ending = "returns" | "continues" | undefined;

/** The context in which steps are drawn. */
interface Context {
  ending: Ending;
  /** Whether a `try` around them handles their failures. */
  isTried: boolean;
  shapeOf: ShapeOf;
}

function drawSteps(steps: Step[], context: Context): Item[] {
  const { ending } = context;
  // Ignore what a framework runs after the entry, since it runs however the entry returns.
  const last = ending === "returns" ? steps.findLastIndex((step) => !isAround(step)) : steps.length - 1;
  const items = steps.flatMap((step, index): Item[] => {
    if (step.kind === "call") return drawCall(step, context);
    if (step.kind === "note") return [{ kind: "note", over: step.over, lines: [oneLine(step.text)] }];
    if (step.kind === "exit") return [stopOf(step)];
    return drawBlock(step, index >= last ? context : { ...context, ending: undefined });
  });
  return withSharedTests(items);
}

function drawCall(call: Call, context: Context): Message[] {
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
    inside: drawSteps(call.async ? undetached(call.steps) : call.steps, { ...context, ending: "returns" }),
    callee,
    site,
    declaration,
  };
  return [message, ...replyTo(call, call.reply)];
}

function replyTo({ from, to }: { from: string; to: string }, text: string | undefined): Message[] {
  if (text === undefined) return [];
  return [{ kind: "message", from: to, to: from, arrow: "reply", label: oneLine(text) || "result", inside: [] }];
}

function stopOf({ how, written, thrown, answer, target }: Exit): Stop {
  return {
    kind: "stop",
    verb: VERB_OF[written ?? how] ?? "exits",
    what: (written ?? how) === "return" || how === "throw" ? (answer ?? thrown) : undefined,
    target,
  };
}

function drawBlock(block: Block, context: Context): Item[] {
  // The loop's title already says when it ends.
  if (block.form === "test") return [];
  const { kind, branches } = block;
  const { ending, isTried, shapeOf } = context;
  const arms = branches.map(({ steps, ...head }): Arm => {
    const inner = {
      ending: endingWithin(block, head.role, ending),
      isTried: isTried || (head.role === "try" && handlesFailure(block)),
      shapeOf,
    };
    return { ...head, items: drawSteps(kind === "callback" ? undetached(steps) : steps, inner) };
  });
  const [first] = arms as [Arm];
  if (block.kind === "loop") return drawLoop(first, block.id);
  if (block.kind === "callback") return areStops(first.items) ? [] : [box("callback", titleOf(first), first.items)];
  let { items } = first;
  if (block.kind === "choice") items = drawChoice(block, arms, shapeOf);
  else if (block.kind === "try") items = drawTry(block, arms, isTried);
  else if (block.kind === "parallel") items = drawParallel(arms, shapeOf);
  return block.id ? enclose(items, block.id, ending) : items;
}

function endingWithin({ kind }: Block, role: Arm["role"], outer: Ending): Ending {
  if (kind === "loop") return "continues";
  if (kind === "callback") return "returns";
  // A return here is not implicit: it would cancel a throw, or skip the other branches.
  return role === "finally" || kind === "parallel" ? undefined : outer;
}

function drawLoop(arm: Arm, id: string | undefined): Item[] {
  const isHeld = ({ verb, target }: Stop): boolean =>
    target ? target === id : verb === "breaks" || verb === "continues";
  const { items } = arm;
  if (areStops(items))
    return escaping(items, isHeld).map((stop) => ({ ...stop, when: stop.when ?? words("any"), loop: titleOf(arm) }));
  // A callback's `return` ends one iteration, and not the function around the loop.
  for (const stop of ownStops(items)) if (isHeld(stop) && stop.verb === "returns") stop.verb = "continues";
  for (const stop of stopsInLoops(items)) if (stop.target && isHeld(stop)) stop.what = OUTER_LOOP;
  return [box("loop", titleOf(arm), items)];
}

/** Rewrites the stops that leave only this block, so that the diagram shows where they lead. */
function enclose(items: Item[], id: string, ending: Ending): Item[] {
  const isSkip = ({ target }: Stop): boolean => target === id;
  const reword = (stops: Stop[], how: Partial<Stop>): void => {
    for (const stop of stops.filter(isSkip)) Object.assign(stop, how);
  };
  if (ending === "returns" || (ending && !stopsInLoops(items).some(isSkip))) {
    reword(ownStops(items), { verb: ending, target: undefined });
    return items;
  }
  const rest = ownStops(items).filter(isSkip).length > MOST_SKIPS ? items : withoutSkips(items, id);
  if (!ownStops(rest).some(isSkip)) return rest;
  if (areStops(rest)) return escaping(rest, isSkip);
  const [only, other] = rest;
  // If the block is just one loop, leaving it is a `break`.
  if (only?.kind === "box" && only.type === "loop" && !other) {
    reword(ownStops(rest), { verb: "breaks" });
    reword(stopsInLoops(childrenOf(only)), { what: OUTER_LOOP });
    return rest;
  }
  reword(ownStops(rest), { verb: "breaks", what: "the block" });
  return [box("try", words("block"), rest)];
}

function drawParallel(arms: Arm[], shapeOf: ShapeOf): Item[] {
  const sections = arms
    .filter(({ items }) => !areStops(items))
    .map((arm) => ({ title: titleOf(arm), items: arm.items }));
  const stops = arms.flatMap(({ items }) => (areStops(items) ? items : []));
  // Identical calls need no parallel box, since their order does not matter.
  const hasOrder = sections.some(({ items }) => shapeOf(items) !== shapeOf(sections[0]!.items.slice(0, 1)));
  if (sections.length > 1 && hasOrder) return [{ kind: "box", type: "parallel", sections }, ...stops];
  return [...sections.flatMap(({ items }) => items), ...stops];
}
