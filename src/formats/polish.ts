// Adjusts the SVG where Mermaid has no setting. The patterns depend on its pinned version. They cannot match a label,
// since its `<` is escaped.

const TAB = 48;
const BOX_PARTS = /<polygon class="labelBox"[^>]*>|<text class="(labelText|loopText|sectionTitle)".*?<\/text>/gs;

export function polish(svg: string, laidOutTab: number): string {
  let left = 0;
  return svg
    .replace(BOX_PARTS, (part, kind?: string) => {
      if (kind === "labelText")
        return placed(part, left + TAB / 2, ' text-anchor="middle" font-size="11.5" font-weight="600"');
      // Put a condition beside its keyword, where it is easier to find than in the middle of a wide box.
      if (kind) return placed(part, left + (kind === "loopText" ? TAB + 6 : 8), ' transform="translate(0 2)"');
      left = Number(/points="([^,]*)/.exec(part)![1]);
      return part.replace(/(?<= )[\d.-]+(?=,)/g, (x) =>
        Number(x) > left ? (Number(x) - laidOutTab + TAB).toFixed(2) : x,
      );
    })
    .replace(/(<line class="loopLine"[^>]*) stroke-width="2"(?: stroke-dasharray="2, 2")?/g, "$1")
    .replace(/(<circle class="sequenceNumberCircle"[^>]*) r="12"/g, '$1 r="9.5"')
    .replace(/(<text class="sequenceNumber"[^>]*) font-size="12"/g, '$1 font-size="10.5" font-weight="700"');
}

function placed(text: string, x: number, attributes: string): string {
  return text.replace(/<[^>]*>/g, (tag) =>
    tag.replace(/ x="[^"]*"/, ` x="${x.toFixed(2)}"`).replace(' text-anchor="middle"', attributes),
  );
}
