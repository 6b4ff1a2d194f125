// The text that seqdoc puts in a page.
import { oneLine } from "../base/words.js";
import type { View } from "../config/view.js";
import type { Mark } from "../diagram/drawing.js";
import { listable, NOT_DRAWN, printNames, type Name } from "./names.js";
import type { Edit, Marked, Page, Region } from "./page.js";

export interface NewStep {
  label: string;
  url?: string;
  mark?: Mark;
  names: Name[];
}

export interface NewContent {
  mermaid: string;
  steps: NewStep[];
  /** The names that no step folds. */
  notDrawn: Name[];
}

/** Keeps text from being read as Markdown, HTML, MDX, math or a template's `{{ … }}`. */
export function escapeMarkdown(text: string): string {
  return oneLine(text)
    .replace(/[\\`*[\]<>{}&|~$]/g, "\\$&")
    .replace(/\{(?=\\\{)/g, "{&#8288;")
    .replace(/(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "&#95;"); // In MDX, Prettier mangles `\_` beside emphasis.
}

function lineBreakOf({ text }: Page, region: Marked): string {
  const next = /\r\n?|\n/g;
  next.lastIndex = region.start;
  return next.exec(text)?.[0] ?? /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

function remarkOn({ label, mark, names }: NewStep): string {
  const own = names.find((name) => name.isGuard && name.label === listable(label));
  const folded = printNames(names.filter((name) => name !== own));
  const marks = [mark ?? (folded && "folded"), own && "conditional"].filter(Boolean).join(", ");
  return marks && ` _${marks}${folded && `: ${escapeNames(folded)}`}_`;
}

/** Also escapes URLs and `@name`, which would otherwise become links and mentions. */
function escapeNames(text: string): string {
  return escapeMarkdown(text).replace(/:(?=\/\/)|(?<=\bwww)\.|@/gi, (mark) => `&#${mark.charCodeAt(0)};`);
}

export function writeRegion(
  page: Page,
  region: Region,
  { mermaid, steps, notDrawn }: NewContent,
  style: View["steps"],
): Edit {
  // Every item is `1.` and the renderer numbers them, so that a new step changes no other line.
  const items = steps.map((step) => {
    const { label, url } = step;
    const text = url ? `[${escapeMarkdown(label)}](${url})` : `_${escapeMarkdown(label)}_`;
    return `1. ${text}${remarkOn(step)}`;
  });
  if (notDrawn.length > 0) items.push(...(items.length > 0 ? [""] : []), NOT_DRAWN + escapeNames(printNames(notDrawn)));
  const list = style === "open" ? items : ["<details>", "<summary>Steps</summary>", "", ...items, "", "</details>"];
  const fence = ["```mermaid", ...mermaid.split("\n"), "```"];
  return fillRegion(page, region, ["", ...fence, "", ...(items.length > 0 ? [...list, ""] : [])]);
}

/** Puts lines between a region's markers. */
export function fillRegion(page: Page, region: Marked, body: string[]): Edit {
  const lines = [...body, region.isMdxComment ? "{/* /seqdoc */}" : "<!-- /seqdoc -->"];
  const lineBreak = lineBreakOf(page, region);
  return {
    start: region.openingEnd,
    end: region.end,
    text: lines.map((line) => lineBreak + (region.prefix + line).trimEnd()).join(""),
  };
}
