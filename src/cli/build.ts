import type { Command } from "commander";
import { plural } from "../base/words.js";
import { REPORTERS } from "../check/reporters.js";
import { build } from "../commands/build.js";
import { projectOptions, type CommonFlags } from "./project.js";
import { print, tell, warn } from "./terminal.js";

export async function run(
  flags: CommonFlags & { site: boolean; repin?: boolean; refit?: boolean },
  command: Command,
): Promise<number> {
  const { findings, warnings, written, reread, site, checked } = await build({
    ...projectOptions(flags),
    site: flags.site,
    repin: flags.repin,
    refit: flags.refit,
    files: command.args,
  });
  for (const file of written) print(`updated ${file}`);
  for (const { file, line, message } of reread) print(`reread ${file}:${line}: ${message}`);
  print(REPORTERS.text(findings));
  warn(warnings);
  const left = findings.length > 0 ? ` ${plural(findings.length, "finding")} left for you to mend.` : "";
  tell(
    `Updated ${written.length} of ${plural(checked.pages, "page")}.${site ? ` The site is in ${site}.` : ""}${left}`,
  );
  return findings.length > 0 ? 1 : 0;
}
