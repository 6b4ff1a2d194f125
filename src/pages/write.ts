// The text that seqdoc puts in a page.
import { oneLine } from "../base/words.js";
import type { View } from "../config/view.js";
import type { Mark } from "../diagram/drawing.js";
import type { Cut } from "../flow/fit.js";
import type { Edit, ListedStep, Page, Region } from "./page.js";

/** Keeps text from being read as Markdown, HTML, MDX or math. */
export function escapeMarkdown(text: string): string {
  return oneLine(text)
    .replace(/[\\`*[\]<>{}&|~$]/g, "\\$&")
    .replace(/(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "&#95;"); // In MDX, Prettier mangles `\_` beside emphasis.
}

function lineBreakOf({ text }: Page, region: Region): string {
  const next = /\r\n?|\n/g;
  next.lastIndex = region.start;
  return next.exec(text)?.[0] ?? /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

export function writeRegion(
  page: Page,
  region: Region,
  mermaid: string,
  steps: (ListedStep & { mark?: Mark })[],
  style: View["steps"],
): Edit {
  const items = steps.map(({ number, label, url, mark }) => {
    const text = url ? `[${escapeMarkdown(label)}](${url})` : `_${escapeMarkdown(label)}_`;
    return `- **${number}** ${text}${mark ? ` _${mark}_` : ""}`;
  });
  const list = style === "open" ? items : ["<details>", "<summary>Steps</summary>", "", ...items, "", "</details>"];
  const lines = [
    "",
    "```mermaid",
    ...mermaid.split("\n"),
    "```",
    "",
    ...(items.length > 0 ? [...list, ""] : []),
    region.isMdxComment ? "{/* /seqdoc */}" : "<!-- /seqdoc -->",
  ];
  const lineBreak = lineBreakOf(page, region);
  return {
    start: region.openingEnd,
    end: region.end,
    text: lines.map((line) => lineBreak + (region.prefix + line).trimEnd()).join(""),
  };
}

/** Adds options to the opening comment, in the style of those that are there. */
export function writeCut(page: Page, region: Region, cut: Cut): Edit[] {
  const pairs = Object.entries(cut).map(([key, value]) => `${key}: ${value}`);
  if (pairs.length === 0) return [];
  const { start, end } = region.options;
  const written = page.text.slice(start, end);
  const insert = (at: number, text: string): Edit => ({ start: at, end: at, text });
  if (written === "") return [insert(start, ` { ${pairs.join(", ")} }`)];
  const brace = /^[\s>]*\{/.exec(written)?.[0];
  if (brace)
    return [insert(start + brace.length, ` ${pairs.join(", ")}${Object.keys(region.view).length > 0 ? "," : " "}`)];
  const indent = /^[ \t]*[\r\n]+(?:[ \t>]*[\r\n]+)*([ \t>]*)/.exec(written)?.[1] ?? region.prefix;
  if (region.isMdxComment && !/[\r\n]/.test(written))
    return [insert(start, ` { ${pairs.join(", ")},`), insert(end, " }")];
  return [insert(end, pairs.map((pair) => lineBreakOf(page, region) + indent + pair).join(""))];
}
