import type { Root } from "hast";
import { visit } from "unist-util-visit";

/** Turns a block quote that opens with `[!NOTE]` or the like into a titled box, as GitHub does. */
export function markAlerts(tree: Root): void {
  visit(tree, { tagName: "blockquote" }, (quote) => {
    const first = quote.children.find((child) => child.type === "element")?.children[0];
    if (first?.type !== "text") return;
    const [marker, word] = /^\[!(note|tip|important|warning|caution)\][ \t]*(?:\n|$)/i.exec(first.value) ?? [];
    if (!marker || !word) return;
    first.value = first.value.slice(marker.length);
    const kind = word.toLowerCase();
    quote.tagName = "div";
    quote.properties = { className: ["alert", kind] };
    quote.children.unshift({
      type: "element",
      tagName: "p",
      properties: { className: ["alert-title"] },
      children: [{ type: "text", value: kind[0]!.toUpperCase() + kind.slice(1) }],
    });
  });
}
