import { diff } from "../commands/diff.js";
import { print, projectOptions, type CommonFlags } from "./terminal.js";

export async function run(ref: string, flags: CommonFlags): Promise<number> {
  print((await diff(ref, projectOptions(flags))).markdown);
  return 0;
}
