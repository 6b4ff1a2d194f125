// The order of the pages, and the sidebar.
import path from "node:path";
import { compareText, remember } from "../base/collections.js";
import type { SitePage } from "./model.js";
import { HOME, hrefBetween } from "./names.js";
import { titleFromName } from "./pages.js";

/** Each page contains its sidebar, so without a limit the site's size would be quadratic in its pages. */
const SIDEBAR_ENTRIES = 60;

/** A page, or the heading of a folder, which is the folder's index page if it has one. */
export interface Entry {
  title: string;
  depth: number;
  isFolder: boolean;
  page?: SitePage;
}

interface Node {
  name: string;
  page?: SitePage;
  children: Node[];
}

/** Every page and folder in reading order: by `order` in the front matter, then by name. */
export function tableOfContents(pages: SitePage[]): Entry[] {
  const top: Node = { name: "", children: [] };
  const folders = new Map([[".", top]]);
  const add = (file: string, page?: SitePage): Node => {
    const node = { name: path.posix.basename(file), page, children: [] };
    folderAt(path.posix.dirname(file)).children.push(node);
    return node;
  };
  const folderAt = (folder: string): Node => remember(folders, folder, () => add(folder));
  for (const page of pages) {
    if (path.posix.basename(page.output) === HOME) folderAt(path.posix.dirname(page.output)).page = page;
    else add(page.output.replace(/\.html$/, ""), page);
  }
  // A lone folder with no page of its own, such as `docs`, would be a heading over everything.
  const [only, second] = top.children;
  if (only && !second && !only.page) top.children = only.children;
  const home = top.page ? [{ title: top.page.title, depth: 0, isFolder: false, page: top.page }] : [];
  return [...home, ...entriesOf(top.children, 0)];
}

function entriesOf(nodes: Node[], depth: number): Entry[] {
  return nodes
    .toSorted(compareNodes)
    .flatMap(({ name, page, children }) => [
      { title: page?.title ?? titleFromName(name), depth, isFolder: children.length > 0, page },
      ...entriesOf(children, depth + 1),
    ]);
}

function compareNodes(a: Node, b: Node): number {
  const rank = ({ page }: Node): number => page?.prose.order ?? Number.MAX_VALUE;
  // Padding puts `2-setup` before `10-run` without a locale.
  const key = ({ name }: Node): string => name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(12, "0"));
  return rank(a) - rank(b) || compareText(key(a), key(b)) || compareText(a.name, b.name);
}

export interface Link {
  title: string;
  href?: string;
  depth: number;
  isFolder: boolean;
  isCurrent: boolean;
}

export function linksFrom(output: string, entries: Entry[]): Link[] {
  return entries.map(({ page, ...entry }) => ({
    ...entry,
    href: page && hrefBetween(output, page.output),
    isCurrent: page?.output === output,
  }));
}

/** The entries nearest to the one at `index`. */
export function sidebarAround(entries: Entry[], index: number): Entry[] {
  const start = Math.max(0, Math.min(index - SIDEBAR_ENTRIES / 2, entries.length - SIDEBAR_ENTRIES));
  return entries.slice(start, start + SIDEBAR_ENTRIES);
}
