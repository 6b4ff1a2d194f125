// Adds a tooltip with the full text to each shortened title and note of an SVG.
import { decodeXML, escapeText } from "entities";
import { groupBy } from "../base/collections.js";
import { stopText, wholeText } from "../diagram/captions.js";
import { allItems, childrenOf, type Item } from "../diagram/drawing.js";
import { parseMermaid } from "./mermaid.js";

/** It cannot match inside a label, since a `<` there is escaped. */
const CAPTION = /<text class="(?:loopText|sectionTitle|noteText)".*?<\/text>/gs;

export function withTooltips(svg: string, mermaid: string): string {
  const { items } = parseMermaid(mermaid);
  const captions = [...notesIn(items), ...allItems(items).flatMap(captionsOf)];
  const wholes = groupBy(
    captions.filter(({ shown, whole }) => shown !== whole && shown !== `[${whole}]`),
    ({ shown }) => tight(shown),
  );
  return svg.replace(CAPTION, (caption) => {
    const alike = wholes.get(tight(decodeXML(caption.replace(/<[^>]*>/g, ""))));
    const texts = [...new Set(alike?.map(({ whole }) => whole))];
    return alike ? `<g><title>${escapeText(texts.join("\nor elsewhere: "))}</title>${caption}</g>` : caption;
  });
}

interface Caption {
  shown: string;
  whole: string;
}

function captionsOf(item: Item): Caption[] {
  if (item.kind !== "box") return notesIn(childrenOf(item));
  return item.sections.flatMap(({ title, short, items }) => [
    ...(short === undefined ? [] : [{ shown: `[${short.replace(/^if (?=\S+$)/, "")}]`, whole: wholeText(title) }]),
    ...notesIn(items),
  ]);
}

/** The captions of summary notes. Each covers the stops between it and the next one. */
function notesIn(items: Item[]): Caption[] {
  const notes: Caption[] = [];
  for (const item of items) {
    if (item.kind === "note" && item.isSummary) notes.push({ shown: item.lines.join(" "), whole: "" });
    else if (item.kind === "stop" && notes.length > 0) notes.at(-1)!.whole += `${stopText(item)}\n`;
  }
  return notes.map(({ shown, whole }) => ({ shown, whole: whole.trim() })).filter(({ whole }) => whole);
}

/** Lines break in other places in the SVG, so white space is not compared. */
function tight(text: string): string {
  return text.replace(/[\s\u200B]/g, "");
}
