// Where in today's code a change should be looked for.
import { remember } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import { mapLines } from "../links/lines.js";
import type { Comparison } from "./model.js";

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
    const lines = site && this.#linesOf(site.file)?.today;
    if (!lines) return site ?? fallback;
    let above = site.line - 1;
    while (above > 0 && !lines.has(above)) above--;
    return { file: site.file, line: lines.get(site.line) ?? (lines.get(above) ?? 0) + 1 };
  }
}
