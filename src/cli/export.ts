import { REPORTERS } from "../check/reporters.js";
import { exportDiagrams, type ExportFormat } from "../commands/export.js";
import { projectOptions, type CommonFlags } from "./project.js";
import { print, warn } from "./terminal.js";

export async function run(
  symbols: string[],
  flags: CommonFlags & { format: ExportFormat; out?: string },
): Promise<number> {
  const { format, out } = flags;
  const { written, findings, warnings } = await exportDiagrams({ ...projectOptions(flags), symbols, format, out });
  for (const file of written) print(`wrote ${file}`);
  print(REPORTERS.text(findings));
  warn(warnings);
  return findings.length > 0 ? 1 : 0;
}
