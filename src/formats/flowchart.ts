// The map as a Mermaid flowchart. It sets no colours, so that it suits GitHub's light and dark themes.
import { groupBy, remember } from "../base/collections.js";
import type { MapEdge, MapNode, SystemMap } from "../catalogue/map.js";
import { formatLines } from "./labels.js";

const WIDTH = 26;
/** The most nodes that fit side by side in a page's column. */
const MOST_ACROSS = 5;
/** A host shrinks a map to fit its column, so each pixel that is saved makes the text larger. */
const NARROW = '%%{init: {"flowchart": {"nodeSpacing": 20, "padding": 8}}}%%';

const SHAPES: Record<MapNode["shape"], [string, string]> = {
  actor: ["([", "])"],
  part: ["[", "]"],
  channel: ["[[", "]]"],
  store: ["[(", ")]"],
  system: ["(", ")"],
};

/** Gives each node an id that starts with its shape, for styles, and that does not change when other nodes do. */
export function nodeIds(nodes: MapNode[]): Map<MapNode, string> {
  const counts = new Map<string, number>();
  return new Map(
    nodes.map((node) => {
      const words = node.lines.slice(0, node.shape === "part" ? 2 : 1).join(" ");
      const id = [node.shape, ...(words.match(/[a-z\d]+/gi) ?? [])].join("_");
      counts.set(id, remember(counts, id, () => 0) + 1);
      return [node, counts.get(id)! > 1 ? `${id}__${counts.get(id)}` : id];
    }),
  );
}

/**
 * Quotes and escapes a label. Mermaid reads it as Markdown, and would turn `fa:fa-x` into an icon and a URL into a
 * link.
 */
function quoted(lines: string[]): string {
  const text = formatLines(lines, WIDTH).replace(
    /[*[\]|~@]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[-+]|(?<=\bwww|^\d+)[.)]/gu,
    (mark) => `#${mark.charCodeAt(0)};`,
  );
  return `"${text}"`;
}

/** A map goes from left to right, unless it is narrower from top to bottom and would not fit a page otherwise. */
function directionOf(edges: MapEdge[]): string {
  const depths = new Map<MapNode, number>();
  const visit = (node: MapNode, way: MapNode[]): void => {
    if (way.includes(node) || (depths.get(node) ?? -1) >= way.length) return;
    depths.set(node, way.length);
    for (const { from, to } of edges) if (from === node) visit(to, [...way, node]);
  };
  for (const { from } of edges) if (!depths.has(from)) visit(from, []);
  const levels = [...groupBy(depths.values(), (depth) => depth).values()];
  return levels.length > Math.max(MOST_ACROSS, ...levels.map(({ length }) => length)) ? "TB" : "LR";
}

export function printFlowchart({ nodes, edges }: SystemMap): string {
  const ids = nodeIds(nodes);
  const parts = nodes.filter(({ shape }) => shape === "part").map((node) => ids.get(node));
  const direction = directionOf(edges);
  const lines = [
    ...nodes.map((node) => ids.get(node) + SHAPES[node.shape].join("\0").replace("\0", () => quoted(node.lines))),
    ...edges.map(({ from, to, lines: words, onlyReads }) => {
      const label = words.length > 0 ? `|${quoted(words)}|` : "";
      return `${ids.get(from)} ${onlyReads ? "-.->" : "-->"}${label} ${ids.get(to)}`;
    }),
    ...parts.map((id) => `style ${id} stroke-width:3px`),
    ...(direction === "TB" ? [NARROW] : []),
  ];
  return [`flowchart ${direction}`, ...lines.map((line) => `  ${line}`)].join("\n");
}

export function looksLikeMap(mermaid: string): boolean {
  return /^\s*flowchart (LR|TB)\s+(actor|part|channel|store|system)_?\w*[([]+"/.test(mermaid);
}
