import { sequence } from "@mermaid-js/diagram-sequence";
import { createMermaid } from "@mermaid-js/mermaid-base";
import { once } from "../base/collections.js";
import { COLOURS, FONT, withBackground } from "./colours.js";
import { fit } from "./fitting.js";
import { polish } from "./polish.js";
import { withTooltips } from "./tooltips.js";

/** Tighter than Mermaid's defaults, so that ten lifelines fit a laptop's screen. */
const SPACING = {
  width: 64,
  height: 38,
  boxMargin: 11,
  boxTextMargin: 0,
  noteMargin: 5,
  wrapPadding: 8,
  activationWidth: 8,
  labelBoxHeight: 18,
  diagramMarginX: 14,
  diagramMarginY: 12,
  useMaxWidth: false,
};

const renderer = once(() => {
  const mermaid = createMermaid();
  // Rendering must be synchronous for markdown-it. Registration takes effect at once, and this theme loads nothing.
  void mermaid.registerPlugins([sequence]);
  mermaid.initialize({
    theme: "redux",
    look: "classic",
    themeVariables: {
      ...COLOURS,
      fontFamily: FONT,
      fontSize: "13px",
      dropShadow: "none",
      strokeWidth: 1,
      actorRadius: 6,
      actorGlyphBand: 0,
      messageEndGap: 0,
      labelBoxExtraHeight: 0,
      actorFooterPadding: 0,
    },
    sequence: SPACING,
    // Image viewers and editors do not know CSS variables.
    output: { cssVariables: false },
  });
  return mermaid;
});

function draw(mermaid: string, id: string, mirrorActors: boolean): string {
  const { text, ...spacing } = fit(mermaid);
  const { svg } = renderer().renderSync(text, { id, config: { sequence: { ...spacing, mirrorActors } } });
  return withTooltips(polish(svg, spacing.labelBoxWidth), mermaid);
}

/** Draws Mermaid text as a file of its own. */
export function renderSvg(mermaid: string): string {
  return withBackground(draw(mermaid, "seqdoc", true));
}

/** Draws Mermaid text for a web page, which keeps the lifelines' names in view by itself. */
export function inlineSvg(mermaid: string, id: string): string {
  return draw(mermaid, id, false);
}
