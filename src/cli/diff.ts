import { fitSummary } from "../check/reporters.js";
import { diff } from "../commands/diff.js";
import { projectOptions, type CommonFlags } from "./project.js";
import { print } from "./terminal.js";

export async function run(ref: string, flags: CommonFlags): Promise<number> {
  print(fitSummary((await diff(ref, projectOptions(flags))).markdown));
  return 0;
}
