// Turns one call of the source into steps, as the view asks.
import { uniqueBy } from "../base/collections.js";
import { SeqdocError } from "../base/error.js";
import { LIMITS } from "../base/limits.js";
import { haveRunSince, detach, expandRun, inBlock, isFull, isRecursion, storeRun, writerOf } from "./callbacks.js";
import type { CallOp, HopOp, Target } from "./code.js";
import type { Expansion, Place } from "./expansion.js";
import { isMinor } from "./helpers.js";
import { allCalls, allSteps, type Call, type Step } from "./model.js";
import { simplify } from "./simplify.js";

export function expandCall(state: Expansion, call: CallOp, place: Place): Step[] {
  const targets = chooseTargets(state, call);
  const startedAt = state.visited;
  const words = targets.map((target) => state.options.wordsFor(call, target));
  const results = targets.map((target, index) => reach(state, call, target, place, words[index]!));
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
    if (!opened && run.fate.called) steps.push(expandRun(state, run, place));
    else if (
      !haveRunSince(
        state,
        run.call.targets.map(({ id }) => id),
        since,
      )
    )
      steps.push(storeRun(state, run, place, since));
  }
  return steps;
}

function branchLabel(target: Target, all: Target[]): string {
  if (target.form === "unknown") return "something else";
  const isTelling = (owner: string | undefined): boolean =>
    all.filter((other) => other.owners[0] === owner).length === 1;
  if (target.form === "method" && isTelling(target.owners[0])) return target.owners[0]!;
  return target.callee === "(anonymous)" ? `a function in ${target.lifeline.label}` : target.callee;
}

function chooseTargets(state: Expansion, call: CallOp): Target[] {
  const targets = bound(state, call) ?? call.targets;
  if (targets.length <= LIMITS.targets) return targets;
  const why = (): string =>
    `it has ${targets.length} possible targets: ${targets.map(({ callee }) => callee).join(", ")}`;
  return [{ ...call.declared(), why }];
}

/** The targets that the view's `bind` means. */
function bound(state: Expansion, call: CallOp): Target[] | undefined {
  const bindings = Object.entries(state.options.view.bind ?? {});
  if (bindings.length === 0 || (call.onSelf && call.targets.length === 1)) return undefined;
  const declared = call.declared();
  for (const [type, meant] of bindings) {
    if (!declared.owners.includes(type) && declared.callee !== type && call.name !== type) continue;
    let targets = call.targets.filter(({ owners, callee }) => owners.includes(meant) || callee === meant);
    if (targets.length === 0 && call.targets.some(({ form }) => form === "unknown")) {
      const entries = [`${meant}.${declared.name}`, meant].map((symbol) => state.code.entry(symbol));
      targets = entries.flatMap((entry) => ("target" in entry ? [entry.target] : [])).slice(0, 1);
    }
    if (targets.length === 0) continue;
    state.options.use("bind", type);
    return targets.map((target) => ({ ...target, why: () => `the view binds ${type} to ${meant}` }));
  }
  return undefined;
}

type Words = ReturnType<Expansion["options"]["wordsFor"]>;

function reach(state: Expansion, call: CallOp, target: Target, place: Place, words: Words): Reached {
  const { options } = state;
  const tags = { ...target.tags, ...call.tags };
  const isDestination = options.isDestination(call, target);
  const isExpanded = options.lists("expand", call, target);
  const isLeaf = options.lists("leaf", call, target) || tags.leaf === true;
  const isNamed = isDestination || isExpanded || Object.keys(words).length > 0;
  const isSearching = options.view.to !== undefined && !place.arrived;
  const hop = words.calls === undefined ? [] : [{ kind: "hop", symbol: words.calls, site: call.site } as const];
  const hops = (from: Place): Step[] => hop.flatMap((each) => expandHop(state, each, from, true));
  state.visited++;

  if (options.lists("hide", call, target) || tags.hide) return { steps: hops(place), opened: false };
  const writer = writerOf(target, place);
  const mayBeMinor = options.view.detail === "main" && !isNamed && !isSearching && !writer;
  if (mayBeMinor && !state.entry.wrapped.includes(target.id) && isMinor(call)) return { steps: [], opened: false };

  const isLabelled = isNamed || (tags.label ?? tags.reply) !== undefined;
  const isDrawn = options.view.detail !== "annotated" || isLabelled;
  const staysOnLifeline =
    (call.onSelf && !hasOwnLifeline(target, place)) || (!isDrawn && target.lifeline.kind === "module");
  const inner: Place = {
    target,
    lifeline: writer?.lifeline ?? (staysOnLifeline ? place.lifeline : state.cast.idFor(target)),
    level: writer?.level ?? (state.entry.wrapped.includes(target.id) ? 0 : place.level + Number(isDrawn)),
    height: place.height + 1,
    arrived: place.arrived || isDestination,
    outer: place,
  };
  const defaults = target.routine ? state.steps(target.routine.defaults(), place) : [];
  if (isDrawn && !isSearching && options.view.detail !== "annotated") state.shown++;
  const step = callStep(state, call, target, place, inner);
  step.label = words.labels ?? tags.label ?? step.label;
  const reply = words.replies ?? tags.reply;
  if (reply !== undefined) step.reply = reply;

  const isWithinDepth = isExpanded || inner.level < (options.view.depth ?? Infinity);
  const opened = open(state, step, inner, { isLeaf, isWithinDepth });
  if ((opened || step.recursive) && ranAsValue(call, target)) state.ranAt.set(target.id, state.visited);
  const after = hops(place);
  if (isSearching && !isDestination && !allCalls(step.steps).some((each) => state.leading.has(each))) {
    return { steps: after, opened };
  }
  if (isSearching || options.view.detail === "annotated") state.shown += Number(isDrawn);
  state.leading.add(step);
  if (!isDrawn) return { steps: [...defaults, inBlock(state, "scope", "", step.steps)], opened };
  if (ranAsValue(call, target)) state.ranAt.set(target.id, state.visited);
  const note: Step[] =
    words.notes === undefined ? [] : [{ kind: "note", text: words.notes, over: [...new Set([step.from, step.to])] }];
  if (note.length > 0 && step.steps.length > 0) step.steps.unshift(note.pop()!);
  return { steps: [...defaults, step, ...note, ...after], opened };
}

interface Reached {
  steps: Step[];
  /** Whether the callee's body was looked into, so that the callbacks which it runs stand there. */
  opened: boolean;
}

/** A method stays on its object's lifeline, unless an annotation gives it another. */
function hasOwnLifeline(target: Target, place: Place): boolean {
  return (
    target.form === "function" || (target.lifeline.kind === "named" && target.lifeline.id !== place.target.lifeline.id)
  );
}

/** Calling a declared function by its own name says nothing of where it was handed over. */
function ranAsValue(call: CallOp, target: Target): boolean {
  return target.writer !== undefined || call.name !== target.name || call.isCallback === true;
}

function callStep(state: Expansion, call: CallOp, target: Target, place: Place, inner: Place): Call {
  const step: Call = {
    kind: "call",
    callee: target.callee,
    from: place.lifeline,
    to: inner.lifeline,
    label: defaultLabel(call, target),
    site: call.site,
    ...(target.declaration && { declaration: target.declaration }),
    ...(!call.awaited && target.returnsPromise() && { async: true }),
    ...(target.form === "external" && { external: true }),
    ...(target.form === "unknown" && { unknown: true }),
    ...(state.explain && { why: target.why() }),
    steps: [],
  };
  if (target.unresolvedImport) state.unresolvedImports.set(step, target.unresolvedImport);
  return step;
}

function defaultLabel(call: CallOp, target: Target): string {
  if (target.form === "constructor") return call.onSelf ? "super" : `new ${target.owners[0]}`;
  return target.label ?? (target.callee === "(anonymous)" ? call.name : target.name);
}

/** Fills in the callee's body, or marks why it is not shown. */
function open(state: Expansion, step: Call, inner: Place, view: { isLeaf: boolean; isWithinDepth: boolean }): boolean {
  const { routine } = inner.target;
  if (!routine || view.isLeaf) return false;
  if (isRecursion(inner.target, inner.outer)) {
    step.recursive = true;
    return true;
  }
  if (!view.isWithinDepth || isFull(state, inner.outer!)) {
    const [firstCall] = routine.calls();
    if (firstCall) step.folded = true;
    return false;
  }
  const { to, detail, depth } = state.options.view;
  const isSearch = (to !== undefined && !inner.arrived) || detail === "annotated";
  const context = isSearch ? `${depth && inner.level} ${inner.arrived} ${routine.contextKey()}` : "";
  if (state.barren.has(context)) return true;
  const body = expandBody(state, inner);
  step.steps = step.async && routine.isAsync ? detach(body) : body;
  if (isSearch && allSteps(body).every(({ kind }) => kind !== "call" && kind !== "note")) {
    state.barren.add(context);
    step.steps = [];
  }
  return true;
}

export function expandBody(state: Expansion, place: Place): Step[] {
  const routine = place.target.routine!;
  const body = state.steps(routine.body(), place);
  const isLazy = routine.isGenerator && place.outer !== undefined;
  return simplify(isLazy ? [inBlock(state, "callback", `as ${place.target.name} is iterated`, body)] : body);
}

export function expandHop(state: Expansion, { symbol, site }: HopOp, place: Place, isFromView = false): Step[] {
  const entry = state.code.entry(symbol);
  if ("problem" in entry) {
    if (!isFromView) throw new SeqdocError(`\`@seq call\`: ${entry.problem}`, site);
    state.lostHops.set(symbol, entry.problem);
    return [];
  }
  const target = { ...entry.target, returnsPromise: () => true, why: () => "it is declared as a hop" };
  const call: CallOp = {
    kind: "call",
    name: target.name,
    site,
    targets: [target],
    declared: () => target,
    onSelf: false,
    awaited: false,
    usesResult: false,
    tags: { label: target.tags.label ?? target.name },
    firstArgument: () => "",
    handovers: () => [],
  };
  return expandCall(state, call, place);
}
