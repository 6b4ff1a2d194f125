import { oneLine } from "../base/words.js";
import { list } from "../commands/list.js";
import { projectOptions, type CommonFlags } from "./project.js";
import { print, tell } from "./terminal.js";

const BEST = 30;

export async function run(
  pattern: string | undefined,
  flags: CommonFlags & { format: string; all?: boolean },
): Promise<number> {
  const { flows, entries } = await list({ ...projectOptions(flags), pattern });
  if (flags.format === "json") {
    print(JSON.stringify({ flows, entries }, undefined, 2));
    return 0;
  }
  const shown = flags.all || pattern ? entries : entries.slice(0, BEST);
  const rows = [
    ...flows.map(({ id, title, site }) => ({ name: id, site, remark: title || "annotated flow" })),
    ...shown.map(({ symbol, site }) => ({ name: symbol, site, remark: "" })),
  ];
  const width = Math.min(
    50,
    rows.reduce((most, { name }) => Math.max(most, name.length), 0),
  );
  print(
    rows
      .map(({ name, site, remark }) =>
        `${oneLine(name).padEnd(width)}  ${oneLine(site.file)}:${site.line}  ${oneLine(remark)}`.trimEnd(),
      )
      .join("\n"),
  );
  if (rows.length === 0) tell(pattern ? `Nothing matches \`${pattern}\`.` : "Found no function that calls another.");
  if (shown.length < entries.length)
    tell(`These are the best ${shown.length} of ${entries.length}. Give a pattern or --all for more.`);
  return 0;
}
