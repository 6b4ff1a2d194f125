// Formats a review as short Markdown that always fits in a comment on a pull request.
import { groupBy } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import { plural } from "../base/words.js";
import { nameOf } from "./entries.js";
import type { Cause, ChangedEntry, Review } from "./model.js";
import { pictureOf } from "./picture.js";
import { byVerb, code, listOf } from "./words.js";

/** GitHub takes 65,536 characters. The rest is left for whoever posts it. */
const MOST_BYTES = 60_000;
/** The lines of a section beyond this many are folded. */
const MOST_LINES = 8;
const MOST_PICTURES = 3;
const MOST_ARROWS = 6;
/** The most entries, and the most of their actions, that one sentence names. */
const MOST_NAMED = 3;
const MOST_LISTED = 30;

/** Gives Markdown for a site. With `isGone`, the site is one of the merge base. */
export type LinkTo = (site: SourceLocation, isGone: boolean) => string;

/** Causes that share one sentence, since they affect the same entries. */
type Line = [Cause, ...Cause[]];

/** The section on one documented diagram. */
export interface Section {
  /** It is empty if the review's sentences have said it all. */
  markdown: string;
  /** The entry that it has a picture of. */
  pictured?: ChangedEntry;
}

/** @param flows The sections on documented diagrams. */
export function commentOn({ causes, notes }: Review, flows: Section[], since: string, linkTo: LinkTo): string {
  const caveat = [
    ...notes.slice(0, MOST_NAMED),
    ...(notes[MOST_NAMED] ? [`${plural(notes.length - MOST_NAMED, "more warning")}.`] : []),
  ];
  if (causes.length + flows.length === 0)
    return [`No entry or documented flow has changed since ${since}.`, ...caveat].join(" ");
  const lines = linesOf(causes);
  const bySection = groupBy(lines, ([{ section }]) => section);
  const isShown = (line: Line): boolean =>
    line[0].section !== "folded" && bySection.get(line[0].section)!.indexOf(line) < MOST_LINES;
  const [shown, more] = [lines.filter(isShown), lines.filter((line) => !isShown(line) && line[0].section !== "folded")];
  const item = (line: Line): string => `- ${sentenceOf(line, linkTo)}`;
  const lead = shown[0]?.[0].section === "weakened" ? shown[0] : undefined;
  const isDrawnBelow = ([{ entries }]: Line): boolean =>
    entries.some(({ symbol }) => flows.some((flow) => flow.pictured?.symbol === symbol));
  const pictured = shown
    .filter((line) => line.some(({ arrows }) => arrows?.length) && !isDrawnBelow(line))
    .slice(0, MOST_PICTURES);
  const isCutShort = (line: Line): boolean => line[0].entries.length > MOST_NAMED || line.length > MOST_NAMED + 2;
  const wide = lines.filter((line) => isCutShort(line) && line[0].kind !== "entry" && line[0].section !== "folded");

  const parts = [
    ...(lead ? [sentenceOf(lead, linkTo, true)] : []),
    shown
      .filter((line) => line !== lead)
      .map(item)
      .join("\n"),
    caveat.join(" "),
    folded(plural(more.length, "more change"), more.map(item)),
    ...pictured.map((line) => {
      const arrows = line.flatMap((cause) => cause.arrows ?? []).slice(0, MOST_ARROWS);
      return fence(pictureOf(line[0].entries[0]!, arrows));
    }),
    folded("In full", wide.map(inFull)),
    folded(foldedTitle(bySection.get("folded") ?? []), (bySection.get("folded") ?? []).map(item)),
    ...flows.map(({ markdown }, index) => (index === 0 ? `## Flows changed since ${since}\n\n${markdown}` : markdown)),
  ];
  return fit(parts.filter(Boolean));
}

export function fence(mermaid: string): string {
  return `\`\`\`mermaid\n${mermaid}\n\`\`\``;
}

function linesOf(causes: Cause[]): Line[] {
  const keyOf = (cause: Cause): unknown => {
    const { section, kind, entries } = cause;
    if (section === "relabelled") return section;
    if (kind === "entry") return section === "removed" ? `removed ${cause.site.file}` : cause;
    if (kind !== "effect" && kind !== "guard") return cause;
    return JSON.stringify([section === "folded", kind, entries.map(({ symbol }) => symbol).sort()]);
  };
  return [
    ...groupBy(
      causes.filter(({ section }) => section),
      keyOf,
    ).values(),
  ];
}

function subjectOf(entries: Cause["entries"]): string {
  const names = entries.map((entry) => code(nameOf(entry)));
  if (names.length <= MOST_NAMED) return listOf(names);
  const kinds = new Set(entries.map(({ kind }) => kind));
  return `${kinds.size === 1 ? plural(names.length, entries[0]!.kind) : `${names.length} entries`}, such as ${names[0]},`;
}

function sentenceOf(line: Line, linkTo: LinkTo, isLead = false): string {
  const [{ section, entries, site, words, through }] = line;
  const link = linkTo(site, section === "removed");
  if (section === "removed")
    return `Removed: ${listOf(
      line.map((cause) => code(nameOf(cause.entries[0]!))),
      2 * MOST_NAMED,
    )}. ${link}`;
  if (section === "relabelled")
    return `${listOf(
      line.map((cause) => cause.words[0]),
      MOST_NAMED - 1,
    )}. ${link}`;
  if (section === "new") return `${words[0]}. ${link}`;
  const way = through && line.every((cause) => cause.through === through) ? `, through ${code(through)}` : "";
  const sentence = `${subjectOf(entries)} ${predicateOf(line, MOST_NAMED + 1)}${way}.`;
  return `${isLead ? `**${sentence}**` : sentence} ${link}`;
}

function predicateOf(line: Line, most: number): string {
  const phrases = line.map(({ words, entries }) => words[Number(entries.length > 1)]!);
  return byVerb(phrases, most).join("; ");
}

function inFull(line: Line): string {
  const names = line[0].entries.map((entry) => code(nameOf(entry)));
  return `- ${listOf(names, MOST_LISTED)} ${predicateOf(line, MOST_LISTED)}.`;
}

function foldedTitle(lines: Line[]): string {
  const has = (wanted: Cause["kind"]): boolean => lines.some(([{ kind }]) => kind === wanted);
  const topics = [
    has("effect") && "reads",
    has("condition") && "tests that stop an entry",
    has("unknown") && "unknown calls",
  ];
  return `Changes to ${listOf(topics.filter((topic) => topic !== false))}`;
}

function folded(title: string, items: string[]): string {
  if (items.length === 0) return "";
  const fitting = fitted(items, MOST_BYTES / 5);
  const rest = items.length - fitting.length;
  return [
    "<details>",
    `<summary>${title}</summary>`,
    "",
    ...fitting,
    ...(rest > 0 ? [`- And ${rest} more.`] : []),
    "",
    "</details>",
  ].join("\n");
}

/** The parts that fit in `room`, taken greedily in order. */
function fitted(parts: string[], room: number): string[] {
  return parts.filter((part) => {
    const size = Buffer.byteLength(part) + 2;
    if (size <= room) room -= size;
    else return false;
    return true;
  });
}

function fit(parts: string[]): string {
  const note = "The rest does not fit here. `seqdoc diff --format json` has every change.";
  const fitting = fitted(parts, MOST_BYTES - note.length);
  return [...fitting, ...(fitting.length < parts.length ? [note] : [])].join("\n\n");
}
