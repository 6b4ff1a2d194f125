import type { Nodes, Root } from "mdast";
import { visit } from "unist-util-visit";
import { spanOf } from "../../pages/markdown.js";

/** Removes what no reader sees: comments, and the module lines of MDX. */
export function dropComments(tree: Root, markdown: string, isMdx: boolean): void {
  const isUnseen = (node: Nodes): boolean => {
    if (node.type === "html") return /^\s*<!--(?:(?!-->).)*-->\s*$/s.test(node.value);
    if (!isMdx || node.type !== "paragraph") return false;
    const { start, end } = spanOf(node);
    return /^(import |export |\{\/\*(?:(?!\*\/\}).)*\*\/\}$)/s.test(markdown.slice(start, end));
  };
  visit(tree, (node) => {
    if ("children" in node) node.children = node.children.filter((child) => !isUnseen(child)) as typeof node.children;
    if (isMdx && node.type === "text") node.value = node.value.replace(/\{\/\*.*?\*\/\}/gs, "");
  });
}
