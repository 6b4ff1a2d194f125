// The calls of an explored flow as a tree, each with its kind.
import { isLogging, isGuardCall } from "../helpers.js";
import { ACTOR_ID, endsInThrow, STORED_IN, type Block, type Call, type Step } from "../model.js";
import { hasWords, isOnCollaborator, type Facts } from "./facts.js";

export type Kind =
  | "write"
  | "send"
  | "read"
  | "guard"
  /** A library runs it, around the entry, past a hop, or before or after a query. */
  | "around"
  | "hop"
  | "hook"
  /** It has an effect somewhere inside. */
  | "leads"
  /** It tells a collaborator to act, or is awaited. */
  | "command"
  /** A function literal of a caller, which is that caller's own code. */
  | "inline"
  | "computes"
  | "noise";

export interface StoryNode {
  step: Call;
  facts: Facts;
  kind: Kind;
  /** What the record calls it. */
  name: string;
  /** Equal for all calls of one callee from one function. A story treats them alike. */
  key: string;
  parent?: StoryNode;
  children: StoryNode[];
  /** The expanded call of the same function, if this one was not expanded. */
  twin?: StoryNode;
  /** The blocks between it and its parent, with the branch that it is in. */
  blocks: { block: Block; branch: number }[];
  hasEffect: boolean;
  /** Whether it is a function of the project that says what an effect is about, and so stands for that effect. */
  hasSubject: boolean;
}

export interface Tree {
  /** The entry's own calls. */
  top: StoryNode[];
  /** Each call before those inside it. */
  all: StoryNode[];
  nodes: Map<Call, StoryNode>;
}

export function treeOf(steps: Step[], facts: Map<Call, Facts>): Tree {
  const all: StoryNode[] = [];
  const byFunction = new Map<string, StoryNode>();

  function collect(inner: Step[], parent: StoryNode | undefined, blocks: StoryNode["blocks"]): StoryNode[] {
    return inner.flatMap((step, at): StoryNode[] => {
      if ("branches" in step)
        return step.branches.flatMap((each, branch) =>
          collect(each.steps, parent, [...blocks, { block: step, branch }]),
        );
      if (step.kind !== "call") return [];
      const own = facts.get(step)!;
      const node: StoryNode = {
        step,
        facts: own,
        kind: "computes",
        name: nameOf(step.callee, own),
        key: "",
        parent,
        children: [],
        blocks,
        hasEffect: false,
        hasSubject: own.call.subject?.(own.target) !== undefined,
      };
      all.push(node);
      node.children = children(step.steps, node);
      node.twin = own.twin && byFunction.get(own.target.id);
      if (node.children.length > 0) byFunction.set(own.target.id, node);
      node.hasEffect =
        step.effect !== undefined ||
        node.twin?.hasEffect ||
        (node.children.some(({ hasEffect }) => hasEffect) && !isFactory(node));
      const next = inner[at + 1];
      // As in `next(new NotFound())`, where the note of the throw names the error.
      const isThrown = next?.kind === "exit" && (next.thrown?.split(" ")[0] === own.call.name || onlyThrows(own));
      node.kind = isThrown && !node.hasEffect && !hasWords(own) ? "noise" : kindOf(node);
      return [node];
    });
  }

  function children(inner: Step[], parent: StoryNode | undefined): StoryNode[] {
    const nodes = collect(inner, parent, []);
    const noise = new Set(
      nodes
        .filter(({ facts: { target } }) => isLogging(target) || target.isNoise)
        .filter(({ facts: { call } }) => !call.usesResult)
        .map((node) => node.facts.call.usage?.().id),
    );
    // A call that only builds the text of a log line is noise too.
    for (const node of nodes) {
      const usage = node.hasEffect || !node.facts.call.usesResult ? undefined : node.facts.call.usage?.();
      // For the console, only a small helper is noise, since a program may print the result of all its work.
      const isSmall = node.kind === "computes" && node.children.length <= 2;
      if ((usage?.isPrinted && isSmall) || usage?.argumentOf.some((id) => noise.has(id))) node.kind = "noise";
    }
    return nodes;
  }

  const top = children(steps, undefined);
  for (const node of all) {
    // One wrapper may run many callbacks, each a different step of the story.
    const [callback] = node.kind === "inline" ? [node] : callbacksOf(node);
    const first = callback?.children.find(acts);
    if (node.kind === "noise") node.name += " (noise)";
    else if (first) node.name += `(${first.name})`;
    node.key = keyOf(node.parent?.name ?? "", node.name) + (node.blocks.some(leavesEarly) ? EARLY : "");
  }
  // A write on both the early and the normal path gets one key, since it would look optional if only one were drawn.
  const keys = new Set(all.map(({ key }) => key));
  for (const node of all.filter(({ key }) => key.endsWith(EARLY) && keys.has(key.slice(0, -EARLY.length)))) {
    if (onlyWrites(node) && !node.blocks.some(isFailure)) node.key = node.key.slice(0, -EARLY.length);
  }
  return { top, all, nodes: new Map(all.map((node) => [node.step, node])) };
}

/** Whether it is a helper such as `fail(reason)`, which the note of its throw stands for. */
function onlyThrows({ target: { routine } }: Facts): boolean {
  const last = routine && routine.traits().statements <= 2 ? routine.body().at(-1) : undefined;
  return last?.kind === "exit" && last.how === "throw";
}

/** Whether it is a write, or a literal that only makes one. A callback that does more is too long to draw twice. */
function onlyWrites({ kind, children }: StoryNode): boolean {
  const [only, more] = children.filter(acts);
  return kind === "write" || (kind === "inline" && only !== undefined && !more && onlyWrites(only));
}

/** The outermost callback block between a call and its parent. */
export function callbackOf({ blocks }: StoryNode): Block | undefined {
  return blocks.find(({ block }) => block.kind === "callback")?.block;
}

/** Whether it only passes on several callbacks and returns what is built from them. Their effects are not its own. */
function isFactory({ children, facts: { call, target } }: StoryNode): boolean {
  const callbacks = new Set(children.filter(({ hasEffect }) => hasEffect).map(callbackOf));
  return (
    call.usesResult &&
    callbacks.size > 1 &&
    !callbacks.has(undefined) &&
    !call.usage?.().isPromised &&
    !target.returnsPromise()
  );
}

/** Ends the key of a call on a path that leaves early, which a story may leave out and still show the others. */
export const EARLY = " (early)";

export function leavesEarly({ block, branch }: StoryNode["blocks"][number]): boolean {
  const { role, steps } = block.branches[branch]!;
  const last = steps.at(-1);
  if (role === "catch") return true;
  return block.kind === "choice" && !block.form && last?.kind === "exit" && last.how !== "break";
}

export function isFailure({ block, branch }: StoryNode["blocks"][number]): boolean {
  const { role, steps } = block.branches[branch]!;
  return role === "catch" || endsInThrow(steps);
}

export function keyOf(caller: string, name: string): string {
  return caller ? `${caller} > ${name}` : name;
}

/**
 * A call's name in the record. It does not use the view's labels, so that relabelling a call does not change the
 * choice.
 */
function nameOf(callee: string, { call, target, receiver }: Facts): string {
  if (target.effect) return target.label ?? target.name;
  const subject = call.subject?.(target) ?? receiver;
  const name = target.isAnonymous ? (target.label ?? call.name) : callee;
  return subject ? `${name} ${subject}` : name;
}

function kindOf(node: StoryNode): Kind {
  const { step, facts, hasEffect } = node;
  const children = insideOf(node);
  const { call, target } = facts;
  if (step.via === "hop") return "hop";
  if (hasWords(facts) && !step.effect && !step.via) return hasEffect ? "leads" : "command";
  // An async hook that lies too deep to be expanded may have an effect, so it is kept.
  if (step.via === "hook") return hasEffect || (step.folded && target.routine?.isAsync) ? "hook" : "noise";
  if (target.isGuard || (target.isAssertion && !node.parent)) return "guard";
  if (target.isNoise && !hasEffect) return "noise";
  if (step.via === "around") return onlyReportsError(node) ? "noise" : "around";
  // An unknown action counts as a write if a model names the system, and otherwise as a send.
  if (step.effect?.action === "unknown") return target.isPresumed ? "send" : "write";
  // A helper that is put on the response answers where it is called, and not where it is assigned.
  if (step.to === ACTOR_ID && callbackOf(node)?.branches[0]!.label.startsWith(STORED_IN)) return "noise";
  if (step.effect) return step.effect.action;
  if (isLogging(target)) return "noise";
  if (target.routine && isInline(facts)) return "inline";
  // A lock around a computation is a computation.
  const callbacks = hasEffect ? [] : callbacksOf(node);
  if (callbacks.length > 0 && !callbacks.some(acts)) return "computes";
  // A recursive call's work is not among its children, so it is never taken for a guard.
  if (!step.recursive && !children.some(changesSomething) && isGuardCall(call, target)) return "guard";
  if (hasEffect) return "leads";
  if (!call.usesResult && onlyLogs(facts, children)) return "noise";
  if (target.form === "accessor" || target.name.startsWith("[Symbol.") || call.usage?.().isThrown) return "noise";
  if (target.form === "constructor") return /(Error|Exception)$/.test(step.label) ? "noise" : "computes";
  if (target.form === "external") return call.usesResult && !call.usage?.().isPromised ? "computes" : "command";
  return isCommand(facts, children) ? "command" : "computes";
}

/**
 * Whether it is a caller's literal, which keeps that caller's level. A literal that its own function calls by name is
 * an ordinary call.
 */
function isInline({ target, frame }: Facts): boolean {
  const outer = frame.outer!;
  if (frame.level > outer.level) return false;
  return (
    target.isAnonymous ||
    target.writer === undefined ||
    (frame.level < outer.level && outer.target.routine !== undefined)
  );
}

/** The literals that a wrapper runs, of those that come from a caller above it. */
export function callbacksOf({ children, facts, kind }: StoryNode): StoryNode[] {
  const within = (nodes: StoryNode[], levels: number): StoryNode[] =>
    nodes.flatMap((node) => {
      if (node.kind === "inline" && node.facts.frame.level < facts.frame.level)
        return facts.target.routine!.isAsync && isNotification(node) ? [] : [node];
      return levels > 0 ? within(node.children, levels - 1) : [];
    });
  const literals = kind === "inline" || !facts.target.routine ? [] : within(children, 2);
  // Only the literals that were passed to it count, and not one that it finds elsewhere, such as in a store that the
  // caller filled.
  const given = literals.length > 0 ? facts.call.handovers(facts.target).flatMap(({ call }) => call.targets) : [];
  return literals.filter((literal) => given.some(({ id }) => id === literal.facts.target.id));
}

/** Whether nothing awaits a callback or uses its result, as with a progress callback. */
function isNotification({ facts: { call, target } }: StoryNode): boolean {
  if (call.usage) return !call.usesResult && !call.usage().isPromised;
  return !target.routine!.isAsync && target.routine!.traits().returnsNothingNew;
}

/** Whether it is an error handler that only answers the client. Such a handler is the same for every route. */
function onlyReportsError(node: StoryNode): boolean {
  const reachesSystem = ({ step, children }: StoryNode): boolean =>
    (step.effect !== undefined && step.to !== ACTOR_ID) || children.some(reachesSystem);
  return node.blocks.some(({ block, branch }) => block.branches[branch]!.role === "catch") && !reachesSystem(node);
}

/** Whether it is a small wrapper around a logger. */
function onlyLogs({ target }: Facts, children: StoryNode[]): boolean {
  const traits = target.routine?.traits();
  if (!traits || traits.statements > 6 || traits.changesState || target.routine!.isAsync) return false;
  // Ignore the functions that it only passes to the logger, such as one that colours the text.
  const written = children.filter(({ facts }) => facts.call.usage);
  const logs = ({ kind, facts }: StoryNode): boolean =>
    isLogging(facts.target) || (kind === "noise" && !facts.call.usesResult);
  return (
    traits.isGivenText &&
    !children.some((child) => child.hasEffect) &&
    !written.some(acts) &&
    (traits.prints || written.some(logs))
  );
}

function changesSomething(node: StoryNode): boolean {
  const { kind, facts } = node;
  return (
    kind === "write" ||
    kind === "send" ||
    (kind === "command" && !facts.call.usesResult) ||
    insideOf(node).some(changesSomething)
  );
}

function isCommand(own: Facts, children: StoryNode[]): boolean {
  const { call, target } = own;
  // An empty function does nothing, like the method of a logger that is turned off.
  if (
    call.targets.length === 1 &&
    target.routine?.traits().statements === 0 &&
    !target.routine.isExpression &&
    !target.routine.isAsync
  )
    return false;
  if (target.routine?.isAsync || (target.form === "unknown" ? call.usage?.().isPromised : target.returnsPromise()))
    return true;
  if (call.isOnLocal?.()) return false;
  const traits = target.routine?.traits();
  // As in `if (!this.tryLock())`, it acts and says whether that went well.
  if (!call.usesResult || (traits?.changesState && call.usage?.().isTested)) return true;
  if (!call.hasArguments) return false;
  if (isOnCollaborator(own) && (traits?.changesState || traits?.commandsField || traits?.reportsFailure)) return true;
  return children.some(
    ({ kind, facts }) => kind === "command" && (facts.target.form === "method" || facts.target.routine?.isAsync),
  );
}

/** Whether it does more than compute. */
export function acts(node: StoryNode): boolean {
  if (node.kind === "inline") return node.children.some(acts);
  if (node.kind === "around") return node.step.guard === true || hasWords(node.facts) || holdsGuardOrChange(node);
  return node.kind !== "computes" && node.kind !== "noise";
}

function holdsGuardOrChange(node: StoryNode): boolean {
  return insideOf(node).some((child) => {
    if (child.step.effect) return child.kind !== "read" && child.step.to !== ACTOR_ID;
    return child.kind === "guard" || holdsGuardOrChange(child);
  });
}

export function hasEffects({ top }: Tree): boolean {
  return top.some(({ hasEffect }) => hasEffect);
}

export function insideOf(node: StoryNode): StoryNode[] {
  return (node.twin ?? node).children;
}

/** The calls from the entry to this one, itself last. */
export function wayTo(node: StoryNode): StoryNode[] {
  return [...ancestorsOf(node), node];
}

/** How many branches it is in, within its own function. A choice among targets does not count. */
export function conditionsOf({ blocks }: StoryNode): number {
  return blocks.filter(({ block }) => block.kind === "choice" && block.form !== "dispatch").length;
}

/** How many branches it is in, from the entry down. */
export function conditionsOn(node: StoryNode): number {
  return wayTo(node).reduce((sum, each) => sum + conditionsOf(each), 0);
}

export function ancestorsOf(node: StoryNode): StoryNode[] {
  return node.parent ? [...ancestorsOf(node.parent), node.parent] : [];
}
