// Adapts Mermaid text, which is wrapped for version 11 and its wide spacing, to seqdoc's own tighter SVG.
import { IF_LINE, unescapeLabel } from "./labels.js";
import { SPACING } from "./spacing.js";

const BOX_LABEL = /(?<=^[ \t]*(?:alt|else|opt|loop|par|and|critical|option|break) ).*/gm;
const SPANNING_NOTE = /^([ \t]*Note over \w+,\w+:) (?!:?(?:no)?wrap:)(.*)/gm;

/** Rough widths, in pixels. */
const CHARACTER = 7;
const LIFELINE = 110;
const COLUMN_OF_TEXT = 720;

export interface Fitted {
  text: string;
  /** Settings for Mermaid. */
  labelBoxWidth: number;
  actorMargin: number;
}

export function fit(mermaid: string): Fitted {
  // Mermaid wraps a box's label by cutting words in two, but never narrower than the keyword's tab. So the tab is laid
  // out as wide as the longest word, and `polish` narrows it again.
  const longestWord = (mermaid.match(BOX_LABEL) ?? [])
    .flatMap((label) => unescapeLabel(label).split(" "))
    .reduce((most, word) => Math.max(most, word.length), 18);
  const lifelines = mermaid.match(/^\s*(participant|actor) /gm)?.length || 2;
  return {
    text: mermaid
      .replace(SPACING, "")
      .replace(BOX_LABEL, unbroken)
      .replace(SPANNING_NOTE, (_line, head, words) => `${head}wrap: ${unbroken(words)}`),
    labelBoxWidth: Math.min(longestWord, 36) * CHARACTER,
    // With few lifelines, there is room to space them further apart.
    actorMargin: Math.max(10, Math.min(60, Math.floor(COLUMN_OF_TEXT / lifelines - LIFELINE))),
  };
}

/** Removes a label's line breaks. A break after a dot is kept, since a long path has nowhere else to wrap. */
function unbroken(label: string): string {
  const bare =
    label.startsWith(IF_LINE) && !/ |<br/.test(label.slice(IF_LINE.length)) ? label.slice(IF_LINE.length) : label;
  return bare.replace(/<br\/>$|(?<!\.)<br>/g, "").replaceAll("<br/>", " ");
}
