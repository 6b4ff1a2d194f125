// Turns the addresses of a page's links and images into ones that work in the site.
import fs from "node:fs";
import path from "node:path";
import { htmlEscape } from "escape-goat";
import { remember } from "../base/collections.js";
import { decodePath } from "../links/hosts.js";
import type { AddressOf } from "./addresses.js";
import { flowsOf, type SitePage } from "./model.js";
import { HOME, hrefBetween, type SiteFiles } from "./names.js";
import { readImage } from "./project-files.js";
import type { Slot } from "./prose/model.js";

const ABSOLUTE = /^([a-z][a-z\d+.-]*:|\/\/)/i;

export class References {
  /** The images that the pages show. */
  readonly images: SiteFiles = new Map();
  readonly #pages = new Map<string, SitePage>();
  readonly #anchors = new Map<SitePage, Set<string>>();

  constructor(
    private readonly root: string,
    pages: SitePage[],
    private readonly addressOf: AddressOf,
    /** Files that the site must neither hold nor link. */
    private readonly hidden: Set<string>,
  ) {
    for (const page of pages) {
      const { file } = page.page;
      const folder = path.posix.basename(page.output) === HOME ? [path.posix.dirname(file)] : [];
      // Other site generators link a page without its extension, or by its HTML file.
      for (const name of [...folder, file.replace(/\.\w+$/, ""), page.output]) this.#pages.set(name, page);
    }
    for (const page of pages) this.#pages.set(page.page.file, page);
  }

  /** The attributes of a link. A link that would be dead gets no `href`. */
  link(from: SitePage, { url, line }: Extract<Slot, { kind: "link" }>): string {
    const { file } = locate(from, url);
    const href = ABSOLUTE.test(url) ? url : this.#resolve(from, url, line);
    if (href !== undefined) return htmlEscape` href="${href}"`;
    if (this.hidden.has(file)) return "";
    if (fs.existsSync(path.join(this.root, file))) return htmlEscape` title="${file}"`;
    from.warn(line, `The link to ${decodePath(url)} is dead: there is no such file.`);
    return ' class="dead"';
  }

  image(from: SitePage, { url, line, alt, attributes, isLinked }: Extract<Slot, { kind: "image" }>): string {
    const tag = (src: string): string => `${htmlEscape`<img src="${src}" alt="${alt}"`}${attributes}>`;
    if (!url) return htmlEscape(alt);
    if (url.startsWith("data:image/")) return tag(url);
    // A remote image becomes a link, since the site makes no remote requests.
    if (/^(https?:)?\/\//i.test(url))
      return isLinked ? htmlEscape(alt || url) : htmlEscape`<a href="${url}">${alt || url}</a>`;
    const { file } = locate(from, url);
    if (this.#copy(file)) return tag(hrefBetween(from.output, file));
    const reason = this.hidden.has(file)
      ? "is ignored by git, so it is not in the site"
      : "is not an image file inside the project";
    from.warn(line, `The image ${decodePath(url)} ${reason}.`);
    return htmlEscape(alt);
  }

  #resolve(from: SitePage, url: string, line: number): string | undefined {
    const { file, hash } = locate(from, url);
    const page = this.#pages.get(file);
    if (page) {
      const anchor = decodePath(hash.slice(1));
      if (anchor && anchor !== "top" && !this.#anchorsOf(page).has(anchor))
        from.warn(line, `The link to ${decodePath(url)} is dead: ${page.page.file} has no such heading.`);
      return (page === from && hash ? "" : hrefBetween(from.output, page.output)) + hash;
    }
    if (this.#copy(file)) return hrefBetween(from.output, file);
    if (this.hidden.has(file) || !fs.existsSync(path.join(this.root, file))) return undefined;
    const first = /^#L(\d+)/.exec(hash)?.[1];
    const address = this.addressOf({ file, line: Number(first ?? 1) });
    return first || !address ? address : address.replace(/#.*/, "") + hash;
  }

  #anchorsOf(page: SitePage): Set<string> {
    return remember(this.#anchors, page, () => {
      const drawn = flowsOf(page).flatMap((flow) => [flow, ...flow.steps]);
      return new Set([...page.prose.anchors, ...drawn.map(({ id }) => id)]);
    });
  }

  #copy(file: string): boolean {
    if (this.hidden.has(file)) return false;
    const image = this.images.get(file) ?? readImage(this.root, file);
    if (image) this.images.set(file, image);
    return image !== undefined;
  }
}

/** The files of the project that a page's links and images name. */
export function referencedFiles(page: SitePage): string[] {
  return page.prose.slots.flatMap((slot) =>
    "url" in slot && !ABSOLUTE.test(slot.url) ? locate(page, slot.url).file : [],
  );
}

/** Resolves a link to a file and a hash. As on GitHub, a leading `/` is the project's root. */
function locate({ page }: SitePage, url: string): { file: string; hash: string } {
  const [, written = "", hash = ""] = /^([^?#]*)[^#]*(.*)$/s.exec(url)!;
  const folder = written.startsWith("/") ? "." : path.posix.dirname(page.file);
  const file = path.posix.join(folder, decodePath(written).replaceAll("\\", "/")).replace(/\/$/, "");
  return { file: written ? file : page.file, hash };
}
