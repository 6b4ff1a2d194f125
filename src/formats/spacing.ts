// How a diagram asks Mermaid 11 to space it.
import { allItems, type Drawing } from "../diagram/drawing.js";

/** The line that `spacingOf` gives. */
export const SPACING = /(?<=^ *)%%\{init: \{"sequence".*/m;

/** A page scales a diagram down to its width, and at Mermaid's own spacing five lifelines already need that. */
const MANY_LIFELINES = 5;
/** The least width of a lifeline's column, in letters. */
const COLUMN = 18;

export function spacingOf({ participants, items }: Drawing): string | undefined {
  if (participants.length < MANY_LIFELINES) return undefined;
  const roomAfter = (id: string): number =>
    COLUMN * (participants.length - 0.5 - participants.findIndex((each) => each.id === id));
  // An arrow's number covers the middle of a self-arrow's label. Set to the left it is clear, but Mermaid cuts off
  // what then passes the diagram's edge.
  const fits = allItems(items).every(
    (item) => item.kind !== "message" || item.from !== item.to || item.label.length + 2 <= roomAfter(item.to),
  );
  const rest = fits ? '"boxMargin": 6, "messageAlign": "left", "diagramMarginX": 12' : '"diagramMarginX": 30';
  return `%%{init: {"sequence": {"actorMargin": 6, ${rest}}}}%%`;
}
