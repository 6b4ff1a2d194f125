// Turns one call of the source into steps, as the view asks.
import { remember, uniqueBy } from "../base/collections.js";
import {
  detach,
  expandRun,
  haveRunSince,
  inBlock,
  isFull,
  isRecursion,
  storeRun,
  writerOf,
  backgroundOf,
} from "./callbacks.js";
import type { CallOp, Target } from "./code.js";
import type { Expansion, StackFrame } from "./expansion.js";
import { isGuardCall, isLogging, isMinor } from "./helpers.js";
import { expandHop, openInside } from "./hops.js";
import { allCalls, allSteps, CLIENT, type Call, type Step } from "./model.js";
import { namesCall, type Words } from "./options.js";
import { simplify } from "./simplify.js";
import { branchLabel, chooseTargets } from "./targets.js";

export function expandCall(state: Expansion, call: CallOp, frame: StackFrame): Step[] {
  const targets = chooseTargets(state, call);
  const startedAt = state.visited;
  const words = targets.map((target) => state.options.wordsFor(call, target));
  const results = targets.map((target, index) => reach(state, call, target, frame, words[index]!));
  const each = results.map(({ steps }, index) => ({ label: branchLabel(targets[index]!, targets), steps }));
  const branches = each.length > 1 ? uniqueBy(each, ({ steps }) => JSON.stringify(steps).replace(/"s\d+"/g, "")) : each;
  const steps: Step[] = branches.length === 1 ? branches[0]!.steps : [{ kind: "choice", form: "dispatch", branches }];

  const handovers = targets.flatMap((target, index) =>
    call.handovers(target).map((run) => ({ run, opened: results[index]!.opened })),
  );
  const handedOver = new Set<string>();
  for (const { run, opened } of handovers.toSorted((a, b) => Number(a.opened) - Number(b.opened))) {
    const key = run.call.targets.map(({ id }) => id).join();
    if (handedOver.has(key)) continue;
    handedOver.add(key);
    const since = run.fate.called && run.fate.kept ? state.visited : startedAt;
    if (!opened && run.fate.called) steps.push(expandRun(state, run, frame));
    else if (
      !haveRunSince(
        state,
        run.call.targets.map(({ id }) => id),
        since,
      )
    )
      steps.push(storeRun(state, run, frame, since, startedAt));
  }
  return steps;
}

interface Reached {
  steps: Step[];
  /** Whether the callee's body was expanded, so that the callbacks which it runs already appear there. */
  opened: boolean;
}

/** What the view and the annotations make of one call to one target. */
interface Treatment {
  isLeftOut: boolean;
  /** If a call is expanded but not drawn, its steps appear in its caller. */
  isDrawn: boolean;
  isNamed: boolean;
  isLeaf: boolean;
  /** Whether the view closes it, as opposed to an annotation. */
  isFolded: boolean;
  isExpanded: boolean;
  isDestination: boolean;
  /** Whether it is shown only if it leads to the view's `to`. */
  mustReachTarget: boolean;
}

function treat(
  { options, entry }: Expansion,
  call: CallOp,
  target: Target,
  frame: StackFrame,
  words: Words,
): Treatment {
  const { detail, to, expand = [] } = options.view;
  const tags = { ...target.tags, ...call.tags };
  const isDestination = options.isDestination(call, target);
  const isExpanded = options.lists("expand", call, target);
  // `expand` can open one call inside a class or a path that `leaf` closes.
  const isFolded = options.lists("leaf", call, target) && !expand.some((key) => namesCall(key, call, target));
  const isHidden = options.lists("hide", call, target) || tags.hide === true;
  const isNamed = isDestination || isExpanded || Object.keys(words).length > 0;
  const mustReachTarget = to !== undefined && !frame.arrived && !isDestination;
  const isWritersOwn = writerOf(target, frame) !== undefined || entry.wrapped.includes(target.id);
  return {
    isLeftOut:
      isHidden ||
      (target.isLink && !isNamed) ||
      (detail === "main" && !isNamed && !mustReachTarget && !isWritersOwn && isMinor(call, frame)),
    isDrawn: detail !== "annotated" || isNamed || (tags.label ?? tags.reply) !== undefined,
    isNamed,
    isLeaf: isFolded || tags.leaf === true,
    isFolded: isFolded && !tags.leaf,
    isExpanded,
    isDestination,
    mustReachTarget,
  };
}

/** The frame for the callee's body. A literal keeps the level and the lifeline of the function that contains it. */
function frameFor(
  state: Expansion,
  call: CallOp,
  target: Target,
  outer: StackFrame,
  { isDrawn, isDestination }: Treatment,
): StackFrame {
  const writer = writerOf(target, outer);
  const staysOnLifeline =
    (call.onSelf && !hasOwnLifeline(target, outer)) || (!isDrawn && target.lifeline.kind === "module");
  return {
    target,
    lifeline: writer?.lifeline ?? (staysOnLifeline ? outer.lifeline : state.participants.idFor(target)),
    level: writer?.level ?? (state.entry.wrapped.includes(target.id) ? 0 : outer.level + Number(isDrawn)),
    height: outer.height + 1,
    arrived: outer.arrived || isDestination,
    outer,
  };
}

function reach(state: Expansion, call: CallOp, target: Target, frame: StackFrame, words: Words): Reached {
  state.visited++;
  const treatment = treat(state, call, target, frame, words);
  const { isDrawn, mustReachTarget } = treatment;
  const hop = (): Step[] =>
    words.calls === undefined
      ? []
      : expandHop(state, { kind: "hop", symbol: words.calls, site: call.site }, frame, true);
  const { hiddenFailures } = state;
  const mayBeUnseen = treatment.isLeftOut || !isDrawn || mustReachTarget;
  if (mayBeUnseen && mayFail(call, target, treatment)) state.hiddenFailures++;
  if (treatment.isLeftOut) return { steps: hop(), opened: false };

  const inner = frameFor(state, call, target, frame, treatment);
  const defaults = target.routine ? state.steps(target.routine.defaults(), frame) : [];
  const step = callStep(state, call, inner, words);
  if (isDrawn && !mustReachTarget) state.shown++;
  let opened = false;
  const look = (): void => void (opened = open(state, step, inner, treatment));
  const { isNamed, isExpanded } = treatment;
  const isWrapped = state.entry.wrapped.includes(target.id);
  if (state.explorer)
    state.explorer.visit(step, { call, target, frame: inner, isNamed, isExpanded, isWrapped }, look, state.isUsed);
  else look();
  // A story does not expand logging, but an ordinal such as `log@2` must count the calls there too.
  if (state.explorer && !opened && step.folded && isLogging(target) && state.options.isCounting()) {
    delete step.folded;
    look();
  }
  if ((opened || isDrawn) && ranAsValue(call, target)) state.ranAt.set(target.id, state.visited);
  const after = hop();
  if (mustReachTarget) {
    if (!allCalls(step.steps).some((each) => state.leading.has(each))) return { steps: after, opened };
    state.shown++;
  }
  state.leading.add(step);
  if (!isDrawn) return { steps: [...defaults, inBlock(state, "scope", "", step.steps)], opened };
  // A failure inside a closed arrow counts as a failure of that arrow, so it is not hidden.
  if (step.steps.length === 0) state.hiddenFailures = hiddenFailures;
  if (words.notes !== undefined) {
    const holder = step.steps.length > 0 ? step.steps : after;
    holder.unshift({ kind: "note", text: words.notes, over: [...new Set([step.from, step.to])] });
  }
  return { steps: [...defaults, step, ...after], opened };
}

/** Whether a reader would expect the call to fail. It is false for an expanded body, whose own steps show that. */
function mayFail(call: CallOp, target: Target, { isLeftOut }: Treatment): boolean {
  if ((target.routine && !isLeftOut) || target.isNoise || isLogging(target)) return false;
  return target.effect !== undefined || (call.awaited && target.returnsPromise()) || isGuardCall(call, target);
}

/** A method stays on its object's lifeline, unless an annotation gives it another, or it uses a store or answers the client. */
function hasOwnLifeline(target: Target, frame: StackFrame): boolean {
  const action = target.effect?.action;
  if (action === "read" || action === "write" || (action === "unknown" && !target.isPresumed)) return true;
  if (target.effect?.system === CLIENT) return true;
  return (
    target.form === "function" || (target.lifeline.kind === "named" && target.lifeline.id !== frame.target.lifeline.id)
  );
}

/**
 * Whether the function was called through a value. A call by its own name does not count as running a stored callback.
 */
function ranAsValue(call: CallOp, target: Target): boolean {
  return target.writer !== undefined || call.isByName?.() !== true;
}

function callStep(state: Expansion, call: CallOp, inner: StackFrame, words: Words): Call {
  const { target } = inner;
  const reply = words.replies ?? call.tags.reply ?? target.tags.reply;
  const step: Call = {
    kind: "call",
    callee: target.callee,
    from: call.from
      ? state.participants.idFor({
          ...target,
          lifeline: call.from,
          owners: [],
          declaration: undefined,
          effect: undefined,
        })
      : inner.outer!.lifeline,
    to: inner.lifeline,
    label: words.labels ?? call.tags.label ?? target.tags.label ?? defaultLabel(call, target),
    ...(reply !== undefined && { reply }),
    site: call.site,
    ...(target.declaration && { declaration: target.declaration }),
    ...(target.effect && { effect: target.effect }),
    ...(call.guard && { guard: true }),
    ...(call.via && { via: call.via }),
    ...(!call.awaited && target.returnsPromise() && { async: true, ...backgroundOf(call) }),
    ...(target.form === "external" && { external: true }),
    ...(target.form === "unknown" && (target.isSeveral ? { folded: true } : { unknown: true })),
    ...(state.explain && { why: target.why() }),
    steps: [],
  };
  if (target.unresolvedImport) state.unresolvedImports.set(step, target.unresolvedImport);
  return step;
}

function defaultLabel(call: CallOp, target: Target): string {
  if (target.form === "constructor" && call.onSelf) return "super";
  if (call.isOnSuper) return `super.${call.name}`;
  const label = target.label ?? (target.isAnonymous ? call.name : target.name);
  const subject = call.subject?.(target) ?? (isGuardCall(call, target) ? call.guardSubject?.() : undefined);
  return subject ? `${label} ${subject}` : label;
}

/** Fills in the callee's body, or marks why it is not shown. */
function open(state: Expansion, step: Call, inner: StackFrame, { isLeaf, isFolded, isExpanded }: Treatment): boolean {
  const { routine } = inner.target;
  if (isFolded && hasCalls(inner.target)) step.folded = step.leaf = true;
  if (inner.target.inside && !isLeaf) openInside(state, step, inner, isExpanded);
  if (!routine || isLeaf) return false;
  if (isRecursion(inner.target, inner.outer)) {
    step.recursive = true;
    return true;
  }
  const { to, detail, depth } = state.options.view;
  if ((!isExpanded && inner.level >= (depth ?? Infinity)) || isFull(state, inner.outer!)) {
    if (hasCalls(inner.target)) step.folded = true;
    return false;
  }
  const isSearch = (to !== undefined && !inner.arrived) || detail === "annotated";
  const empty = isSearch ? remember(state.emptyContexts, routine.shared(), () => new Set()) : undefined;
  const place = `${depth && inner.level} ${inner.arrived}`;
  if (empty?.has(place)) return true;
  const body = expandBody(state, inner);
  step.steps = step.async ? detach(body) : body;
  if (isSearch && allSteps(body).every(({ kind }) => kind !== "call" && kind !== "note")) {
    empty?.add(place);
    step.steps = [];
  }
  return true;
}

function hasCalls({ routine, inside }: Target): boolean {
  const [first] = routine?.calls() ?? inside?.() ?? [];
  return first !== undefined;
}

export function expandBody(state: Expansion, frame: StackFrame): Step[] {
  const routine = frame.target.routine!;
  const body = state.steps(routine.body(), frame);
  if (!routine.isGenerator || !frame.outer) return simplify(body);
  return simplify([
    inBlock(state, frame.target.isConsumed ? "scope" : "callback", `as ${frame.target.name} is iterated`, body),
  ]);
}
