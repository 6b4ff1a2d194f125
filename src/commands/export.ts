import fs from "node:fs";
import path from "node:path";
import { uniqueBy } from "../base/collections.js";
import { SeqdocError } from "../base/error.js";
import { relativePath } from "../base/files.js";
import { broken, type Finding } from "../check/finding.js";
import { survey } from "../check/survey.js";
import type { Config } from "../config/config.js";
import { loadConfig } from "../config/load.js";
import type { Flow } from "../flow/model.js";
import { FORMATS, type ExportFormat, type FlowFormat } from "../formats/table.js";
import { symbolNamer } from "../site/names.js";
import { inProject, type Context, type ProjectOptions } from "./context.js";
import { trace } from "./trace.js";

export type { ExportFormat };

export interface ExportOptions extends ProjectOptions {
  /** The flows to draw. Default: every diagram and map on the pages. */
  symbols?: string[];
  /** Default: "svg". */
  format?: ExportFormat;
  /** The folder to write to, from the project's root. Default: "diagrams". */
  out?: string;
}

export interface ExportResult {
  written: string[];
  /** The regions that could not be drawn. */
  findings: Finding[];
  warnings: string[];
}

/** A flow, or the Mermaid text of a map. */
type Picture = { symbol: string } & ({ flow: Flow } | { map: string });

type Chosen = Omit<ExportResult, "written"> & { pictures: Picture[] };

/** Writes diagrams as files, from the current code. It changes no page. */
export async function exportDiagrams(options: ExportOptions = {}): Promise<ExportResult> {
  const { symbols = [], format = "svg", out = "diagrams" } = options;
  const config = loadConfig(options.root ?? process.cwd());
  const { pictures, ...rest } = await (symbols.length > 0
    ? traced(symbols, options)
    : inProject(options, (context) => onPages(context, format)));
  const contents = await draw(pictures, format, config);
  const folder = path.resolve(config.root, out);
  fs.mkdirSync(folder, { recursive: true });
  const extension = format === "png" || format === "pdf" ? format : FORMATS[format].extension;
  const nameOf = symbolNamer();
  const written = pictures.map(({ symbol }, index) => {
    const file = path.join(folder, `${nameOf(symbol)}.${extension}`);
    fs.writeFileSync(file, contents[index]!);
    return relativePath(config.root, file);
  });
  return { written, ...rest };
}

async function onPages({ config, cache, onProgress }: Context, format: ExportFormat): Promise<Chosen> {
  const pictures: (Picture & { mermaid: string })[] = [];
  const findings: Finding[] = [];
  // PlantUML is written only for sequence diagrams.
  const { pages } = await survey(config, cache, onProgress, { listings: format === "plantuml" ? [] : ["map"] });
  for (const { page, diagrams, listings } of pages) {
    for (const { listing, ...map } of listings) {
      if ("problem" in map) findings.push(broken("option", { file: page.file, line: listing.line }, map.problem));
      else if (map.mermaid) pictures.push({ symbol: "map", map: map.mermaid, mermaid: map.mermaid });
    }
    for (const { region, ...diagram } of diagrams) {
      if ("problem" in diagram)
        findings.push(broken("symbol", { file: page.file, line: region.line }, diagram.problem));
      else pictures.push({ symbol: region.symbol, flow: diagram.flow, mermaid: diagram.mermaid });
    }
  }
  if (pictures.length + findings.length === 0)
    throw new SeqdocError("No page has a diagram. Name a function, as in `seqdoc export Class.method`.");
  return { pictures: uniqueBy(pictures, ({ symbol, mermaid }) => `${symbol}\n${mermaid}`), findings, warnings: [] };
}

async function traced(symbols: string[], { root, cache, onProgress }: ProjectOptions): Promise<Chosen> {
  const chosen: Chosen = { pictures: [], findings: [], warnings: [] };
  for (const symbol of new Set(symbols)) {
    const { flow, warnings } = await trace(symbol, { root, cache, onProgress });
    chosen.pictures.push({ symbol, flow });
    chosen.warnings.push(...warnings);
  }
  return chosen;
}

async function draw(pictures: Picture[], format: ExportFormat, config: Config): Promise<(string | Uint8Array)[]> {
  const written = (as: FlowFormat): Promise<string[]> =>
    Promise.all(
      pictures.map(async (picture) =>
        "map" in picture
          ? (await import("../formats/flowchart-svg.js")).renderMapSvg(picture.map)
          : (await FORMATS[as].write(picture.flow)).output,
      ),
    );
  if (format !== "png" && format !== "pdf") return written(format);
  const { convertSvgs, findBrowser } = await import("../formats/browser.js");
  return convertSvgs(findBrowser(config), await written("svg"), format);
}
