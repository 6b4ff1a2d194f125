import { plural } from "../base/words.js";
import { REPORTERS } from "../check/reporters.js";
import { serve } from "../commands/serve.js";
import { startThread } from "../engine/thread.js";
import { ENTRIES } from "../site/explore/addresses.js";
import { projectOptions, type CommonFlags } from "./project.js";
import { print, tell, warn } from "./terminal.js";

export async function run(flags: CommonFlags & { port?: string }): Promise<number> {
  // Load the compiler now. If the cache answers the first run, the first edit or story would otherwise wait for it.
  startThread();
  let told: string[] = [];
  const { url } = await serve({
    ...projectOptions(flags),
    port: flags.port === undefined ? undefined : Number(flags.port),
    onRefresh({ error, findings, warnings }) {
      warn(warnings.filter((warning) => !told.includes(warning)));
      told = warnings;
      if (error) tell(`error: ${error}`);
      else if (findings.length === 0) tell("The site is up to date.");
      else tell(`${REPORTERS.text(findings)}\nThe site is refreshed, with ${plural(findings.length, "finding")}.`);
    },
  });
  print(`Serving on ${url}`);
  tell(`To open any function as a diagram: ${url}${ENTRIES}`);
  return 0;
}
