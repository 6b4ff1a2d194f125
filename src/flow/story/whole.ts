// A flow that fits is drawn whole, less its noise.
import type { Choice } from "./choice.js";
import { acts, ancestorsOf, type Beat, type Tree } from "./tree.js";

/** More helpers than this hide what acts, though they fit. */
const HELPERS_AMONG_EFFECTS = 2;
const HELPERS_AMONG_COMMANDS = 6;

/** Every call but noise. @param opensHelpers Whether the inside of what only computes is shown too. */
export function chooseWhole(
  { top }: Tree,
  opensHelpers: boolean,
  wasDrawn: (beat: Beat) => boolean = () => false,
): Choice {
  const choice: Choice = { calls: new Map(), merged: new Map(), mergesGuards: false };
  const add = (beat: Beat): void => {
    const isKept = wasDrawn(beat);
    if (beat.kind === "noise" && !isKept) return;
    const isShut = beat.step.via !== undefined || beat.kind === "noise";
    const opens = isShut ? isKept && beat.children.some(wasDrawn) : opensHelpers || beat.kind !== "computes";
    const isUnseen = beat.kind === "inline" && !isKept && !opensHelpers;
    if (choice.calls.get(beat.key) !== "open")
      choice.calls.set(beat.key, isUnseen ? "through" : opens ? "open" : "folded");
    if (opens) beat.children.forEach(add);
  };
  top.forEach(add);
  return choice;
}

/** Whether these calls, which are all that a whole flow shows, leave nothing folded and are not crowded with helpers. */
export function readsWhole(shown: Beat[]): boolean {
  const isComplete = shown.every(({ step, kind }) => !step.folded || kind === "computes" || step.via);
  const helpers = shown.some(acts)
    ? shown.filter((beat) => [beat, ...ancestorsOf(beat)].some(({ kind }) => kind === "computes"))
    : [];
  const most = shown.some(({ hasEffect }) => hasEffect) ? HELPERS_AMONG_EFFECTS : HELPERS_AMONG_COMMANDS;
  return isComplete && (helpers.length <= most || helpers.every(({ parent }) => !parent));
}
