// Maps the files and lines of a working tree to those of earlier commits.
import fs from "node:fs";
import path from "node:path";
import { remember } from "../base/collections.js";
import { decodeSource } from "../base/files.js";
import type { Git } from "../base/git.js";
import { isMostlySame, mapLines } from "./lines.js";
import type { PinBase } from "./pins.js";

/** The most deleted files to compare with an untracked one when looking for a move. */
const MOST_COMPARED = 20;

/** A working tree. Its methods take paths from the repository's root. */
export class Checkout {
  readonly #lines = new Map<string, Map<number, number> | undefined>();
  readonly #earlierPaths = new Map<string, string | undefined>();

  constructor(
    readonly git: Git,
    private readonly top: string,
    readonly pinBase: () => PinBase | undefined,
  ) {}

  has(file: string): boolean {
    return fs.existsSync(path.join(this.top, file));
  }

  read(file: string): string | undefined {
    const native = path.join(this.top, file);
    return this.has(file) && fs.statSync(native).isFile() ? decodeSource(fs.readFileSync(native)) : undefined;
  }

  /** For each unchanged line of today's `file`, its number in the file `earlier` of a commit, if git has that. */
  linesAt(commit: string, earlier: string, file: string): Map<number, number> | undefined {
    return remember(this.#lines, JSON.stringify([commit, earlier, file]), () => {
      const then = this.git.show(commit, earlier);
      return then === undefined ? undefined : mapLines(this.read(file) ?? "", then);
    });
  }

  /** The path that today's `file` had at a commit. */
  pathAt(commit: string, file: string): string | undefined {
    return remember(this.#earlierPaths, JSON.stringify([commit, file]), () => {
      if (this.git.show(commit, file) !== undefined) return file;
      const { renamed, deleted } = this.git.changes(commit);
      const known = [...renamed].find(([, to]) => to === file)?.[0];
      const isNamesake = (other: string): number => Number(path.posix.basename(other) === path.posix.basename(file));
      // Compare contents too, since git sees a move only once the new file is added.
      const candidates = deleted.toSorted((a, b) => isNamesake(b) - isNamesake(a)).slice(0, MOST_COMPARED);
      return (
        known ?? candidates.find((other) => isMostlySame(this.git.show(commit, other) ?? "", this.read(file) ?? ""))
      );
    });
  }
}
