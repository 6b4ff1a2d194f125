// The text that seqdoc puts in a page.
import { oneLine } from "../base/words.js";
import type { View } from "../config/view.js";
import type { Mark } from "../diagram/drawing.js";
import type { Edit, Page, Region } from "./page.js";

export interface NewStep {
  label: string;
  url?: string;
  mark?: Mark;
}

/** Keeps text from being read as Markdown, HTML, MDX, math or a template's `{{ … }}`. */
export function escapeMarkdown(text: string): string {
  return oneLine(text)
    .replace(/[\\`*[\]<>{}&|~$]/g, "\\$&")
    .replace(/\{(?=\\\{)/g, "{&#8288;")
    .replace(/(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "&#95;"); // In MDX, Prettier mangles `\_` beside emphasis.
}

function lineBreakOf({ text }: Page, region: Region): string {
  const next = /\r\n?|\n/g;
  next.lastIndex = region.start;
  return next.exec(text)?.[0] ?? /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

export function writeRegion(page: Page, region: Region, mermaid: string, steps: NewStep[], style: View["steps"]): Edit {
  // The renderer numbers the items, so a new step changes no other line.
  const items = steps.map(({ label, url, mark }) => {
    const text = url ? `[${escapeMarkdown(label)}](${url})` : `_${escapeMarkdown(label)}_`;
    return `1. ${text}${mark ? ` _${mark}_` : ""}`;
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
