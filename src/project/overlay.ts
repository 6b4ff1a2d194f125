// Presents an earlier commit as the files in which it differs from the working tree. Nothing is checked out, and blobs
// are read on demand.
import path from "node:path";
import picomatch from "picomatch";
import { remember } from "../base/collections.js";
import { SeqdocError } from "../base/error.js";
import { foldersUp, isInside, relativePath, tooLarge, toPosix } from "../base/files.js";
import { Git } from "../base/git.js";
import { LIMITS } from "../base/limits.js";

/** The blob of each file that differs, by its path from the project's root. It is null if the commit lacks the file. */
export type Blobs = Record<string, string | null>;

/** A file or a folder in a directory listing. */
export interface Entry {
  isFile(): boolean;
  isDirectory(): boolean;
}

const FILE: Entry = { isFile: () => true, isDirectory: () => false };
const FOLDER: Entry = { isFile: () => false, isDirectory: () => true };

/** The files of an earlier commit. Its methods take absolute paths. */
export class Overlay {
  readonly #blobs: Map<string, string | null>;
  /** For each folder, its entries that may differ today. An entry is null if it did not exist in the commit. */
  readonly #folders = new Map<string, Map<string, Entry | null>>();
  readonly #git: Git;

  constructor(
    private readonly root: string,
    blobs: Blobs,
  ) {
    this.#git = new Git(root);
    this.#blobs = new Map(Object.entries(blobs).map(([file, blob]) => [toPosix(path.resolve(root, file)), blob]));
    const put = (file: string, entry: Entry | null): void => {
      const entries = remember(this.#folders, path.posix.dirname(file), () => new Map());
      entries.set(path.posix.basename(file), entry ?? entries.get(path.posix.basename(file)) ?? null);
    };
    for (const [file, blob] of this.#blobs) {
      put(file, blob ? FILE : null);
      if (blob) for (const folder of [...foldersUp(path.posix.dirname(file))].slice(0, -1)) put(folder, FOLDER);
    }
  }

  has(file: string): boolean {
    return this.#blobs.has(file);
  }

  hasFolder(folder: string): boolean {
    return this.#folders.get(path.posix.dirname(folder))?.get(path.posix.basename(folder)) === FOLDER;
  }

  load(file: string): { text: string; signature: string } | undefined {
    const blob = this.#blobs.get(file);
    if (!blob) return undefined;
    const [text, shown] = [this.#git.blob(blob), relativePath(this.root, file)];
    if (text === undefined)
      throw new SeqdocError(
        `This clone lacks \`${shown}\` as it was at the merge base. Run \`git fetch --refetch\`, or clone again without a filter.`,
      );
    if (text.length > LIMITS.sourceBytes) throw tooLarge(shown, LIMITS.sourceBytes);
    return { text, signature: "" };
  }

  entries(folder: string, today: Map<string, Entry | undefined>): Map<string, Entry | undefined> {
    const entries = new Map(today);
    for (const [name, entry] of this.#folders.get(folder) ?? []) {
      if (entry) entries.set(name, entry);
      else entries.delete(name);
    }
    return entries;
  }

  /**
   * The files that matched the patterns in the commit.
   * @param today The matches in the working tree, relative to `cwd`.
   */
  glob(cwd: string, patterns: string[], today: string[]): string[] {
    const ignore = patterns.filter((each) => each.startsWith("!")).map((each) => each.slice(1));
    const matches = picomatch(
      patterns.filter((each) => !each.startsWith("!")),
      { ignore },
    );
    const then = [...this.#blobs.keys()].filter((file) => this.#blobs.get(file) && isInside(cwd, file));
    return [
      ...today.filter((file) => !this.has(path.posix.join(cwd, file))),
      ...then.map((file) => relativePath(cwd, file)).filter((file) => matches(file)),
    ];
  }
}
