// Finds the steps that are guards as well as doing other work, such as returning the user or renewing a session.
import { isNamedAsGuard } from "../helpers.js";
import { ACTOR_ID, leavesOf, type Call } from "../model.js";
import { changes, isSeeThrough } from "./shape.js";
import { acts, isFailure, type StoryNode, type Tree } from "./tree.js";

/**
 * A node's step, marked if it is a guard. As in a footprint, a call that may deny is a guard even if its result is
 * used.
 */
export function withGuardMark(node: StoryNode, tree: Tree): Call {
  const { step, facts } = node;
  if (node.kind === "guard") return { ...step, guard: true };
  if (!denies(node, tree)) return step;
  const subject = step.label === facts.target.name ? facts.call.guardSubject?.() : undefined;
  return { ...step, guard: true, ...(subject && { label: `${step.label} ${subject}` }) };
}

function denies(node: StoryNode, { top }: Tree): boolean {
  const { step, facts } = node;
  const { routine, name, form } = facts.target;
  if (!routine || form === "constructor" || form === "accessor" || !routine.conduct().mayDeny) return false;
  if (step.via || step.async || step.recursive || facts.isWrapped || isSeeThrough(node)) return false;
  const throws = leavesOf(routine.body()).some((op) => op.kind === "exit" && op.how === "throw");
  if (node.blocks.some(isFailure) || !(throws || facts.call.stopOnResult?.())) return false;
  if (!changes(node) && (!step.folded || isNamedAsGuard(name))) return true;
  // A call that writes and is its caller's last work, as `verifyEmail` may be, is the caller's purpose and not a guard.
  const siblings = node.parent?.children ?? top;
  const isWork = (later: StoryNode): boolean =>
    acts(later) && later.step.to !== ACTOR_ID && later.step.via !== "around" && !later.blocks.some(isFailure);
  return isNamedAsGuard(name) && siblings.slice(siblings.indexOf(node) + 1).some(isWork);
}
