// Options only add to a story.
import { show, type Choice } from "./choice.js";
import { ancestorsOf, type Beat, type Tree } from "./tree.js";

/** Adds what the view names, past the budget if need be. @param showsEvery Whether each such call is shown, and not only the nearest. */
export function showNamed(tree: Tree, choice: Choice, showsEvery: boolean): Choice {
  const named: Choice = { ...choice, calls: new Map(choice.calls) };
  const isInline = (beat: Beat): boolean => beat.kind === "inline";
  const isReached = (beat: Beat): boolean => [...ancestorsOf(beat), beat].every(({ key }) => named.calls.has(key));
  const expand = (beat: Beat): void => {
    for (const child of beat.children.filter(({ kind }) => kind !== "noise")) {
      if (isInline(child) || child.facts.isImplementation) expand(child);
      if (!isInline(child)) show(named, child, isInline);
    }
  };
  const wanted = tree.all.filter(({ facts }) => facts.isNamed);
  const shallowestFirst = wanted.toSorted((a, b) => ancestorsOf(a).length - ancestorsOf(b).length);
  const reached = new Set(wanted.filter(isReached).map(({ name }) => name));
  for (const beat of shallowestFirst) {
    const isInView = !beat.parent || (isReached(beat.parent) && named.calls.get(beat.parent.key) !== "folded");
    if (!showsEvery && !isInView && reached.has(beat.name)) continue;
    reached.add(beat.name);
    show(named, beat, isInline);
    if (beat.facts.isExpanded) expand(beat);
  }
  return named;
}
