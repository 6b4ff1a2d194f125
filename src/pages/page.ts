// A page as seqdoc sees it: plain data, with offsets into the text as it is on disk.
import type { View } from "../config/view.js";

export interface Span {
  start: number;
  end: number;
}

export interface Edit extends Span {
  text: string;
}

export interface Page extends Parsed {
  /** From the project's root. */
  file: string;
  text: string;
  /** False for a page that was found by its markers, outside `pages`. It is checked, but is not in the site. */
  isPublished: boolean;
}

export interface Parsed {
  /** Whether it was read as MDX, as a `.md` page with an MDX marker is too. */
  isMdx: boolean;
  regions: Region[];
  /** The sequence diagrams that the author drew. */
  fences: Fence[];
  links: CodeLink[];
  /** For each numbered list, for each item, the indexes of its code links. */
  numberedLists: number[][][];
  /** The author's words, without code. */
  prose: { text: string; line: number }[];
  /** Other links with an absolute address. The span is the address. */
  addresses: (Span & { url: string; line: number })[];
  /** The lines of links that look meant as code links, but are not written as one. */
  mistypedLinks: number[];
  /** Merge conflicts between addresses of code links. Removing the spans keeps one side. */
  conflicts: { line: number; drop: Span[] }[];
}

/** From the start of the opening comment to the end of the closing one, or of the opening one if it stands alone. */
export interface Region extends Span {
  symbol: string;
  view: View;
  line: number;
  /** The options in the opening comment. It is empty, right after the symbol, if there are none. */
  options: Span;
  openingEnd: number;
  /** What each line starts with inside a list item or a block quote. */
  prefix: string;
  /** Absent until the first build. */
  content?: Content;
}

/** A Mermaid fence outside every region. */
export interface Fence extends Span {
  /** Without the fence, and without what a list item or a block quote puts before each line. */
  mermaid: string;
  /** The line of the opening fence. Line `n` of `mermaid`, counted from 1, is at `line + n`. */
  line: number;
  /** Whether it has a `%% seqdoc` comment, in any letter case. */
  isSketch: boolean;
}

export interface Content {
  mermaid?: string;
  steps: ListedStep[];
  isFolded: boolean;
  hasConflict: boolean;
}

export interface ListedStep {
  number: number;
  label: string;
  url?: string;
}

/** The span is the address. */
export interface CodeLink extends Span {
  /** What follows `code:`. */
  reference: string;
  url: string;
  line: number;
  /** Where the paragraph that holds it begins. */
  paragraphLine: number;
}

export function isMdx(file: string): boolean {
  return file.endsWith(".mdx");
}

/** Pages are changed by splicing, so every other byte stays as it is. */
export function applyEdits(text: string, edits: Edit[]): string {
  const parts: string[] = [];
  let at = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    parts.push(text.slice(at, edit.start), edit.text);
    at = edit.end;
  }
  return parts.join("") + text.slice(at);
}
