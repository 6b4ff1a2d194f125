// Adds the calls that a view names to a story. It never removes any.
import { show, type Choice } from "./choice.js";
import { ancestorsOf, type StoryNode, type Tree } from "./tree.js";

/** Adds what the view names, past the budget if need be. @param showsEvery Whether each such call is shown, and not only the nearest. */
export function showNamed(tree: Tree, choice: Choice, showsEvery: boolean): Choice {
  const named: Choice = { ...choice, calls: new Map(choice.calls) };
  const isInline = (node: StoryNode): boolean => node.kind === "inline";
  const isReached = (node: StoryNode): boolean => [...ancestorsOf(node), node].every(({ key }) => named.calls.has(key));
  const expand = (node: StoryNode): void => {
    for (const child of node.children.filter(({ kind }) => kind !== "noise")) {
      if (isInline(child) || child.facts.isImplementation) expand(child);
      if (!isInline(child)) show(named, child, isInline);
    }
  };
  const wanted = tree.all.filter(({ facts }) => facts.isNamed);
  const shallowestFirst = wanted.toSorted((a, b) => ancestorsOf(a).length - ancestorsOf(b).length);
  const reached = new Set(wanted.filter(isReached).map(({ name }) => name));
  for (const node of shallowestFirst) {
    const isInView = !node.parent || (isReached(node.parent) && named.calls.get(node.parent.key) !== "folded");
    if (!showsEvery && !isInView && reached.has(node.name)) continue;
    reached.add(node.name);
    show(named, node, isInline);
    if (node.facts.isExpanded) expand(node);
  }
  return named;
}
