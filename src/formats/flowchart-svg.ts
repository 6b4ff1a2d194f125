import { flowchart } from "@mermaid-js/diagram-flowchart";
import { createMermaid } from "@mermaid-js/mermaid-base";
import { once } from "../base/collections.js";
import { COLOURS, FONT, withBackground } from "./colours.js";

const renderer = once(() => {
  const mermaid = createMermaid();
  // Rendering must be synchronous for markdown-it. Registration takes effect at once, and this theme loads nothing.
  void mermaid.registerPlugins([flowchart]);
  mermaid.initialize({
    theme: "redux",
    look: "classic",
    themeVariables: {
      fontFamily: FONT,
      fontSize: "13px",
      dropShadow: "none",
      strokeWidth: 1,
      lineColor: COLOURS.signalColor,
      nodeBorder: COLOURS.labelBoxBorderColor,
    },
    flowchart: {
      useMaxWidth: false,
      nodeSpacing: 24,
      rankSpacing: 44,
      minNodeWidth: 72,
      wrappingWidth: 260,
      diagramPadding: 16,
    },
    output: { cssVariables: false },
  });
  return mermaid;
});

/** Draws a map for a web page. */
export function flowchartSvg(mermaid: string, id: string): string {
  return renderer().renderSync(mermaid, { id }).svg;
}

/** Draws a map as a file of its own. */
export function renderMapSvg(mermaid: string): string {
  return withBackground(flowchartSvg(mermaid, "seqdoc"));
}
