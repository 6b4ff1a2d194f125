// Prints entries with their footprints.
import { groupBy } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import { oneLine } from "../base/words.js";
import type { ListedEntry, ListResult } from "../commands/list.js";

const VERBS = { write: "writes", send: "sends", unknown: "may write", read: "reads" };
/** The most unknown calls that are named. The rest are only counted, though the JSON has them all. */
const MOST_UNKNOWN = 3;

function at({ file, line }: SourceLocation): string {
  return `${file}:${line}`;
}

export function footprintText({ symbol, label, note, site, footprint }: ListedEntry): string {
  const { guards, effects, unknown } = footprint!;
  const guardNames = guards.map(({ label: name, conditional, when }) =>
    conditional ? `${name} (${when ? `if ${when}` : "conditional"})` : name,
  );
  const effectRows = Object.entries(VERBS).map(([wanted, verb]): [string, string] => {
    const bySystem = groupBy(
      effects.filter(({ action }) => action === wanted),
      ({ system }) => system,
    );
    const lists = [...bySystem].map(([system, some]) => `${system}: ${some.map((each) => each.label).join(", ")}`);
    return [verb, lists.join("; ")];
  });
  const calls = unknown.slice(0, MOST_UNKNOWN).map((call) => `${call.label} (${at(call.site)})`);
  if (unknown.length > calls.length) calls.push(`and ${unknown.length - calls.length} more`);
  const rows = [["guards", guardNames.join(", ")], ...effectRows, ["unknown", calls.join(", ")], ["note", note ?? ""]];
  const heading = [label && !symbol.endsWith(label) ? label : "", symbol, at(site)].filter(Boolean).map(oneLine);
  return [
    heading.join("  "),
    ...rows.filter(([, text]) => text).map(([verb, text]) => `  ${verb!.padEnd(9)}  ${oneLine(text!)}`),
  ].join("\n");
}

/** A sentence on how many entries match, and how many have unknown calls that could hide a match. */
export function summaryOf({ entries, uncertain, conditional }: ListResult): string {
  const count = ({ length }: unknown[], one: string, several: string): string =>
    length === 1 ? `1 entry ${one}` : `${length} entries ${several}`;
  if (!uncertain) return entries.length > 0 ? "" : "Found no route, job, listener, command or handler.";
  return [
    count(entries, "matches.", "match."),
    ...(conditional?.length ? [`${count(conditional, "passes", "pass")} it only under a condition.`] : []),
    `${count(uncertain, "has", "have")} unknown calls that could hide a match.`,
  ].join(" ");
}
