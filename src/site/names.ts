// What the site's files and anchors are called, and how one file addresses another.
import path from "node:path";
import GithubSlugger from "github-slugger";
import type { SourceLocation } from "../base/error.js";
import { encodePath } from "../links/hosts.js";

/** Content by path within the site. */
export type SiteFiles = Map<string, string | Buffer>;

export const HOME = "index.html";

/** The folder for files that are not made from a page, so that their names cannot clash with a page's. */
export const OWN_FOLDER = "_seqdoc";
export const CONTENTS = `${OWN_FOLDER}/contents.html`;
export const FUNCTIONS = `${OWN_FOLDER}/functions.html`;

/** Each page's file in the site. A README is its folder's index, unless the folder has one. */
export function outputNames(pages: string[]): Map<string, string> {
  // Some file systems do not tell letter cases apart.
  const taken = new Set([CONTENTS, FUNCTIONS]);
  const isReadme = (page: string): boolean => /(^|\/)readme\.\w+$/i.test(page);
  return new Map(
    pages
      .toSorted((a, b) => Number(isReadme(a)) - Number(isReadme(b)))
      .map((page) => {
        const plain = page.replace(/\.\w+$/, ".html");
        const index = plain.replace(/(?<=^|\/)(readme|index)\.html$/i, HOME);
        let name = [index, plain].find((each) => !taken.has(each.toLowerCase())) ?? `${page}.html`;
        while (taken.has(name.toLowerCase())) name = name.replace(/\.html$/, "_.html");
        taken.add(name.toLowerCase());
        return [page, name];
      }),
  );
}

/** A relative link between two files, so that the site works from `file://` and under any path. */
export function hrefBetween(from: string, to: string): string {
  return encodePath(path.posix.relative(`/${path.posix.dirname(from)}`, `/${to}`));
}

export function isWebAddress(address: string): boolean {
  return /^https?:\/\//i.test(address);
}

/** A symbol for the function that is declared there. */
export function symbolAt({ file, line }: SourceLocation): string {
  return `${file}:${line}`;
}

/** Returns a function that gives each symbol a unique name, which is safe as an anchor and as a file name. */
export function symbolNamer(): (symbol: string) => string {
  const slugger = new GithubSlugger();
  return (symbol) => {
    const words = symbol.replace(/^.*?\.[cm]?[jt]sx?#/, "").match(/[\p{L}\p{N}_]+/gu) ?? ["flow"];
    return slugger.slug(words.join("-").slice(0, 80));
  };
}
