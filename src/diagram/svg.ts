import { sequence } from "@mermaid-js/diagram-sequence";
import { createMermaid } from "@mermaid-js/mermaid-base";
import { once } from "../base/collections.js";

const renderer = once(async () => {
  const mermaid = createMermaid();
  await mermaid.registerPlugins([sequence]);
  return mermaid;
});

/** Draws Mermaid text in process. `id` must be unique within a document. */
export async function renderSvg(mermaid: string, id = "seqdoc"): Promise<string> {
  const { svg } = await (await renderer()).render(id, mermaid);
  return svg;
}
