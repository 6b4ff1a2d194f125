// Where in today's code a change should be looked for.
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

  /** How much more often these files have a word today than they had. */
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

  /** The last line on a way through today's code that is new, or else its end. */
  ofAdded(way: SourceLocation[]): SourceLocation {
    return way.findLast(({ file, line }) => this.#linesOf(file)?.unchanged.has(line) === false) ?? way.at(-1)!;
  }

  /** Where the first line that is gone stood, on a way through the code of the merge base. The fallback is one of today's. */
  ofRemoved(way: SourceLocation[], fallback: SourceLocation): SourceLocation {
    const left = way.filter(({ file }) => !this.#linesOf(file) || this.texts[file]![1] !== "");
    const isGone = ({ file, line }: SourceLocation): boolean => this.#linesOf(file)?.today.has(line) === false;
    const site =
      left.find(isGone) ??
      (this.isInChangedFile(fallback) ? undefined : left.findLast((each) => this.isInChangedFile(each)));
    return site ? this.#today(site) : fallback;
  }

  /** Whether a line of today's code stands where some call of a way through the merge base stood. */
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
