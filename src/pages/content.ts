// Reads what lies between a region's markers, and refuses anything that seqdoc would not have written.
import type { ListItem, RootContent } from "mdast";
import { toString } from "mdast-util-to-string";
import { SeqdocError, type SourceLocation } from "../base/error.js";
import { splitLines } from "../base/files.js";
import { MARKS } from "../diagram/drawing.js";
import { looksGenerated } from "../formats/mermaid.js";
import { parseMarkdown } from "./markdown.js";
import { listable, NOT_DRAWN, parseNames } from "./names.js";
import { NOT_OURS, type Content, type ListedStep } from "./page.js";

/** Strips the prefix of a list item or a block quote from each line. */
export function withoutPrefix(text: string, prefix: string): string {
  const pattern = prefix.replace(/[ \t]+|>/g, (part) =>
    part === ">" ? ">?" : `[ \\t]{0,${part.replaceAll("\t", "    ").length}}`,
  );
  const leading = new RegExp(`^${pattern}`);
  return splitLines(text)
    .map((line, index) => (index === 0 ? line : line.replace(leading, "")))
    .join("\n");
}

/** @param start The line on which `text` begins. */
export function readContent(text: string, start: SourceLocation): Omit<Content, "hasConflict"> {
  let isFolded = false;
  const bare = text.replace(/^[ \t]*(<\/?details>|(<details>\s*)?<summary>\s*Steps\s*<\/summary>)[ \t]*$/gm, (tags) => {
    isFolded = true;
    return tags.replace(/[^\n]/g, "");
  });
  const nodes = parseMarkdown(`\n${bare}`, false).children;
  const lineOf = (node: RootContent): number => start.line + node.position!.start.line - 2;
  const refuse = (node: RootContent, reason = NOT_OURS): never => {
    throw new SeqdocError(reason, { file: start.file, line: lineOf(node) });
  };
  const fence = nodes[0]?.type === "code" && nodes[0].lang === "mermaid" ? nodes[0] : undefined;
  if (fence?.value.trim() && !looksGenerated(fence.value)) {
    const reason =
      "seqdoc did not draw this diagram, and `build` would overwrite it. Move it out from between the markers, or remove them and add `%% seqdoc <symbol>` to it to have it checked as a sketch.";
    refuse(fence, reason);
  }
  // There may be several lists, since a merge with a page from an earlier release can leave one of each kind.
  const isLastLine = (node: RootContent): boolean => node.type === "paragraph" && textOf(node).startsWith(NOT_DRAWN);
  const rest = nodes.slice(fence ? 1 : 0);
  const lists = rest
    .filter((node) => !fence || !isLastLine(node))
    .map((node) => (node.type === "list" ? node : refuse(node)));
  const steps = lists.flatMap(({ children, ordered }) =>
    children.map((item) => ({ ...(readStep(item, !ordered) ?? refuse(item)), line: lineOf(item) })),
  );
  // Refuse an unclosed fence, since it would swallow whatever follows it.
  if (
    fence &&
    !/\n\s*(```|~~~)[`~]*\s*$/.test(`\n${bare}`.slice(fence.position!.start.offset, fence.position!.end.offset))
  )
    refuse(fence);
  return {
    mermaid: fence?.value,
    steps,
    names: [
      ...steps.flatMap(({ names }) => names),
      ...rest.filter(isLastLine).flatMap((node) => parseNames(textOf(node).slice(NOT_DRAWN.length))),
    ],
    isFolded,
    isBulleted: lists.some(({ ordered }) => !ordered),
  };
}

function textOf(node: RootContent): string {
  return toString(node).replace(/\s+/g, " ").replaceAll("{\u2060", "{");
}

/** What follows a step's label: its mark, whether it is a conditional guard, and the names that it folds. */
const REMARK = new RegExp(`^(?:${MARKS.join("|")})?(?:(?:, |^)(conditional))?(?:: (.+))?$`);

/** Earlier releases wrote bullets, each with its number in bold. */
function readStep({ children: [paragraph, more] }: ListItem, isBullet: boolean): Omit<ListedStep, "line"> | undefined {
  if (paragraph?.type !== "paragraph" || more) return undefined;
  const parts = paragraph.children.filter(
    (part) => part.type !== "break" && (part.type !== "text" || part.value.trim()),
  );
  const number = isBullet ? parts.shift() : undefined;
  const [label, mark, extra] = parts;
  if (extra || (isBullet && !(number?.type === "strong" && /^\d+$/.test(toString(number))))) return undefined;
  const remark = mark?.type === "emphasis" ? REMARK.exec(textOf(mark)) : undefined;
  if (mark && !remark) return undefined;
  if (label?.type === "link" ? label.title : label?.type !== "emphasis") return undefined;
  const step = textOf(label!);
  const own = remark?.[1] ? [{ label: listable(step), isGuard: true, isConditional: true, step }] : [];
  return {
    label: step,
    url: label?.type === "link" ? label.url : undefined,
    names: [...own, ...parseNames(remark?.[2] ?? "", step)],
  };
}
