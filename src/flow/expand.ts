import { shownCode } from "../base/printed-code.js";
import { shownText } from "../base/secrets.js";
import { LIMITS } from "../base/limits.js";
import type { View } from "../config/view.js";
import { expandRun, expandSelect, settleStored, storeRun, withoutDropped } from "./callbacks.js";
import type { CallOp, Code, Entry, Op, RuledOutOp, UnresolvedImport } from "./code.js";
import { expandBody, expandCall } from "./expand-call.js";
import type { Expansion, Explorer, StackFrame } from "./expansion.js";
import { expandIteration, expandYield, isIteratedGenerator } from "./generators.js";
import { expandHop } from "./hops.js";
import { allCalls, allSteps, reworded, type Block, type Exit, type Flow, type Note, type Step } from "./model.js";
import { hasOrdinals, Options, type OptionKey } from "./options.js";
import { Participants } from "./participants.js";
import { expandRejection, noteFailure } from "./rejections.js";
import { isBareCheck, ownExits, simplify } from "./simplify.js";

export interface Expanded {
  flow: Flow;
  /** Whether a limit folded some of it. */
  hitLimit: boolean;
  unusedKeys: OptionKey[];
  /** The reasons why hops in the view's `calls` could not be drawn. */
  lostHops: string[];
  unresolvedImports: UnresolvedImport[];
}

export interface Limits {
  stepLimit?: number;
  explain?: boolean;
  explorer?: Explorer;
  /** The keys to report in `unusedKeys` if they match nothing. */
  keys?: OptionKey[];
}

/** Expands the flow of `entry`. Only the code that `view` shows is analysed. */
export function expandFlow(code: Code, entry: Entry, view: View, limits: Limits = {}): Expanded {
  const state = startExpansion(code, entry, view, limits);
  const { target } = entry;
  const actor = view.actor ?? target.tags.actor ?? entry.actor;
  if (actor) state.participants.addActor(actor, entry.actor);
  const frame: StackFrame = { target, lifeline: state.participants.idFor(target), level: 0, height: 0, arrived: false };
  const asCalled = { name: target.name } as CallOp;
  const words = actor ? state.options.wordsFor(asCalled, target) : {};
  const body = [...state.steps(target.routine!.defaults(), frame), ...expandBody(state, frame)];
  settleStored(state);
  const notes = entry.note ? [{ kind: "note" as const, text: entry.note, over: [frame.lifeline] }] : [];
  const steps = [...notes, ...givenNote(view, frame.lifeline), ...simplify(withoutDropped(state, body))];
  for (const step of allSteps(steps)) {
    const over = step.kind === "note" ? state.spans.get(step)?.over : undefined;
    if (over?.length) (step as Note).over = over.map((name) => state.participants.idNamed(name));
  }
  const reply = words.replies ?? target.tags.reply;
  const flow: Flow = {
    entry: entry.symbol,
    label: words.labels ?? target.tags.label ?? entry.label,
    ...(reply !== undefined && { reply }),
    site: entry.site,
    owner: frame.lifeline,
    ...(actor && { actor }),
    participants: state.participants.inOrder(frame.lifeline, steps),
    steps,
  };
  return {
    flow,
    hitLimit: state.hitLimit,
    unusedKeys: unusedKeys(state, limits.keys ?? []),
    lostHops: [...state.lostHops.values()],
    unresolvedImports: allCalls(steps).flatMap((call) => state.unresolvedImports.get(call) ?? []),
  };
}

function startExpansion(code: Code, entry: Entry, view: View, limits: Limits, options = new Options(view)): Expansion {
  const state: Expansion = {
    code,
    entry,
    options,
    participants: new Participants(options),
    explain: limits.explain ?? false,
    explorer: limits.explorer,
    stepLimit: limits.stepLimit ?? LIMITS.steps,
    shown: 0,
    visited: 0,
    hiddenFailures: 0,
    blockIds: 0,
    hitLimit: false,
    ranAt: new Map(),
    stored: [],
    dropped: new Set(),
    emptyContexts: new Map(),
    leading: new Set(),
    spans: new Map(),
    unresolvedImports: new Map(),
    lostHops: new Map(),
    yields: new Map(),
    failing: new Set(),
    ruledOut: [],
    isUsed: (each) => options.isUsed(each) || (each.option === "given" && code.usedGiven?.has(each.key) === true),
    steps: (ops, frame) => expandOps(state, ops, frame),
    call: (call, frame) => expandCall(state, call, frame),
  };
  return state;
}

function expandOps(state: Expansion, ops: Op[], frame: StackFrame): Step[] {
  const calls = state.options.view.choice ? ops.filter((op) => op.kind === "call") : [];
  const isSelect = (call: CallOp): boolean =>
    call.targets.some((target) => state.options.lists("choice", call, target));
  const selects = new Set(calls.filter(isSelect).map(({ chain }) => chain));
  const steps: Step[] = [];
  for (let index = 0; index < ops.length; index++) {
    const [op, next] = [ops[index]!, ops[index + 1]];
    let expanded: Step[];
    if (op.kind === "call" && op.chain && selects.has(op.chain)) {
      const chain = calls.filter((call) => call.chain === op.chain);
      expanded = op === chain.at(-1) ? [expandSelect(state, chain, frame)] : [];
    } else if (op.kind === "call" && next?.kind === "loop" && isIteratedGenerator(op)) {
      expanded = expandIteration(state, op, next, frame);
      index++;
    } else expanded = expandOp(state, op, frame);
    noteFailure(state, op, expanded);
    for (const step of expanded) steps.push(step);
    if (op.kind === "exit" && index + 1 < ops.length) {
      passOver(state, { kind: "ruledOut", ops: () => ops.slice(index + 1) }, frame);
      break;
    }
  }
  return withOneThrow(steps);
}

/** Merges the throw that follows a call that never returns with the callee's own, which says what is thrown. */
function withOneThrow(steps: Step[]): Step[] {
  const [call, exit] = steps.slice(-2);
  if (call?.kind !== "call" || exit?.kind !== "exit" || exit.how !== "throw" || exit.thrown) return steps;
  const inner = call.steps.at(-1);
  if (inner?.kind !== "exit" || inner.how !== "throw") return steps;
  // If it throws different errors, the last does not stand for them all.
  const differs = ({ how, thrown, code }: Exit): boolean =>
    how === "return" || (how === "throw" && (thrown !== inner.thrown || code !== inner.code));
  if (ownExits(call.steps).some(differs)) return steps;
  call.steps.pop();
  return steps.with(-1, inner);
}

function expandOp(state: Expansion, op: Op, frame: StackFrame): Step[] {
  switch (op.kind) {
    case "call":
      return expandCall(state, op, frame);
    case "run":
      return [op.fate.called ? expandRun(state, op, frame) : storeRun(state, op, frame, state.visited)];
    case "hop":
      return expandHop(state, op, frame);
    case "exit": {
      const { refuses: _refuses, assertsSetUp: _assertsSetUp, ...exit } = op;
      return [exit];
    }
    case "yield":
      return expandYield(state, frame);
    case "rejection":
      return expandRejection(state, op);
    case "ruledOut":
      if (op.isMinor && state.options.view.detail === "all" && !state.explorer)
        return expandOps(state, op.ops(), frame);
      return op.isHidden ? [] : passOver(state, op, frame);
    case "note": {
      const note: Note = { kind: "note", text: op.text, over: [frame.lifeline] };
      state.spans.set(note, op);
      return [note];
    }
    default: {
      const before = state.hiddenFailures;
      const marks: Pick<Block, "folded"> = {};
      const branches = op.branches.map((branch) => {
        const { steps: _ops, ...head } = reworded(branch, state.options.condition(branch.label, branch.condition));
        const steps = expandOps(state, branch.steps, frame);
        if (branch.role === "try" && state.hiddenFailures > before) marks.folded = true;
        return { ...head, steps };
      });
      const isDecided = op.kind === "choice" && branches.length === 1;
      return isDecided ? branches[0]!.steps : withoutBareCheck(state, { ...op, ...marks, branches });
    }
  }
}

/** The step limit for ruled-out code. It is enough to find what a key names, and keeps the cost low. */
const RULED_OUT_STEPS = 200;

/**
 * Matches the view's keys against ruled-out code without drawing it. A key that names such code is not a mistake, and
 * `save@2` counts the calls there too, so that it keeps its meaning.
 */
function passOver(state: Expansion, op: RuledOutOp, frame: StackFrame): Step[] {
  const { code, entry, options, ruledOut } = state;
  const match = (): void => {
    const apart = startExpansion(code, entry, options.view, { stepLimit: RULED_OUT_STEPS }, options);
    apart.ruledOut = ruledOut;
    expandOps(apart, op.ops(), frame);
  };
  if (hasOrdinals(options.view)) match();
  else ruledOut.push(match);
  return [];
}

function unusedKeys(state: Expansion, keys: OptionKey[]): OptionKey[] {
  const { ruledOut } = state;
  const unused = (): OptionKey[] => keys.filter((key) => !state.isUsed(key));
  for (let next = 0; next < Math.min(ruledOut.length, RULED_OUT_STEPS) && unused().length > 0; next++)
    ruledOut[next]!();
  return unused();
}

/** States the scenario that the view picks. */
function givenNote({ given = {}, errors }: View, over: string): Step[] {
  const values = Object.entries(given).map(
    ([source, value]) =>
      shownCode(source) +
      (value === true ? "" : ` is ${typeof value === "boolean" ? value : shownText(String(value), source)}`),
  );
  if (errors === false) values.push("no errors");
  return values.length > 0 ? [{ kind: "note", text: `given ${values.join(", ")}`, over: [over] }] : [];
}

/** Drops a check that only throws, if the view has `detail: annotated` or `to`. */
function withoutBareCheck(state: Expansion, step: Block): Step[] {
  const { detail, to } = state.options.view;
  if ((detail !== "annotated" && to === undefined) || !isBareCheck(step)) return [step];
  if (ownExits([step]).length > 0) state.hiddenFailures++;
  return [];
}
