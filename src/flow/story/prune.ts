// Prunes an explored flow to the steps that a choice shows.
import { undetached } from "../callbacks.js";
import {
  allCalls,
  allSteps,
  block as blockOf,
  isThrow,
  leavesOf,
  mapBranches,
  otherwise,
  type Block,
  type Branch,
  type Call,
  type Step,
} from "../model.js";
import { isBareCheck, mapExits, ownExits, simplify } from "../simplify.js";
import { withSharedArrows } from "./around.js";
import { isOpen, type Choice } from "./choice.js";
import { withGuardMark } from "./denials.js";
import { onlyPrepares } from "./shape.js";
import { acts, type StoryNode, type Tree } from "./tree.js";

const OTHER_TARGETS = "… others are not drawn";

export function prune(steps: Step[], tree: Tree, choice: Choice): Step[] {
  const { nodes } = tree;
  let scopes = 0;
  const shared = new Set<Step>();

  /** @param from Moves these calls to another lifeline, if their function is drawn without its arrow. */
  function within(inner: Step[], from?: { was: string; is: string }): Step[] {
    const moved = (id: string): string => (id === from?.was ? from.is : id);
    const left = inner.flatMap((step): Step[] => {
      if (step.kind === "call") return call(nodes.get(step)!, moved(step.from));
      if (step.kind === "note") return [{ ...step, over: [...new Set(step.over.map(moved))] }];
      if (step.kind === "exit") return [step];
      const branches = step.branches.map((branch) => ({ ...branch, steps: within(branch.steps, from) }));
      // Leave out a library's handling of an error that leaves the entry.
      const isLibraryCatch = ({ role, steps: handlers }: Branch, at: number): boolean =>
        role === "catch" && allCalls(handlers).length === 0 && allCalls(step.branches[at]!.steps)[0]?.via === "around";
      const kept = { ...step, branches: branches.filter((branch, at) => !isLibraryCatch(branch, at)) };
      if (step.kind === "try" && hidesFailure(step.branches[0]!.steps)) kept.folded = true;
      return [withoutEmptyTargets(kept)];
    });
    return left.some((step) => shared.has(step)) ? withSharedArrows(simplify(left), shared) : left;
  }

  /** Whether a step that is not drawn may fail before the last of those that are. */
  function hidesFailure(inner: Step[]): boolean {
    const areDrawn = (list: Step[]): boolean[] =>
      leavesOf(list).flatMap((step) => {
        if (step.kind !== "call") return step.kind === "exit" ? [step.how !== "throw"] : [];
        const node = nodes.get(step)!;
        if (!choice.calls.has(node.key)) return acts(node) || allSteps(step.steps).some(isThrow) ? [false] : [];
        if (!isOpen(choice, node)) return [true];
        return choice.calls.get(node.key) === "open" ? [true, ...areDrawn(step.steps)] : areDrawn(step.steps);
      });
    const drawn = areDrawn(inner);
    return drawn.includes(false) && drawn.indexOf(false) < drawn.lastIndexOf(true);
  }

  function call(node: StoryNode, from: string): Step[] {
    const { step } = node;
    const showing = choice.calls.get(node.key);
    if (!showing) return [];
    const marked = { ...withGuardMark(node, tree), from };
    const folded: Call = { ...marked, steps: viewNotes(node), ...(hidesCalls(node) && { folded: true }) };
    if (showing === "shared") shared.add(folded);
    if (showing === "folded" || showing === "shared") return [folded];
    if (showing === "open") {
      const inside = simplify(within(step.steps));
      const isPartial = leavesOut(node.children, choice);
      // Fold a call that would show only its exits, since they would look like all that it does.
      if (
        isPartial &&
        node.hasEffect &&
        !node.facts.isNamed &&
        allSteps(inside).every(({ kind }) => kind !== "call" && kind !== "note")
      )
        return [folded];
      return [inside.length > 0 ? { ...marked, steps: inside, ...(isPartial && { folded: true as const }) } : folded];
    }
    const isInline = node.kind === "inline";
    // A wrapper that does not wait for its handler hands the errors to the framework, and does not swallow them.
    const own = step.async && node.facts.isWrapped ? undetached(step.steps) : step.steps;
    const inside = within(own, isInline ? undefined : { was: step.to, is: from });
    // Drop the bare throws of a function that is not drawn, as for a folded one.
    const kept = simplify(isInline || node.facts.isWrapped ? inside : withoutBareThrows(inside));
    // A reader sees a wrapped handler as the entry, so its early exits are kept.
    const body = node.facts.isWrapped ? kept : simplify(withoutEarlyReturns(kept));
    if (ownExits(body).every(({ how }) => how !== "return")) return body;
    const id = `t${++scopes}`;
    const left = mapExits(body, (exit) => [
      exit.how === "return" ? { ...exit, how: "break", target: id, written: "return" } : exit,
    ]);
    return [blockOf("scope", "", left, id)];
  }

  return simplify(within(steps));
}

/** Whether any of these calls acts and is not drawn. The calls of a `through` function count as its caller's. */
export function leavesOut(nodes: StoryNode[], choice: Choice): boolean {
  return nodes.some((node) => {
    const showing = choice.calls.get(node.key);
    return showing === "through"
      ? node.step.folded || leavesOut(node.children, choice)
      : !showing && acts(node) && !onlyPrepares(node);
  });
}

/** The view's note on a call, which is the first step inside it. */
function viewNotes({ step, facts }: StoryNode): Step[] {
  const [first] = step.steps;
  return facts.isNamed && first?.kind === "note" ? [first] : [];
}

function hidesCalls({ children }: StoryNode): boolean {
  return children.some(({ kind }) => kind !== "noise");
}

/**
 * Merges the targets, or cases of a select, that show nothing into an `else`. An empty branch would suggest that it
 * makes no calls.
 */
function withoutEmptyTargets(block: Block): Block {
  if (block.form !== "dispatch" && block.form !== "select") return block;
  const shown = block.branches.filter(({ steps }) => simplify(steps).length > 0);
  if (shown.length === block.branches.length) return block;
  // With two targets, an optional box is enough. With more, a note says that there are others.
  const [first] = block.branches.length > 2 ? allCalls(shown.flatMap(({ steps }) => steps)) : [];
  const others: Step[] = first ? [{ kind: "note", text: OTHER_TARGETS, over: [first.from] }] : [];
  return { ...block, form: "switch", branches: [...shown, otherwise(others)] };
}

/** Drops the choices that only throw. A throw beside a branch that is drawn stays, or that branch would look optional. */
function withoutBareThrows(steps: Step[]): Step[] {
  return steps.flatMap((step): Step[] => {
    if (isBareCheck(step)) return [];
    return [step.kind === "choice" ? mapBranches(step, withoutBareThrows) : step];
  });
}

/** Moves what follows a branch that returns into the other branch, so that no `return` is left to draw. */
function withoutEarlyReturns(steps: Step[]): Step[] {
  const returns = (inner: Step[]): boolean => inner.at(-1)?.kind === "exit";
  const at = steps.findIndex(
    (step) =>
      step.kind === "choice" && !step.id && step.branches.filter((branch) => !returns(branch.steps)).length === 1,
  );
  if (at < 0) return steps;
  const choice = steps[at] as Block;
  const rest = steps.slice(at + 1);
  const branches = choice.branches.map((branch) => ({
    ...branch,
    steps: withoutEarlyReturns(returns(branch.steps) ? branch.steps : [...branch.steps, ...rest]),
  }));
  return [...steps.slice(0, at), { ...choice, branches }];
}

/** Whether its body can be inlined in its caller without a `return` that would seem to be the caller's. */
export function canGoThrough(node: StoryNode): boolean {
  // Nothing would be left of a call that was not expanded.
  if (node.kind !== "inline" && node.step.folded && node.children.length === 0) return false;
  return (
    node.kind === "inline" ||
    (!node.step.async && ownExits(simplify(withoutEarlyReturns(node.step.steps))).every(({ how }) => how !== "return"))
  );
}
