// All reads of the disk go through here and are recorded, so that a later run can tell whether anything changed without
// loading the compiler. A Disk always gives the same answer to a question, even if the files change.
import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { isNestedCheckout, strayedIntoCheckout } from "../base/checkouts.js";
import { remember } from "../base/collections.js";
import { decodeSource, hashOf, readFolder, relativePath, tooLarge, toPosix } from "../base/files.js";
import { LIMITS } from "../base/limits.js";
import type { Config } from "../config/config.js";
import type { Entry, Overlay } from "./overlay.js";

/** Files that hold code which seqdoc does not read. */
export const UNREAD = /\.(vue|svelte|astro)$/;
export const TSCONFIG = /^[jt]sconfig\.json$/;
const LISTED = [/\.[cm]?[jt]sx?$/, UNREAD, TSCONFIG];
/** Marks a folder as a site that seqdoc wrote. */
export const SITE_MANIFEST = ".seqdoc-site.json";
/** A file this new may be written again within the same tick of the file system's clock. */
const SETTLED_MS = 2000;

interface Listing {
  files: string[];
  directories: string[];
}

export interface SourceText {
  text: string;
  /** See `signatureOf`. */
  signature: string;
}

type Method = "read" | "isFile" | "isFolder" | "isLink" | "realPath" | "list" | "glob";

/** A recorded question and its answer. Paths are relative to the root, so it also holds for a copy of the project. */
export type Probe = [method: Method, subject: string, answer: string, patterns?: string[]];

export function diskFor({ root, site }: Config, overlay?: Overlay): Disk {
  const isWritten = site && fs.existsSync(path.resolve(root, site, SITE_MANIFEST));
  return new Disk(toPosix(root), isWritten ? [toPosix(path.resolve(root, site))] : [], undefined, overlay);
}

export class Disk {
  readonly probes: Probe[];
  /** The files that were read as code. They are not probes, since a change to one invalidates only what read it. */
  readonly sources = new Map<string, SourceText | undefined>();
  readonly #answers: Map<string, unknown>;
  readonly #listed: Set<string>;
  readonly #folders: Map<string, Map<string, Entry | undefined>>;

  /**
   * @param ignored Folders that seqdoc itself writes to.
   * @param earlier A disk whose probes still hold. The two disks then share one list of probes.
   * @param overlay The files of an earlier commit, to read in place of today's.
   */
  constructor(
    readonly root: string,
    private readonly ignored: string[],
    earlier?: Disk,
    private readonly overlay?: Overlay,
  ) {
    this.probes = earlier?.probes ?? [];
    this.#answers = earlier ? earlier.#answers : new Map();
    this.#listed = earlier ? earlier.#listed : new Set();
    this.#folders = earlier ? earlier.#folders : new Map();
  }

  /** A copy of this disk, updated with the sources that `now` has read again. `now` must agree with its probes. */
  withSourcesOf(now: Disk): Disk {
    const next = new Disk(this.root, this.ignored, this);
    for (const [file, source] of [...this.sources, ...now.sources]) next.sources.set(file, source);
    // Drop the cached folders, since entries that no probe covers may have changed.
    this.#folders.clear();
    return next;
  }

  relative(file: string): string {
    return file.startsWith(`${this.root}/`) ? file.slice(this.root.length + 1) : relativePath(this.root, file);
  }

  absolute(file: string): string {
    return /^(\.|$|\w:)/.test(file) ? toPosix(path.resolve(this.root, file)) : `${this.root}/${file}`;
  }

  /** Reads a source file. A missing file is recorded as a probe, since it may be created later. */
  source(file: string): string | undefined {
    return remember(this.sources, file, () => this.#load(file) ?? void this.isFile(file))?.text;
  }

  /** Throws if a source is neither UTF-8 nor UTF-16. */
  requireUnicode(file: string, shown: string): void {
    if (!this.overlay?.has(file)) decodeSource(fs.readFileSync(file), shown);
  }

  read(file: string): string | undefined {
    const load = (): string | undefined => (this.#entry(file) ? this.#load(file)?.text : undefined);
    return this.#probe("read", file, load, (text) => (text === undefined ? "" : hashOf(text)));
  }

  isFile(file: string): boolean {
    const [folder, name] = split(file);
    // The probe that listed the folder already covers its sources, so they need no probe each.
    if (this.#listed.has(folder) && isListed(name) && !name.startsWith(".git"))
      return this.#entry(file)?.isFile() ?? false;
    return this.#probe("isFile", file, () => this.#entry(file)?.isFile() ?? false, String);
  }

  isFolder(folder: string): boolean {
    // The cache may create this folder, which must not look like a change.
    if (folder === `${this.root}/node_modules`) return true;
    const find = (): boolean => this.overlay?.hasFolder(folder) || (statOf(folder)?.isDirectory() ?? false);
    return this.#probe("isFolder", folder, find, String);
  }

  isLink(file: string): boolean {
    return this.#probe("isLink", file, () => this.#entry(file) instanceof fs.Stats, String);
  }

  realPath(file: string): string {
    const [folder, name] = split(file);
    if (file.startsWith(`${this.root}/`) && this.#entry(file) && !this.isLink(file))
      return `${this.realPath(folder)}/${name}`;
    const find = (): string => (statOf(file) ? toPosix(fs.realpathSync.native(file)) : file);
    return this.#probe("realPath", file, find, (real) => this.relative(real));
  }

  /** Lists the sources, tsconfigs and folders in `folder`, except nested checkouts. */
  list(folder: string): Listing {
    const find = (): Listing => {
      const entries = [...this.#entries(folder)].filter(
        ([name]) => !name.startsWith(".git") && name !== "node_modules" && !this.ignored.includes(`${folder}/${name}`),
      );
      return {
        files: entries.flatMap(([name, entry]) => (entry?.isFile() && isListed(name) ? [name] : [])).sort(),
        directories: entries
          .flatMap(([name, entry]) =>
            entry?.isDirectory() && !isNestedCheckout(this.root, `${folder}/${name}`) ? [name] : [],
          )
          .sort(),
      };
    };
    this.#listed.add(folder);
    return this.#probe("list", folder, find, JSON.stringify);
  }

  glob(cwd: string, patterns: string[]): string[] {
    const find = (): string[] => {
      const today = globSync(patterns, { cwd, ignore: "**/node_modules" });
      const files = this.overlay?.glob(cwd, patterns, today) ?? today;
      return files.filter((file) => !strayedIntoCheckout(cwd, patterns, file)).sort();
    };
    return this.#probe("glob", cwd, find, JSON.stringify, patterns);
  }

  /** Whether each probe still has the same answer. This Disk must not have been asked any of them yet. */
  agreesWith(probes: Probe[]): boolean {
    return probes.every(([method, subject, before, patterns = []]) => {
      const asked = this.probes.length;
      this[method](this.absolute(subject), patterns);
      const now = this.probes[asked]?.[2] ?? before;
      return now === before || (method === "list" && listsSameSources(this.absolute(subject), before, now));
    });
  }

  #probe<Answer>(
    method: Method,
    subject: string,
    find: () => Answer,
    digest: (answer: Answer) => string,
    ...patterns: [string[]] | []
  ): Answer {
    return remember(this.#answers, `${method} ${subject} ${patterns}`, () => {
      const answer = find();
      this.probes.push([method, this.relative(subject), digest(answer), ...patterns]);
      return answer;
    }) as Answer;
  }

  #load(file: string): SourceText | undefined {
    if (this.overlay?.has(file)) return this.overlay.load(file);
    const stats = statOf(file);
    if (!stats?.isFile()) return undefined;
    if (stats.size > LIMITS.sourceBytes) throw tooLarge(this.relative(file), LIMITS.sourceBytes);
    return { text: decodeSource(fs.readFileSync(file)), signature: signatureOf(stats) };
  }

  /** Resolving an import tries many names in one folder, so the folder is listed once. */
  #entry(file: string): Entry | undefined {
    const [folder, name] = split(file);
    return this.#entries(folder).get(name);
  }

  #entries(folder: string): Map<string, Entry | undefined> {
    return remember(this.#folders, folder, () => {
      const entries = statOf(folder)?.isDirectory() ? readFolder(folder) : [];
      const today = new Map<string, Entry | undefined>(
        entries.map((each) => [each.name, each.isSymbolicLink() ? statOf(`${folder}/${each.name}`) : each]),
      );
      return this.overlay?.entries(folder, today) ?? today;
    });
  }
}

function split(file: string): [folder: string, name: string] {
  const at = file.lastIndexOf("/");
  return [file.slice(0, at) || "/", file.slice(at + 1)];
}

function isListed(name: string): boolean {
  return LISTED.some((pattern) => pattern.test(name));
}

/** A new folder with no sources in it, such as one for pages, changes nothing. */
function listsSameSources(folder: string, ...answers: [before: string, now: string]): boolean {
  const [before, now] = answers.map((answer) => JSON.parse(answer)) as [Listing, Listing];
  const added = now.directories.filter((name) => !before.directories.includes(name));
  const sourcesIn = (name: string): string[] =>
    globSync("**", { cwd: path.join(folder, name), ignore: "**/node_modules", dot: true }).filter((file) =>
      isListed(path.basename(file)),
    );
  // A folder that is still there but is no longer listed has become a checkout.
  const isHidden = (name: string): boolean => !now.directories.includes(name) && fs.existsSync(path.join(folder, name));
  return (
    now.files.join("/") === before.files.join("/") &&
    !before.directories.some(isHidden) &&
    added.every((name) => sourcesIn(name).length === 0)
  );
}

/**
 * A string that changes whenever the file's content does, since no program can set a file's `ctime`. It is empty if the
 * file is missing or too new to trust.
 */
export function signatureOf(stats: fs.Stats | undefined): string {
  if (!stats || Date.now() - stats.ctimeMs < SETTLED_MS) return "";
  return `${stats.ino} ${stats.size} ${stats.ctimeMs} ${stats.mtimeMs}`;
}

/** Like `fs.statSync`, but also returns undefined for a path through a file or a loop of links. */
export function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
