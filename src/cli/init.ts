import { init } from "../commands/init.js";
import { LISTING_KINDS } from "../pages/page.js";
import { projectOptions, type CommonFlags } from "./project.js";
import { print, tell, warn } from "./terminal.js";

export async function run(flags: CommonFlags): Promise<number> {
  const { written, workflow, notes, warnings } = await init(projectOptions(flags));
  tell("For CI, have seqdoc in your devDependencies, and save this as .github/workflows/seqdoc.yml:\n");
  print(workflow);
  warn(warnings);
  tell(
    written.length > 0
      ? `Wrote ${new Intl.ListFormat("en").format(written)}.`
      : "There is a config and a page with a diagram already, so nothing was written.",
  );
  for (const note of notes) tell(note);
  tell("Next: `seqdoc list` finds more entries, `seqdoc build` refreshes the pages, and `seqdoc serve` shows them.");
  tell("For a map of the whole application, and lists of its entries and systems, add these to a page and build:");
  tell(LISTING_KINDS.map((kind) => `  <!-- seqdoc:${kind} -->`).join("\n"));
  return 0;
}
