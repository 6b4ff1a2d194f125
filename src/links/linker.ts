// The address of a line of code, and whether an address is still current. Only new addresses need git.
import fs from "node:fs";
import path from "node:path";
import { once, remember } from "../base/collections.js";
import { SeqdocError, type SourceLocation } from "../base/error.js";
import { decodeSource, folderInRepository, relativePath } from "../base/files.js";
import { CONFIG_FILE } from "../base/package.js";
import { readManifest, type Config } from "../config/load.js";
import type { Source } from "../config/schema.js";
import { Git } from "./git.js";
import { decodePath, encodePath, hostFor, type Host } from "./hosts.js";
import { findPinBase, mapLines } from "./pins.js";

/** Where a file is published. */
interface Home {
  host: Host;
  path: string;
  ref?: string;
  /** Whether it is this project's own repository. */
  isOwn: boolean;
}

export class Linker {
  readonly git: Git;
  readonly host: Host | undefined;
  readonly pinBase = once(() => this.host && findPinBase(this.git, this.host, this.config.base));
  /** How many links were written without a line, for want of a commit that has it. */
  unpinned = 0;
  /** The project's folder in its repository, unless there is no way to know. */
  readonly #directory: string | undefined;
  readonly #trees: (Omit<Home, "isOwn"> & { folder: string })[];
  readonly #baseLines = new Map<string, Map<number, number>>();

  constructor(private readonly config: Config) {
    const { root, repository, linkTemplate, sources = [] } = config;
    this.git = new Git(root);
    this.host = repository
      ? hostFor(repository, linkTemplate, fs.existsSync(path.join(root, CONFIG_FILE)) ? CONFIG_FILE : "package.json")
      : undefined;
    this.#directory = config.directory ?? folderInRepository(root);
    this.#trees = sources.flatMap((source) => this.#treeOf(source));
  }

  #treeOf(source: Source): (Omit<Home, "isOwn"> & { folder: string })[] {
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

  #homeOf(file: string): Home | undefined {
    const tree = this.#trees.find(({ folder }) => folder === "" || file.startsWith(`${folder}/`));
    if (tree)
      return { ...tree, path: path.posix.join(tree.path, path.posix.relative(tree.folder, file)), isOwn: false };
    const inRepository = path.posix.join(this.#directory ?? "", file);
    const isCommitted =
      !/(^|\/)node_modules\//.test(file) && (this.#directory === undefined || !inRepository.startsWith("../"));
    return this.host && isCommitted ? { host: this.host, path: inRepository, isOwn: true } : undefined;
  }

  isCurrent(url: string, site: SourceLocation, page: string): boolean {
    const home = this.#homeOf(site.file);
    if (!home?.isOwn) return decodePath(url) === decodePath(this.address(site, page));
    const place = home.host.parse(url);
    if (!place || (place.ref === "HEAD") !== (place.line === undefined)) return false;
    if (place.path === home.path || this.#directory !== undefined) return place.path === home.path;
    // With no `.git`, the folders before the path may be the project's place in its repository.
    const tail = home.path.replace(/^(\.\.\/)+/, "");
    const [first] = place.path.slice(0, -tail.length).split("/");
    const isPlaceOfProject =
      tail !== home.path ||
      `${this.config.root}/`.includes(`/${first}/`) ||
      !fs.existsSync(path.join(this.config.root, first!));
    return place.path.endsWith(`/${tail}`) && isPlaceOfProject;
  }

  /** The address to write in `page`. A current `previous` one is kept where there is no pin base to move it to. */
  address(site: SourceLocation, page: string, previous?: string): string {
    const home = this.#homeOf(site.file);
    if (!home) return `${encodePath(path.posix.relative(path.posix.dirname(page), site.file))}#L${site.line}`;
    if (!home.isOwn)
      return home.host.address({ path: home.path, ref: home.ref ?? "HEAD", line: home.ref ? site.line : undefined });
    const base = this.pinBase();
    if (!base && previous && this.isCurrent(previous, site, page)) return previous;
    const line = base ? this.#linesAtBase(site.file, base).get(site.line) : undefined;
    if (!base || !line) this.unpinned++;
    return home.host.address({ path: home.path, ref: line ? base! : "HEAD", line });
  }

  /** The address of today's line, for a file that is not committed, such as a page of the site. */
  addressToday(site: SourceLocation, page: string): string {
    const home = this.#homeOf(site.file);
    if (!home) return this.address(site, page);
    const base = home.isOwn ? this.pinBase() : undefined;
    const isThere = base && this.#linesAtBase(site.file, base).get(site.line) === site.line;
    return home.host.address({ path: home.path, ref: home.ref ?? (isThere ? base : "HEAD"), line: site.line });
  }

  #linesAtBase(file: string, base: string): Map<number, number> {
    return remember(this.#baseLines, file, () => {
      const then = this.git.show(base, `./${file}`);
      return then === undefined
        ? new Map()
        : mapLines(decodeSource(fs.readFileSync(path.join(this.config.root, file))), then);
    });
  }
}

/** Whether an address, of any kind, is a link to `file`. */
export function linksFile(url: string, file: string, page: string): boolean {
  const target = decodePath(url.replace(/#.*/, ""));
  if (!target.includes("://")) return path.posix.join(path.posix.dirname(page), target) === file;
  return target.replace(/\?.*/, "").endsWith(`/${file.replace(/^.*node_modules\/(@[^/]+\/)?[^/]+\/|^(\.\.\/)+/, "")}`);
}
