// Finds the place in today's code to link for a change.
import { remember } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import { mapLines } from "../links/lines.js";
import type { Comparison } from "./model.js";

/** A rewritten statement may start this many lines from where it did. */
const NEAR = 2;

export class Places {
  readonly #kept = new Map<string, { today: Map<number, number>; unchanged: Set<number> }>();

  constructor(private readonly texts: Comparison["texts"]) {}

  #linesOf(file: string): { today: Map<number, number>; unchanged: Set<number> } | undefined {
    if (!Object.hasOwn(this.texts, file)) return undefined;
    return remember(this.#kept, file, () => {
      const today = mapLines(...this.texts[file]!);
      return { today, unchanged: new Set(today.values()) };
    });
  }

  /** How many more times a word appears in these files than it did at the merge base. */
  timesAdded(word: string, files: string[]): number {
    const pattern = new RegExp(`(?<![\\w$])${word.replace(/\W/g, "\\$&")}(?![\\w$])`, "g");
    const times = (text: string): number => text.match(pattern)?.length ?? 0;
    return [...new Set(files)]
      .filter((file) => Object.hasOwn(this.texts, file))
      .reduce((sum, file) => sum + times(this.texts[file]![1]) - times(this.texts[file]![0]), 0);
  }

  isInChangedFile({ file }: SourceLocation): boolean {
    return Object.hasOwn(this.texts, file);
  }

  /** The last new line on a path through today's code, or else the path's end. */
  ofAdded(way: SourceLocation[]): SourceLocation {
    return way.findLast(({ file, line }) => this.#linesOf(file)?.unchanged.has(line) === false) ?? way.at(-1)!;
  }

  /**
   * Today's position of the first removed line on a path through the merge base. `fallback` is a place in today's code.
   */
  ofRemoved(way: SourceLocation[], fallback: SourceLocation): SourceLocation {
    const left = way.filter(({ file }) => !this.#linesOf(file) || this.texts[file]![1] !== "");
    const isGone = ({ file, line }: SourceLocation): boolean => this.#linesOf(file)?.today.has(line) === false;
    const site =
      left.find(isGone) ??
      (this.isInChangedFile(fallback) ? undefined : left.findLast((each) => this.isInChangedFile(each)));
    return site ? this.#today(site) : fallback;
  }

  /** Whether a line of today's code is where some call on a path through the merge base was. */
  isOn(way: SourceLocation[], { file, line }: SourceLocation): boolean {
    return way.some((site) => site.file === file && Math.abs(this.#today(site).line - line) <= NEAR);
  }

  #today({ file, line }: SourceLocation): SourceLocation {
    const lines = this.#linesOf(file)?.today;
    if (!lines) return { file, line };
    let above = line - 1;
    while (above > 0 && !lines.has(above)) above--;
    return { file, line: lines.get(line) ?? (lines.get(above) ?? 0) + 1 };
  }
}
