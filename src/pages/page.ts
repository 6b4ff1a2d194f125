// A page as seqdoc sees it: plain data, with offsets into the text as it is on disk.
import type { Section } from "../catalogue/sections.js";
import type { Filter, View } from "../config/view.js";
import type { Name } from "./names.js";

export interface Span {
  start: number;
  end: number;
}

export interface Edit extends Span {
  text: string;
}

export interface Page extends Parsed {
  /** The path from the project's root. */
  file: string;
  text: string;
  /** False for a page that was found by its markers, outside `pages`. It is checked, but is not in the site. */
  isPublished: boolean;
}

export interface Parsed {
  /** Whether it was read as MDX. A `.md` page is if it has an MDX marker. */
  isMdx: boolean;
  regions: Region[];
  listings: Listing[];
  /** The sequence diagrams that the author drew. */
  fences: Fence[];
  links: CodeLink[];
  /** For each numbered list, for each item, the indexes of its code links. */
  numberedLists: number[][][];
  /** The author's words, without code. */
  prose: { text: string; line: number }[];
  /** Other links with an absolute address. The span is the address. */
  addresses: (Span & { url: string; line: number })[];
  /** Other links and images with a relative address. */
  relativeLinks: { url: string; line: number }[];
  nearMisses: NearMiss[];
  /** Merge conflicts between addresses of code links. Removing the spans keeps one side. */
  conflicts: { line: number; drop: Span[] }[];
}

/** Something that seems meant as a marker or a code link, but is mistyped. */
export interface NearMiss {
  rule: "marker" | "link";
  line: number;
  message: string;
}

/** A span from the opening marker to the end of the closing one, or of the opening one if there is no other. */
export interface Marked extends Span {
  line: number;
  openingEnd: number;
  /** Whether its markers are MDX comments, not HTML ones. */
  isMdxComment: boolean;
  /** What each line starts with inside a list item or a block quote. */
  prefix: string;
}

export interface Region extends Marked {
  symbol: string;
  view: View;
  /** Absent until the first build. */
  content?: Content;
}

export const LISTING_KINDS = ["map", "entries", "systems"] as const;
export type ListingKind = (typeof LISTING_KINDS)[number];

/** A region that describes the whole application. */
export interface Listing extends Marked {
  kind: ListingKind;
  filter: Filter;
  /** Absent until the first build. */
  content?: ListingContent;
  hasConflict?: boolean;
}

export interface ListingContent {
  /** The kind of its rows, if they were read from a page. */
  kind?: ListingKind;
  /** The flowchart, which only a map has. */
  mermaid?: string;
  sections: Section[];
}

/** A Mermaid fence outside every region. */
export interface Fence extends Span {
  /** The diagram's text, without the fence or the prefix of a list item or a block quote. */
  mermaid: string;
  /** The line of the opening fence. Line `n` of `mermaid`, counted from 1, is at `line + n`. */
  line: number;
  /** Whether it has a `%% seqdoc` comment, in any letter case. */
  isSketch: boolean;
}

export const NOT_OURS =
  "This is inside a diagram's region, where `build` would overwrite it. Move it out, or put back the marker that is missing.";

export interface Content {
  mermaid?: string;
  steps: ListedStep[];
  /** The guards, writes and sends that the list names besides its steps. */
  names: Name[];
  isFolded: boolean;
  /** Whether the list is as earlier releases wrote it. */
  isBulleted: boolean;
  hasConflict: boolean;
}

export interface ListedStep {
  label: string;
  url?: string;
  line: number;
  names: Name[];
}

/** The span is the address. */
export interface CodeLink extends Span {
  /** What follows `code:`, without the fingerprint. It is `symbol`, or `symbol > call`. */
  reference: string;
  symbol: string;
  call?: string;
  /** A digest of the code that the link named when `build` wrote its address. */
  fingerprint?: string;
  /** The end of the title, which `build` may rewrite: a call's `@2`, and the fingerprint. */
  tail: Span;
  url: string;
  line: number;
  /** Where the paragraph that holds it begins. */
  paragraphLine: number;
}

export function isMdx(file: string): boolean {
  return /\.mdx$/i.test(file);
}

export function nothingFound(asMdx: boolean): Parsed {
  const claims = { regions: [], listings: [], fences: [], links: [], nearMisses: [], conflicts: [] };
  return { isMdx: asMdx, ...claims, numberedLists: [], prose: [], addresses: [], relativeLinks: [] };
}

/** Whether a page says anything about the code that `check` can verify. */
export function holdsClaims({ regions, listings, links, nearMisses, fences }: Parsed): boolean {
  return (
    regions.length + listings.length + links.length + nearMisses.length > 0 || fences.some(({ isSketch }) => isSketch)
  );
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
