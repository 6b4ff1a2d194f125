// Every format that a flow can be written in. A new one is a file beside this, and a row here.
// Each is loaded when it is used, so that listing them costs nothing at start-up.
import type { Flow } from "../flow/model.js";

export interface Written {
  output: string;
  /** Whether the diagram's end was dropped to keep it within what Mermaid draws. */
  isTruncated?: boolean;
}

interface Format {
  /** The extension of the files that `export` writes. A format with none is only for `trace`. */
  extension?: string;
  /** @param symbol The entry as it was asked for, which may have a path that `flow.entry` lacks. */
  write(flow: Flow, symbol?: string): Promise<Written>;
}

export const FORMATS = {
  mermaid: { write: mermaid },
  text: { write: async (flow) => ({ output: (await import("./text.js")).toText(flow) }) },
  json: { write: async (flow) => ({ output: JSON.stringify(flow, undefined, 2) }) },
  svg: {
    extension: "svg",
    write: async (flow) => {
      const written = await mermaid(flow);
      return { ...written, output: (await import("./svg.js")).renderSvg(written.output) };
    },
  },
  plantuml: {
    extension: "puml",
    write: async (flow) => ({ output: (await import("./plantuml.js")).toPlantUml(flow) }),
  },
  sketch: {
    write: async (flow, symbol?: string) => ({ output: (await import("./sketch.js")).toSketch(flow, symbol) }),
  },
} satisfies Record<string, Format>;

export type FlowFormat = keyof typeof FORMATS;

/** A browser converts the SVG to these formats. */
const BROWSER_FORMATS = ["png", "pdf"] as const;

export type ExportFormat =
  | { [Name in FlowFormat]: (typeof FORMATS)[Name] extends { extension: string } ? Name : never }[FlowFormat]
  | (typeof BROWSER_FORMATS)[number];

export const TRACE_FORMATS = Object.keys(FORMATS);

export const EXPORT_FORMATS = [
  ...TRACE_FORMATS.filter((name) => "extension" in FORMATS[name as FlowFormat]),
  ...BROWSER_FORMATS,
];

async function mermaid(flow: Flow): Promise<Written> {
  const { mermaid: output, isTruncated } = (await import("./mermaid.js")).diagramOf(flow);
  return { output, isTruncated };
}
