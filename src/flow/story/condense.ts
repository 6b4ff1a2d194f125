// Condenses many similar branches into one arrow.
import { groupBy } from "../../base/collections.js";
import { join } from "../conditions.js";
import {
  allCalls,
  choice,
  mapBranches,
  type Block,
  type Branch,
  type Call,
  type Participant,
  type Step,
} from "../model.js";
import { ownExits } from "../simplify.js";
import type { Facts } from "./facts.js";
import { isStopOfGuard } from "./refusals.js";
import { isSeeThrough } from "./shape.js";
import { acts, callbacksOf, type StoryNode, type Tree } from "./tree.js";
import { asRunBy, onlyCalls } from "./wrappers.js";

/** Fewer cases than this are easier to read one by one. */
const LEAST_CASES = 4;
/** The least number of cases to condense if their handlers share no call. */
const MANY_CASES = 8;

/** Condenses the steps, and adds the calls and lifelines that it creates to `facts` and `participants`. */
export function condense(steps: Step[], { nodes }: Tree, facts: Map<Call, Facts>, participants: Participant[]): Step[] {
  function within(inner: Step[]): Step[] {
    return inner.flatMap((step, at): Step[] => {
      if (isStopOfGuard(step, inner[at - 1])) return [];
      if (step.kind === "call")
        return [copy(step, oneCallback([nodes.get(step)!], step.to) ?? { steps: within(step.steps) })];
      if (!("branches" in step)) return [step];
      return (
        (step.kind === "choice" && (unwrapped(step) ?? oneMethod(step) ?? oneHandler(step))) || [
          mapBranches(step, within),
        ]
      );
    });
  }

  function copy(step: Call, changes: Partial<Call>, more: Partial<Facts> = {}): Call {
    const made = { ...step, ...changes };
    facts.set(made, { ...facts.get(step)!, ...more });
    return made;
  }

  /** Reduces a wrapper, or all the implementations of one, to its callback and whether that is sure to run. */
  function oneCallback(wrappers: StoryNode[], from: string): Partial<Call> | undefined {
    const given = wrappers.flatMap(callbacksOf);
    // Beside the work, a wrapper may be given functions that only make a key or a message.
    const callbacks = given.some(acts) ? given.filter(acts) : given;
    // Take the fullest run of the callback, since the others may not have been expanded again.
    const [callback] = callbacks.toSorted((a, b) => allCalls(b.step.steps).length - allCalls(a.step.steps).length);
    const holds =
      (test: (node: StoryNode) => boolean) =>
      (node: StoryNode): boolean =>
        !callbacks.includes(node) && (test(node) || node.children.some(holds(test)));
    if (!callback || callbacks.some(({ facts: own }) => own.target.id !== callback.facts.target.id)) return undefined;
    const hasEffects = wrappers.some(holds(({ step }) => step.effect !== undefined));
    // If the wrapper matters more than its callback, it stays an ordinary step.
    if (wrappers.some(holds(({ facts: own }) => own.isNamed)) || (hasEffects && !callback.hasEffect)) return undefined;
    const run = copy(callback.step, { from, steps: within(callback.step.steps) });
    return { steps: asRunBy(wrappers, callbacks, run, hasEffects), folded: hasEffects || undefined };
  }

  /** Reduces a choice between a function and wrappers that only call it to that function. */
  function unwrapped({ form, branches }: Block): Step[] | undefined {
    const calls =
      form === "dispatch" ? branches.flatMap(({ steps: inner }) => inner.map((step) => nodes.get(step as Call))) : [];
    const plain = calls.find(
      (node) => node?.facts.target.routine && calls.every((other) => other && onlyCalls(other, node.facts.target.id)),
    );
    const targets = new Set(calls.map((node) => node?.facts.target.id));
    return plain && targets.size > 1 && calls.length === branches.length ? within([plain.step]) : undefined;
  }

  /**
   * Merges the implementations of one method into one call of the type that declares it. Those of a middleware are
   * merged in the same way.
   */
  function oneMethod(block: Block): Step[] | undefined {
    const calls = block.branches.flatMap(({ steps: [only, more] }) => (only?.kind === "call" && !more ? [only] : []));
    const [first] = calls;
    if (block.form !== "dispatch" || !first || calls.length < block.branches.length) return undefined;
    const own = facts.get(first)!;
    const declared = own.call.declared();
    const differs = ({ label, via, effect }: Call): unknown =>
      label !== first.label || effect || (via && via !== "around");
    if (calls.some(differs) || !own.target.routine) return undefined;
    // Do not merge if the declaring class implements the method, since an arrow to it would suggest that no override
    // runs.
    if (
      own.target.form === "method" &&
      !own.call.onSelf &&
      !first.via &&
      calls.some(({ callee }) => callee === declared.callee)
    )
      return undefined;
    const { id, label } = declared.lifeline;
    const to = own.call.onSelf ? first.from : id;
    if (!participants.some((each) => each.id === to)) participants.push({ id, label });
    const inside = mapBranches(block, ([call]) => [
      copy(call as Call, { from: to, steps: within((call as Call).steps) }, { isImplementation: true }),
    ]);
    const target = { ...own.target, callee: declared.callee, lifeline: declared.lifeline };
    return [
      copy(
        first,
        {
          to,
          callee: declared.callee,
          declaration: undefined,
          folded: undefined,
          steps: [inside],
          ...oneCallback(
            calls.map((call) => nodes.get(call)!),
            to,
          ),
        },
        { target },
      ),
    ];
  }

  /** Merges cases that differ only in their handler into one arrow, which holds the calls that the handlers share. */
  function oneHandler(block: Block): Step[] | undefined {
    const handlerOf = ({ steps: inner }: Branch): StoryNode | undefined => {
      const [only, more] = inner.flatMap((step) => (step.kind === "call" ? nodes.get(step)! : [])).filter(acts);
      const isPlain = !more && inner.every((step) => !("branches" in step));
      return isPlain &&
        only?.facts.target.routine &&
        only.kind !== "guard" &&
        !isSeeThrough(only) &&
        !only.step.via &&
        !only.facts.isNamed
        ? only
        : undefined;
    };
    const alike = groupBy(block.branches.filter(handlerOf), (branch) =>
      JSON.stringify([handlerOf(branch)!.step.to, ownExits(branch.steps)]),
    );
    const [cases] = [...alike.values()].toSorted((a, b) => b.length - a.length);
    if (!cases || cases.length < LEAST_CASES) return undefined;
    const handlers = cases.map((branch) => handlerOf(branch)!);
    const first = handlers[0]!;
    const shared = sharedCalls(handlers);
    if (!shared || (shared.length === 0 && cases.length < MANY_CASES)) return undefined;
    const label = sharedLabel(handlers.map(({ step }) => step.label));
    const target = { ...first.facts.target, callee: label };
    const arrow = copy(
      first.step,
      { label, callee: label, declaration: undefined, folded: true, steps: shared },
      { target, standsForCases: true },
    );
    const others = block.branches.filter((branch) => !cases.includes(branch));
    // If other cases are named, spell out the condition, since "the handled cases" would seem to include those too.
    const tests = cases.flatMap(({ condition }) => condition ?? []);
    const isAmongOthers =
      tests.length === cases.length &&
      others.some(({ condition, steps: inner }) => condition && allCalls(inner).length > 0);
    const taken = {
      label: "it is one of the handled cases",
      ...(isAmongOthers && { condition: join("any", tests) }),
      steps: [arrow, ...ownExits(cases[0].steps)],
    };
    if (others.length === 0 && !block.id) return taken.steps;
    const rest = others.map((branch) => ({ ...branch, steps: within(branch.steps) }));
    return [{ ...block, form: "switch", branches: [taken, ...rest] }];
  }

  /** The calls that most of the handlers make. Undefined if they do not agree on the order of those. */
  function sharedCalls(handlers: StoryNode[]): Step[] | undefined {
    const byName = groupBy(
      handlers.flatMap(({ children }) => children.filter(acts)),
      ({ name }) => name,
    );
    const callersOf = (same: StoryNode[]): number => new Set(same.map(({ parent }) => parent)).size;
    const common = [...byName.values()].filter((same) => 2 * callersOf(same) > handlers.length);
    const keepsOrder = ({ children }: StoryNode): boolean =>
      children
        .map((child) => common.findIndex((same) => same.includes(child)))
        .filter((place) => place >= 0)
        .every((place, at, places) => at === 0 || places[at - 1]! <= place);
    if (!handlers.every(keepsOrder)) return undefined;
    return common.flatMap((same) => {
      const fullest = same.reduce((best, each) => (each.children.length > best.children.length ? each : best));
      const isCertain =
        callersOf(same) === handlers.length &&
        same.every(
          ({ blocks, parent }) =>
            blocks.length === 0 && ownExits(parent!.step.steps).every(({ how }) => how === "throw"),
        );
      return isCertain ? within([fullest.step]) : [choice("in most cases", within([fullest.step]))];
    });
  }

  return within(steps);
}

/** `handle…Event` for `handleUserEvent` and `handleTeamEvent`. */
function sharedLabel(labels: string[]): string {
  const [first, ...others] = labels.toSorted().map((label) => label.split(/(?=[A-Z_ ])/)) as [string[], ...string[][]];
  const common = (pick: (parts: string[], at: number) => string | undefined): number => {
    const differs = first.findIndex((_part, at) => others.some((parts) => pick(parts, at) !== pick(first, at)));
    return differs < 0 ? first.length : differs;
  };
  const start = common((parts, at) => parts[at]);
  if (start === first.length && others.every(({ length }) => length === start)) return first.join("");
  const end = Math.min(
    first.length - start,
    common((parts, at) => parts.at(-1 - at)),
  );
  // `on…` alone names no handler.
  if (end === 0 && start <= 1) return `${first.join("")} or the like`;
  return `${first.slice(0, start).join("")}…${first.slice(first.length - end).join("")}`;
}
