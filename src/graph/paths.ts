// A forward dataflow analysis of one node: which guards can stop it, and which of them every path passes.
import { isThrow, leavesOf, type Block, type Exit } from "../flow/model.js";
import { guardLabel, ignoresRefusal, isGuard, throwsDenial } from "./guards.js";
import { effectOf, isAnswer, isChange, stopOf, type Edge, type Node, type NodeStep } from "./nodes.js";
import type { GuardPaths, GuardSet, Solving } from "./summary.js";

/** The set of all guards. It marks unreachable code, and is the identity for intersection. */
const EVERY: GuardSet = -1n;

/** The control-flow context of a list of steps. */
interface Scope {
  /** What becomes of a throw here: it stops the function, may do so, or is caught. */
  onThrow: "stops" | "mayStop" | "isCaught";
  /** Whether no more of the entry's own calls follow these steps. */
  isLast: boolean;
  isInCatch: boolean;
}

interface Analysis extends GuardPaths {
  solving: Solving;
  node: Node;
  /** Whether some path has ended in a throw or a refusal. */
  mayFail: boolean;
  /** For each block, the guards that every jump out of it has passed. */
  jumps: Map<string | undefined, GuardSet>;
}

export function guardPaths(solving: Solving, node: Node): GuardPaths {
  const analysis = startAnalysis(solving, node);
  const end = through(analysis, node.steps, 0n, { onThrow: "stops", isLast: node.isEntry, isInCatch: false });
  const { guards, beforeWrites, mayThrow, callsGuard, returned, returnsDenial } = analysis;
  const onSuccess = analysis.onSuccess & end;
  return {
    guards,
    onSuccess: onSuccess & guards,
    beforeWrites,
    mayThrow,
    mayReturn: onSuccess !== EVERY,
    callsGuard,
    returned,
    returnsDenial,
  };
}

function startAnalysis(solving: Solving, node: Node): Analysis {
  const none = { mayThrow: false, mayReturn: false, mayFail: false, callsGuard: false, returnsDenial: false };
  return { ...none, solving, node, guards: 0n, returned: 0n, onSuccess: EVERY, beforeWrites: EVERY, jumps: new Map() };
}

/** @returns The guards that every path through the steps has passed, or `EVERY` if no path gets through. */
function through(analysis: Analysis, steps: NodeStep[], before: GuardSet, scope: Scope): GuardSet {
  const isOwnCall = (step: NodeStep): boolean => step.kind === "edge" && step.call.via !== "around";
  const lastCall = scope.isLast ? steps.findLastIndex((step) => leavesOf([step]).some(isOwnCall)) : steps.length;
  let passed = before;
  for (const [index, step] of steps.entries()) {
    if (passed === EVERY) break;
    // Skip a response that is given by throwing, such as a Next.js redirect. The throw that follows also stops the
    // callers.
    if (step.kind === "edge" && isAnswer(step) && isThrow(steps[index + 1])) continue;
    if (step.kind === "edge") passed = pastEdge(analysis, step, passed, scope);
    else if (step.kind === "exit") passed = leave(analysis, step, passed, scope);
    else passed = pastBlock(analysis, step, passed, { ...scope, isLast: index >= lastCall });
  }
  return passed;
}

function returnsOwnDenial({ routine }: Node): boolean {
  return routine.conduct().mayDeny && routine.tests().some(({ how, throws }) => how === "denial" && !throws);
}

function leave(analysis: Analysis, { how, target, refuses }: Exit, passed: GuardSet, scope: Scope): GuardSet {
  if (how === "throw" || refuses) analysis.mayFail = true;
  if (how === "throw") analysis.mayThrow ||= scope.onThrow !== "isCaught" || target !== undefined;
  else if (refuses) analysis.returnsDenial ||= returnsOwnDenial(analysis.node);
  else if (how === "return") analysis.onSuccess &= passed;
  else analysis.jumps.set(target, (analysis.jumps.get(target) ?? EVERY) & passed);
  return EVERY;
}

function pastEdge(analysis: Analysis, edge: Edge, before: GuardSet, { onThrow, isInCatch }: Scope): GuardSet {
  const { solving, node } = analysis;
  const { call, target } = edge;
  const isFailure = isInCatch
    ? isAnswer(edge) || target.isNext || call.via === "around"
    : (isAnswer(edge) || (target.isNext && call.hasArguments)) && call.isInRefusal?.();
  if (isFailure) {
    analysis.returnsDenial ||= returnsOwnDenial(node);
    analysis.mayFail = true;
    return EVERY;
  }
  const callee = solving.summaries.get(solving.calleeOf(edge)!);
  const guards = isGuard(edge, node, callee);
  // This guard is handled at its second edge, where its promise is awaited.
  if (!edge.isWaitedFor && call.promise !== undefined && isGuard({ ...edge, isWaitedFor: true }, node, callee))
    return before;
  // Ignore the writes of guards and middleware, such as the time of the last visit. They are not what the guards
  // protect.
  if (!guards && call.via !== "around" && !isInCatch)
    analysis.beforeWrites &= isChange(effectOf(edge))
      ? before
      : before | (callee?.hasChange ? callee.beforeWrites : EVERY);
  const isCaught = onThrow === "isCaught" && !(guards && stopOf(edge)?.throws === false);
  // A pipe or an interceptor that cannot refuse the request only asserts that the server works.
  if (!edge.isWaitedFor || isCaught || call.isAfterEntry || (call.converts && !call.guard)) return before;
  analysis.mayThrow ||= target.isAssertion === true;
  analysis.callsGuard ||= guards;
  const own = guards ? solving.guardNamed(guardLabel(edge)) : 0n;
  const heeded = ignoresRefusal(edge, node, callee) ? ~callee!.returned : EVERY;
  analysis.guards |= own | ((callee?.guards ?? 0n) & heeded);
  if (call.usesResult) {
    analysis.returned |= callee?.returned ?? 0n;
    analysis.returnsDenial ||= callee?.returnsDenial === true;
  }
  if (guards && !callee?.mayThrow && stopOf(edge) && !throwsDenial(node.routine)) analysis.returned |= own;
  return onThrow === "mayStop" ? before : before | own | ((callee?.onSuccess ?? 0n) & heeded);
}

function pastBlock(analysis: Analysis, block: Block<NodeStep>, before: GuardSet, scope: Scope): GuardSet {
  const { kind, id, branches } = block;
  if (kind === "try") return pastTry(analysis, block, before, scope);
  const inner = kind === "loop" || kind === "callback" ? { ...scope, isLast: false } : scope;
  const ends = branches.map(({ steps }) => through(analysis, steps, before, inner));
  const left = (id && analysis.jumps.get(id)) ?? EVERY;
  if (id) analysis.jumps.delete(id);
  if (kind === "loop" || kind === "callback") return before;
  if (kind === "parallel") return ends.reduce((all, end) => all | end, before);
  return ends.reduce((all, end) => all & end, left as GuardSet);
}

function pastTry(analysis: Analysis, { branches }: Block<NodeStep>, before: GuardSet, scope: Scope): GuardSet {
  const part = (wanted: string): NodeStep[] | undefined => branches.find(({ role }) => role === wanted)?.steps;
  const handler = part("catch");
  const outcome = handler ? catchOutcome(analysis, handler, scope) : "stops";
  const onThrow = outcome === "stops" || scope.onThrow === "isCaught" ? scope.onThrow : outcome;
  // Saved so that an error which the `catch` handles does not count as thrown.
  const { mayThrow, onSuccess } = analysis;
  let passed = through(analysis, part("try")!, before, { ...scope, onThrow });
  if (handler) {
    analysis.mayThrow = mayThrow;
    const succeeded = analysis.onSuccess;
    const handled = through(analysis, handler, before, { ...scope, isInCatch: true });
    if (outcome === "stops") analysis.onSuccess = succeeded & onSuccess;
    else passed &= handled;
  }
  const last = through(analysis, part("finally") ?? [], passed === EVERY ? before : passed, {
    ...scope,
    isInCatch: true,
  });
  return passed === EVERY || last === EVERY ? passed : last;
}

/** Whether what is thrown in a `try` still stops the function, once its `catch` has run. */
function catchOutcome({ solving, node }: Analysis, handler: NodeStep[], scope: Scope): Scope["onThrow"] {
  const alone = startAnalysis(solving, node);
  const end = through(alone, handler, 0n, { ...scope, isInCatch: true });
  const goesOn = (end !== EVERY || alone.jumps.size > 0) && !scope.isLast;
  const returns = alone.onSuccess !== EVERY && !node.isEntry;
  return !goesOn && !returns ? "stops" : alone.mayFail ? "mayStop" : "isCaught";
}
