// Chooses the spacing that a diagram requests from Mermaid 11.
import { allItems, type Drawing } from "../diagram/drawing.js";

/** The line that `spacingOf` gives. */
export const SPACING = /(?<=^ *)%%\{init: \{"sequence".*/m;

/** With this many lifelines, Mermaid's default spacing makes a page scale the diagram down. */
const MANY_LIFELINES = 5;
/** The least width of a lifeline's column, in letters. */
const COLUMN = 18;

export function spacingOf({ participants, items }: Drawing): string | undefined {
  if (participants.length < MANY_LIFELINES) return undefined;
  const roomAfter = (id: string): number =>
    COLUMN * (participants.length - 0.5 - participants.findIndex((each) => each.id === id));
  // An arrow's number covers the middle of a self-arrow's label. Aligning labels left avoids that, but only if they
  // fit, since Mermaid clips them at the diagram's edge.
  const fits = allItems(items).every(
    (item) => item.kind !== "message" || item.from !== item.to || item.label.length + 2 <= roomAfter(item.to),
  );
  const rest = fits ? '"boxMargin": 6, "messageAlign": "left", "diagramMarginX": 12' : '"diagramMarginX": 30';
  return `%%{init: {"sequence": {"actorMargin": 6, ${rest}}}}%%`;
}
