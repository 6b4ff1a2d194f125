import { groupBy } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import { oneLine } from "../base/words.js";
import { list, type ListOptions } from "../commands/list.js";
import type { Suggestion } from "../flow/suggestion.js";
import { footprintText, summaryOf } from "./footprints.js";
import { projectOptions, type CommonFlags } from "./project.js";
import { print, tell, warn } from "./terminal.js";

const BEST = 30;
/** The least number of entries shown of each kind, if it has that many. */
const LEAST_OF_A_KIND = 5;
const WIDEST_SYMBOL = 50;
const HEADINGS: Record<Suggestion["kind"], string> = {
  route: "Routes",
  job: "Jobs",
  listener: "Listeners",
  command: "Commands",
  handler: "Handlers",
  function: "Functions",
};

interface Row {
  heading: string;
  name: string;
  site: SourceLocation;
  remark: string;
}

export async function run(
  pattern: string | undefined,
  flags: CommonFlags & { format: string; all?: boolean } & Pick<ListOptions, "footprint" | "with" | "without">,
): Promise<number> {
  const question = { footprint: flags.footprint, with: flags.with, without: flags.without };
  const result = await list({ ...projectOptions(flags), ...question, pattern });
  const { warnings, ...answer } = result;
  const { flows, entries } = answer;
  warn(warnings);
  if (flags.format === "json") {
    print(JSON.stringify(answer, undefined, 2));
    return 0;
  }
  if (Object.values(question).some(Boolean)) {
    print(entries.map(footprintText).join("\n\n"));
    if (summaryOf(result)) tell(summaryOf(result));
    return 0;
  }
  const shown = flags.all || pattern ? entries : bestOf(entries);
  const rows = [
    ...flows.map(({ id, title, site }) => ({
      heading: "Annotated flows",
      name: id,
      site,
      remark: title || "annotated flow",
    })),
    ...shown.map(({ kind, symbol, label, site }) => ({
      heading: HEADINGS[kind],
      name: symbol,
      site,
      remark: label && !symbol.endsWith(label) ? label : "",
    })),
  ];
  print(
    table(
      rows,
      shown.some(({ kind }) => kind !== "function"),
    ),
  );
  if (rows.length === 0) tell(pattern ? `Nothing matches \`${pattern}\`.` : "Found no function that calls another.");
  if (shown.length < entries.length)
    tell(`These are the best ${shown.length} of ${entries.length}. Give a pattern or --all for more.`);
  return 0;
}

/** Picks a few entries of each kind, and fills the remaining room in the order of the kinds. */
function bestOf(entries: Suggestion[]): Suggestion[] {
  const kinds = [...groupBy(entries, ({ kind }) => kind).values()];
  const sure = kinds.flatMap((some) => some.slice(0, LEAST_OF_A_KIND));
  const more = kinds.flatMap((some) => some.slice(LEAST_OF_A_KIND, BEST)).slice(0, BEST - sure.length);
  const chosen = new Set([...sure, ...more]);
  return entries.filter((entry) => chosen.has(entry));
}

function table(rows: Row[], hasHeadings: boolean): string {
  const width = rows.reduce((most, { name }) => Math.max(most, Math.min(WIDEST_SYMBOL, name.length)), 0);
  const line = ({ name, site, remark }: Row): string =>
    `${oneLine(name).padEnd(width)}  ${oneLine(site.file)}:${site.line}  ${oneLine(remark)}`.trimEnd();
  if (!hasHeadings) return rows.map(line).join("\n");
  return [...groupBy(rows, ({ heading }) => heading)]
    .map(([heading, some]) => [`${heading}:`, ...some.map(line)].join("\n"))
    .join("\n\n");
}
