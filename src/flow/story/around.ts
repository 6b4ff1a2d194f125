// What runs around a route takes at most three arrows.
import { allCalls, type Call, type Step } from "../model.js";
import type { Choice } from "./choice.js";
import { hasWords } from "./facts.js";
import { acts, isFailure, type StoryNode, type Tree } from "./tree.js";

export const MOST_AROUND = 3;
/** A shared arrow lists its guards if that takes at most this many characters. */
const LONGEST_LIST = 40;

/** The words of a guard that asks who is calling, or what they may do. */
const ABOUT_ACCESS = /auth|jwt|session|log(ged)?in|permi|role|admin|access|scope|protect|owner|member|key/i;

/**
 * Gives arrows to the three most informative calls around the entry. Each other guard shares the arrow of an adjacent
 * guard.
 */
export function chooseAround({ top }: Tree, { calls }: Choice): void {
  const around = top.filter(
    (node) => node.kind === "around" && acts(node) && !node.facts.call.converts && !node.blocks.some(isFailure),
  );
  const tells = ({ step, facts }: StoryNode): number => {
    if (hasWords(facts)) return 4;
    if (!step.guard) return 1;
    return ABOUT_ACCESS.test(step.label.split(" ")[0]!) ? 3 : 2;
  };
  // On a tie, prefer what is nearest the handler. That is the route's own, while the rest is application-wide.
  const leads: StoryNode[] = [];
  for (const node of around.toReversed().toSorted((a, b) => tells(b) - tells(a))) {
    const same = around.filter(({ key }) => key === node.key);
    if (!leads.includes(node) && leads.length + same.length <= MOST_AROUND) leads.push(...same);
  }
  for (const { key } of leads) calls.set(key, "folded");
  const guards = around.filter((node) => node.step.guard);
  const hasLead = (node: StoryNode): boolean => leads.some((lead) => guards.includes(lead) && isBeside(lead, node));
  for (const { key } of guards)
    if (!calls.has(key) && around.every((node) => node.key !== key || hasLead(node))) calls.set(key, "shared");

  function isBeside(a: StoryNode, b: StoryNode): boolean {
    const [from, to] = [top.indexOf(a), top.indexOf(b)].toSorted((x, y) => x - y) as [number, number];
    const [first, second] = [a.blocks.at(-1), b.blocks.at(-1)];
    const isParted = top
      .slice(from, to)
      .some((node) => !guards.includes(node) && (leads.includes(node) || !node.step.via));
    return first?.block === second?.block && first?.branch === second?.branch && !isParted;
  }
}

/** Joins each of the `shared` guards to the arrow of the guard after it, or else of the one before. */
export function withSharedArrows(steps: Step[], shared: Set<Step>): Step[] {
  const isGuard = (step: Step | undefined): step is Call =>
    step?.kind === "call" && step.via === "around" && !!step.guard;
  const groups: Step[][] = [];
  const isLeftOver = (at: number): boolean => !isGuard(steps[at]) || (shared.has(steps[at]) && isLeftOver(at + 1));
  for (const [at, step] of steps.entries()) {
    const before = steps[at - 1];
    const joins = isGuard(before) && isGuard(step) && (shared.has(before) || isLeftOver(at));
    if (joins) groups.at(-1)!.push(step);
    else groups.push([step]);
  }
  return groups.map((group) => {
    if (group.length === 1) return group[0]!;
    const guards = allCalls(group);
    const lead = guards.find((guard) => !shared.has(guard)) ?? guards[0]!;
    const list = guards.map((guard) => guard.label).join(", ");
    const others = guards.length === 2 ? "another guard" : `${guards.length - 1} more guards`;
    const label = list.length > LONGEST_LIST || guards.length > 3 ? `${lead.label} and ${others}` : list;
    return { ...lead, label, folded: true, standsFor: guards.map(({ callee, site }) => ({ callee, site })) };
  });
}
