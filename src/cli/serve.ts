import { serve } from "../commands/serve.js";
import { projectOptions, type CommonFlags } from "./project.js";
import { print, tell, warn } from "./terminal.js";

export async function run(flags: CommonFlags & { port?: string }): Promise<number> {
  let told: string[] = [];
  const { url } = await serve({
    ...projectOptions(flags),
    port: flags.port === undefined ? undefined : Number(flags.port),
    onRefresh({ error, warnings }) {
      warn(warnings.filter((warning) => !told.includes(warning)));
      told = warnings;
      tell(error ? `error: ${error}` : "The site is up to date.");
    },
  });
  print(`Serving on ${url}`);
  return 0;
}
