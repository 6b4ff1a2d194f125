import { SeqdocError } from "../base/error.js";
import { viewSchema, type View } from "../config/view.js";
import { validate } from "../config/yaml.js";
import { describeProblem } from "../flow/analysis.js";
import type { Flow } from "../flow/model.js";
import { keysOf, mergeViews } from "../flow/options.js";
import { FORMATS, type FlowFormat, type Written } from "../formats/table.js";
import { inProject, type ProjectOptions } from "./context.js";
import { importWarnings, limitWarnings } from "./warnings.js";

export type { FlowFormat };

export interface TraceOptions extends ProjectOptions {
  view?: View;
  /** Default: "mermaid". */
  format?: FlowFormat;
  /** Whether each call says why it goes to its target, and a story why it leaves a call out. */
  why?: boolean;
}

export interface TraceResult {
  flow: Flow;
  /** The flow in the format that was asked for. */
  output: string;
  /** `{ detail: "story" }` if the flow was cut down to a story, and otherwise empty. */
  cut: Pick<View, "depth" | "detail">;
  warnings: string[];
}

/** The flow of one function. */
export async function trace(symbol: string, options: TraceOptions = {}): Promise<TraceResult> {
  const own = validate(options.view ?? {}, viewSchema);
  const { flow, isCut, hitLimit, unusedKeys, lostHops, unresolvedImports, missing } = await inProject(
    options,
    async ({ config, cache }) => {
      const found = await cache.ask("find", symbol, "entry");
      if (found.matches.length !== 1) throw new SeqdocError(describeProblem(symbol, found));
      const [entry, view] = [found.matches[0]!.symbol, mergeViews(config.view, own)];
      const traced = await cache.ask("flow", entry, view, { explain: options.why, keys: keysOf(own) });
      return { ...traced, missing: await cache.warnings() };
    },
  );
  const { output, isTruncated }: Written = await FORMATS[options.format ?? "mermaid"].write(flow, symbol);
  const warnings = [
    ...missing,
    ...limitWarnings(symbol, { hitLimit, isTruncated }),
    ...unusedKeys.map(({ option, key }) => `\`${key}\` under \`${option}\` matches nothing in this flow.`),
    ...lostHops,
    ...importWarnings(unresolvedImports),
  ];
  return { flow, output, cut: isCut ? { detail: "story" } : {}, warnings };
}
