import type { Command } from "commander";
import { plural } from "../base/words.js";
import { REPORTERS } from "../check/reporters.js";
import { check } from "../commands/check.js";
import { projectOptions, type CommonFlags } from "./project.js";
import { print, tell, warn } from "./terminal.js";

export async function run(
  flags: CommonFlags & { format: keyof typeof REPORTERS; permalinks?: boolean; staged?: boolean },
  command: Command,
): Promise<number> {
  const { findings, warnings, hints, checked } = await check({
    ...projectOptions(flags),
    permalinks: flags.permalinks,
    staged: flags.staged,
    files: command.args,
  });
  print(REPORTERS[flags.format](findings));
  warn(warnings);
  for (const hint of hints) tell(`hint: ${hint}`);
  const scope = `${plural(checked.diagrams, "diagram")} and ${plural(checked.links, "code link")} on ${plural(checked.pages, "page")}`;
  tell(findings.length > 0 ? `${plural(findings.length, "finding")} in ${scope}.` : `Checked ${scope}: all current.`);
  return findings.length > 0 ? 1 : 0;
}
