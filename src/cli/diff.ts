import { diff } from "../commands/diff.js";
import { projectOptions, type CommonFlags } from "./project.js";
import { print, warn } from "./terminal.js";

interface DiffFlags extends CommonFlags {
  format: "markdown" | "json";
  exitCode?: boolean;
}

export async function run(ref: string, flags: DiffFlags): Promise<number> {
  const { changes, markdown, warnings } = await diff(ref, projectOptions(flags));
  warn(warnings);
  print(flags.format === "json" ? JSON.stringify({ changes }, undefined, 2) : markdown);
  return flags.exitCode && changes.length > 0 ? 1 : 0;
}
