// A flow that fits is drawn whole, without its noise.
import type { Flow } from "../model.js";
import { MOST_AROUND } from "./around.js";
import type { Choice } from "./choice.js";
import { isCheck, isDetail, isHelper } from "./shape.js";
import { acts, wayTo, type StoryNode, type Tree } from "./tree.js";

/** With more helpers than this, a flow is cut even if it fits, since they would hide the calls that act. */
const HELPERS_AMONG_EFFECTS = 2;
const HELPERS_AMONG_COMMANDS = 6;

/** Chooses every call except noise. `opensHelpers` also shows the inside of the calls that only compute. */
export function chooseWhole(
  { top }: Tree,
  opensHelpers: boolean,
  wasDrawn: (node: StoryNode) => boolean,
  formerSteps: Set<StoryNode>,
): Choice {
  const choice: Choice = { calls: new Map(), merged: new Map(), mergesGuards: false };
  const add = (node: StoryNode): void => {
    if (node.kind === "around" && !acts(node) && !wasDrawn(node)) return;
    const isKept = (opensHelpers && wasDrawn(node)) || formerSteps.has(node);
    if (node.kind === "noise" && !isKept) return;
    const isShut = node.step.via !== undefined || node.kind === "noise";
    const opens = isShut ? isKept && node.children.some(wasDrawn) : opensHelpers || node.kind !== "computes";
    const isUnseen = node.kind === "inline" && !isKept && !opensHelpers;
    if (choice.calls.get(node.key) !== "open")
      choice.calls.set(node.key, isUnseen ? "through" : opens ? "open" : "folded");
    if (opens) node.children.forEach(add);
  };
  top.forEach(add);
  return choice;
}

/** The calls that a page drew before a model marked them as noise. Nothing else accounts for their labels. */
export function drawnNoise({ all }: Tree, labels: string[], entry: Pick<Flow, "label" | "reply">): Set<StoryNode> {
  const told = [entry, ...all.filter(({ kind }) => kind !== "noise").map(({ step }) => step)];
  const left = new Set(labels);
  for (const { label = "", reply = "" } of told) for (const text of [label, reply]) left.delete(text);
  return new Set(all.filter(({ kind, step }) => kind === "noise" && step.external && left.has(step.label)));
}

/** Whether a whole flow with these calls is readable: nothing is folded, and there are few helpers. */
export function readsWhole(shown: StoryNode[]): boolean {
  const isComplete = shown.every(({ step, kind }) => !step.folded || step.leaf || kind === "computes" || step.via);
  const hasEffects = shown.some(({ hasEffect }) => hasEffect);
  const isAside = (node: StoryNode): boolean =>
    hasEffects ? isHelper(node) || (node.parent?.kind === "command" && !node.step.external) : node.kind === "computes";
  const helpers = shown.some(acts) ? shown.filter((node) => wayTo(node).some(isAside)) : [];
  const around = shown.filter((node) => node.kind === "around" && acts(node));
  const most = hasEffects ? HELPERS_AMONG_EFFECTS : HELPERS_AMONG_COMMANDS;
  const isPlumbing = (node: StoryNode): boolean => isDetail(node) || node.facts.target.form === "accessor";
  // With no write outside it, a check is what the entry is there for, as in a sign-in.
  const writesBeside = (check: StoryNode): boolean =>
    shown.some((node) => node.kind === "write" && !wayTo(node).includes(check));
  const isLongCheck = (node: StoryNode): boolean =>
    !node.step.via && isCheck(node) && node.children.filter(acts).length > 1 && writesBeside(node);
  if (hasEffects && shown.some((node) => isPlumbing(node) || isLongCheck(node))) return false;
  return (
    isComplete && around.length <= MOST_AROUND && (helpers.length <= most || helpers.every(({ parent }) => !parent))
  );
}
