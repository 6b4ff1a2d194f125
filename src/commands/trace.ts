import { uniqueBy } from "../base/collections.js";
import { SeqdocError } from "../base/error.js";
import { viewSchema, type View } from "../config/view.js";
import { validate } from "../config/yaml.js";
import { diagramOf } from "../formats/mermaid.js";
import { toText } from "../formats/text.js";
import { describeProblem } from "../flow/analysis.js";
import type { Cut } from "../flow/fit.js";
import type { Flow } from "../flow/model.js";
import { mergeViews, ownKeys } from "../flow/options.js";
import { inProject, type ProjectOptions } from "./context.js";
import { limitWarnings } from "./warnings.js";

export type FlowFormat = "mermaid" | "text" | "json" | "svg";

export interface TraceOptions extends ProjectOptions {
  view?: View;
  /** Default: "mermaid". */
  format?: FlowFormat;
  /** Whether each call says why it goes to its target. */
  why?: boolean;
}

export interface TraceResult {
  flow: Flow;
  /** The flow in the format that was asked for. */
  output: string;
  /** What was added to the view to make the flow fit. */
  cut: Cut;
  warnings: string[];
}

/** The flow of one function. */
export async function trace(symbol: string, options: TraceOptions = {}): Promise<TraceResult> {
  const own = validate(options.view ?? {}, viewSchema);
  const { flow, cut, hitLimit, unusedKeys, lostHops, unresolvedImports } = await inProject(
    options,
    async ({ config, cache }) => {
      const found = await cache.ask("find", symbol, "entry");
      if (found.matches.length !== 1) throw new SeqdocError(describeProblem(symbol, found));
      return cache.ask("flow", found.matches[0]!.symbol, mergeViews(config.view, own), options.why ?? false);
    },
  );
  const { format = "mermaid" } = options;
  const diagram = format === "mermaid" || format === "svg" ? diagramOf(flow) : undefined;
  let output = diagram?.mermaid ?? (format === "json" ? JSON.stringify(flow, undefined, 2) : toText(flow));
  if (format === "svg") output = await (await import("../formats/svg.js")).renderSvg(output);
  const unused = ownKeys(own, unusedKeys);
  const warnings = [
    ...limitWarnings(symbol, { hitLimit, isTruncated: diagram?.isTruncated }),
    ...unused.map(({ option, key }) => `\`${key}\` under \`${option}\` matches nothing in this flow.`),
    ...lostHops,
    ...uniqueBy(unresolvedImports, ({ specifier }) => specifier).map(
      ({ specifier, site }) =>
        `${site.file}:${site.line}: The import of "${specifier}" does not resolve, so its calls may be drawn wrongly.`,
    ),
  ];
  return { flow, output, cut, warnings };
}
