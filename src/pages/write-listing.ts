// Prints a map, a list of entries or a list of systems.
import { groupBy } from "../base/collections.js";
import { PLAIN_TITLES, type Row } from "../catalogue/sections.js";
import type { ListingContent, ListingKind } from "./page.js";

export const NONE = "None found.";
export const SUMMARY = "The map in words";
export const LEGEND = "A dotted arrow only reads. Calls that cannot be followed are not shown.";

/** Prints a code span. A word joiner stops template engines from reading `{{` or `{%` as their syntax. */
function code(text: string): string {
  const ticks = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  const padding = text.includes("`") ? " " : "";
  return ticks + padding + text.replace(/\{(?=[{%])/g, "{\u2060") + padding + ticks;
}

function printRow(kind: ListingKind, { name, url, facts }: Row): string {
  const verbs = facts.map(({ verb }) => verb).join(", ");
  if (kind === "map") return `- ${verbs} ${code(name)}`;
  if (kind === "systems") return `- ${code(name)} ${verbs}`;
  const clauses = [...groupBy(facts, ({ verb }) => verb)].map(([verb, some]) => {
    const objects = some.map(({ object, isConditional }) => code(object!) + (isConditional ? " (conditional)" : ""));
    return `${verb} ${objects.join(", ")}`;
  });
  return `- ${url ? `[${code(name)}](${url})` : code(name)}${clauses.length > 0 ? `: ${clauses.join("; ")}` : ""}`;
}

/** The lines between the markers. */
export function printListing(kind: ListingKind, { mermaid, sections }: ListingContent): string[] {
  const lists = sections.flatMap(({ title, within, rows }) => [
    `**${kind === "entries" && PLAIN_TITLES.includes(title) ? title : code(title)}**${within ? ` in ${code(within)}` : ""}`,
    "",
    ...rows.map((row) => printRow(kind, row)),
    "",
  ]);
  if (mermaid === undefined) return ["", ...(lists.length > 0 ? lists : [NONE, ""])];
  const words = ["<details>", `<summary>${SUMMARY}</summary>`, "", LEGEND, "", ...lists, "</details>", ""];
  return ["", "```mermaid", ...mermaid.split("\n"), "```", "", ...words];
}
