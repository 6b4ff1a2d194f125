// Makes the address of a line of code, and tests whether an address is current. Only new addresses need git.
import fs from "node:fs";
import path from "node:path";
import { submoduleFinder, type Submodule } from "../base/checkouts.js";
import { once, remember } from "../base/collections.js";
import { SeqdocError, type SourceLocation } from "../base/error.js";
import { folderInRepository, relativePath, toPosix } from "../base/files.js";
import { Git } from "../base/git.js";
import { CONFIG_FILE } from "../base/package.js";
import { readManifest, type Config } from "../config/config.js";
import type { Source } from "../config/schema.js";
import { diskFor } from "../project/disk.js";
import { createIgnoreTest, repositoryTop } from "../project/ignored.js";
import { Checkout } from "./checkout.js";
import { decodePath, encodePath, hostFor, knownHost, splitMoved, type Host, type Place } from "./hosts.js";
import { mapRange } from "./lines.js";
import { findPinBase, isBaseBranch } from "./pins.js";

/** What a link opens. With `lastLine`, it must show all of those lines as they are today. */
export interface Target extends SourceLocation {
  lastLine?: number;
}

/** Where a file is published. */
interface Published {
  host: Host;
  path: string;
  /** Set for a source that is a copy of a release. */
  ref?: string;
  /** Set for a file of the project's own repository or of a submodule, whose links are pinned. */
  checkout?: Checkout;
}

type Home = Published | "relative" | "none";

/** The address of a code link that leads nowhere. */
export const NO_ADDRESS = "#";

export class Linker {
  readonly git: Git;
  readonly host: Host | undefined;
  readonly checkout: Checkout;
  /** How many links were written without a line, because no commit has that line yet. */
  unpinned = 0;
  /** The project's folder in its repository, unless there is no way to know. */
  readonly #directory: string | undefined;
  readonly #trees: (Published & { folder: string })[];
  readonly #homes = new Map<string, Home>();
  readonly #submodules = new Map<string, Omit<Published, "path"> | undefined>();
  readonly #submoduleOf: (file: string) => Submodule | undefined;
  readonly #isIgnored: (file: string) => boolean;

  constructor(readonly config: Config) {
    const { root, repository, linkTemplate, sources = [], base } = config;
    const git = new Git(root);
    const host = repository
      ? hostFor(repository, linkTemplate, fs.existsSync(path.join(root, CONFIG_FILE)) ? CONFIG_FILE : "package.json")
      : undefined;
    const top = repositoryTop(config);
    this.git = git;
    this.host = host;
    this.checkout = new Checkout(
      git,
      top,
      once(() => host && findPinBase(git, host, base)),
    );
    this.#directory = config.directory ?? folderInRepository(root);
    this.#trees = sources.flatMap((source) => this.#treeOf(source));
    this.#submoduleOf = submoduleFinder(top);
    this.#isIgnored = createIgnoreTest(diskFor(config), config);
  }

  pinBase(): string | undefined {
    return this.checkout.pinBase()?.commit;
  }

  /** Whether a `.gitignore` leaves out a file, given from the project's root. */
  isIgnored(file: string): boolean {
    return this.#isIgnored(toPosix(path.resolve(this.config.root, file)));
  }

  #treeOf(source: Source): (Published & { folder: string })[] {
    if (!source.repository && !source.ref) return [];
    const folder = relativePath(
      this.config.root,
      path.resolve(this.config.root, source.root ?? path.dirname(source.tsconfig!)),
    );
    const { version, repository } = readManifest(this.config.root, folder);
    const published = typeof repository === "string" ? { url: repository } : repository;
    const address = source.repository ?? published?.url ?? this.config.repository;
    if (!address) throw new SeqdocError("A source with a `ref` needs a `repository`.", { file: CONFIG_FILE });
    if (!version && source.ref?.includes("{version}"))
      throw new SeqdocError(`\`{version}\` needs a version in ${folder}/package.json.`, { file: CONFIG_FILE });
    const ref = source.ref?.replaceAll("{version}", () => version!);
    return [
      { folder, host: hostFor(address, source.linkTemplate, CONFIG_FILE), ref, path: published?.directory ?? "" },
    ];
  }

  #homeOf(file: string): Home {
    return remember(this.#homes, file, () => {
      const tree = this.#trees.find(({ folder }) => folder === "" || file.startsWith(`${folder}/`));
      if (tree) return { ...tree, path: path.posix.join(tree.path, path.posix.relative(tree.folder, file)) };
      if (this.isIgnored(file)) return "none";
      const inRepository = path.posix.join(this.#directory ?? "", file);
      const isOutside = this.#directory !== undefined && inRepository.startsWith("../");
      if (!this.host || isOutside || /(^|\/)node_modules\//.test(file)) return "relative";
      const native = path.resolve(this.config.root, file);
      const submodule = this.#submoduleOf(native);
      if (!submodule) return { host: this.host, path: inRepository, checkout: this.checkout };
      const home = this.#homeOfSubmodule(submodule);
      return home ? { ...home, path: relativePath(submodule.folder, native) } : "none";
    });
  }

  /** A submodule's links are pinned on the commit that the outer repository records, since that must be published. */
  #homeOfSubmodule({ folder, parent, url }: Submodule): Omit<Published, "path"> | undefined {
    return remember(this.#submodules, folder, () => {
      const around = this.#submoduleOf(path.join(parent, ".gitmodules"));
      const outer = around ? this.#homeOfSubmodule(around) : { host: this.host!, checkout: this.checkout };
      const host = outer && knownHost(url, outer.host);
      const pinBase = once(() => {
        const commit = outer!.checkout!.git.recorded(relativePath(parent, folder));
        return commit ? { commit, branch: "HEAD" } : undefined;
      });
      return host && { host, checkout: new Checkout(new Git(folder, { isSubmodule: true }), folder, pinBase) };
    });
  }

  /** Whether a file can be linked. An ignored file cannot, since no other copy of the project has it. */
  hasAddress(file: string): boolean {
    return this.#homeOf(file) !== "none";
  }

  isCurrent(url: string, site: SourceLocation, page: string): boolean {
    const home = this.#homeOf(site.file);
    if (typeof home === "string" || !home.checkout) return decodePath(url) === decodePath(this.address(site, page));
    const place = this.#read(home, url);
    return place !== undefined && this.#isPathOf(home, place.moved ?? place.path);
  }

  /** Reads what `address` writes: a line at a commit, or a whole file on a branch. */
  #read({ host }: Published, url: string): Place | undefined {
    const isBranch = (ref: string): boolean => ref === "HEAD" || isBaseBranch(ref, this.config.base);
    const place = host.parse(url, isBranch);
    return place && isBranch(place.ref) === (place.line === undefined) ? place : undefined;
  }

  #isPathOf(home: Published, linked: string): boolean {
    if (linked === home.path || this.#directory !== undefined || home.checkout !== this.checkout)
      return linked === home.path;
    // With no `.git`, the project's folder in its repository is unknown, so accept a plausible prefix.
    const tail = home.path.replace(/^(\.\.\/)+/, "");
    const [first] = linked.slice(0, -tail.length).split("/");
    const isPlaceOfProject =
      tail !== home.path ||
      `${this.config.root}/`.includes(`/${first}/`) ||
      !fs.existsSync(path.join(this.config.root, first!));
    return linked.endsWith(`/${tail}`) && isPlaceOfProject;
  }

  /**
   * Keeps the `previous` address, updated if its file has moved. The result is undefined if git shows that it opens a
   * different line from the target.
   */
  kept(previous: string, target: Target, page: string): string | undefined {
    const home = this.#homeOf(target.file);
    const isCurrent = this.isCurrent(previous, target, page);
    if (typeof home === "string" || !home.checkout) return isCurrent ? previous : undefined;
    const { host, checkout } = home;
    const place = this.#read(home, previous);
    if (place?.line === undefined) return isCurrent ? previous : undefined;
    if (!isCurrent && checkout.pathAt(place.ref, home.path) !== place.path) return undefined;
    const lines = checkout.linesAt(place.ref, place.path, home.path);
    const then = lines && mapRange(lines, target.line, target.lastLine);
    // If neither line has a counterpart, assume that the line was edited, as when a call's arguments change.
    const wasEdited = (): boolean => !target.lastLine && ![...lines!.values()].includes(place.line!);
    if (lines && (then === undefined ? !wasEdited() : then !== place.line)) return undefined;
    return isCurrent ? previous : host.address({ ...place, moved: place.path === home.path ? undefined : home.path });
  }

  /** The address to write in `page`. Where the pin base lacks the line, a `previous` one that has it is kept. */
  address(target: Target, page: string, previous?: string): string {
    const home = this.#homeOf(target.file);
    if (home === "none") return NO_ADDRESS;
    if (home === "relative")
      return `${encodePath(path.posix.relative(path.posix.dirname(page), target.file))}#L${target.line}`;
    const { host, checkout, ref } = home;
    if (!checkout) return host.address({ path: home.path, ref: ref ?? "HEAD", line: ref ? target.line : undefined });
    const pinned = placeAtBase(checkout, home.path, target);
    if (pinned) return host.address(pinned);
    const base = checkout.pinBase();
    const kept = previous && this.kept(previous, target, page);
    if (kept && (!base || this.#read(home, kept)!.line !== undefined)) return kept;
    this.unpinned++;
    return host.address({ path: home.path, ref: base?.branch ?? "HEAD" });
  }

  /** The address of today's line, for use in an uncommitted file such as a page of the site. */
  addressToday(site: SourceLocation, page: string): string {
    const home = this.#homeOf(site.file);
    if (typeof home === "string") return this.address(site, page);
    const pinned = home.checkout && placeAtBase(home.checkout, home.path, site);
    const isThere = pinned && pinned.line === site.line && !pinned.moved;
    const ref = home.ref ?? (isThere ? pinned.ref : (home.checkout?.pinBase()?.branch ?? "HEAD"));
    return home.host.address({ path: home.path, ref, line: site.line });
  }
}

function placeAtBase(checkout: Checkout, file: string, { line, lastLine }: Target): Place | undefined {
  const ref = checkout.pinBase()?.commit;
  const earlier = ref && checkout.pathAt(ref, file);
  const then = earlier && mapRange(checkout.linesAt(ref, earlier, file)!, line, lastLine);
  return then ? { ref, path: earlier, line: then, moved: earlier === file ? undefined : file } : undefined;
}

/** Whether an address, of any kind, is a link to `file`. */
export function linksFile(url: string, file: string, page: string): boolean {
  const { moved } = splitMoved(url);
  const target = decodePath(url.replace(/#.*/, ""));
  if (!target.includes("://")) return path.posix.join(path.posix.dirname(page), target) === file;
  const linked = moved ? `/${moved}` : target.replace(/\?.*/, "");
  return linked.endsWith(`/${file.replace(/^.*node_modules\/(@[^/]+\/)?[^/]+\/|^(\.\.\/)+/, "")}`);
}
