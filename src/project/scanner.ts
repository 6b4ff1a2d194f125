// Finds the files in which a look-up may match. Its results survive an edit, except for the edited files.
import { once, remember } from "../base/collections.js";
import type { Files } from "./graph.js";
import { matcherFor, wordOf, type Lookup } from "./scan.js";
import { indexWords } from "./words.js";

export interface Scanner {
  /** The files that may match, in their original order. With `among`, only those are scanned and nothing is cached. */
  scan(lookup: Lookup, among?: Files): string[];
  /** A scanner of the same files after an edit. */
  after(textOf: (file: string) => string): Scanner;
}

export function createScanner(files: string[], firstTextOf: (file: string) => string): Scanner {
  const texts = files.map(firstTextOf);
  const placesOf = once(() => indexWords(texts));
  const found = new Map<string, number[]>();

  function scanFirst(lookup: Lookup, among?: Files): number[] {
    const word = wordOf(lookup);
    const matches = matcherFor(lookup);
    const holders = word === undefined ? files.map((_, index) => [index, undefined] as const) : [...placesOf()(word)];
    return holders
      .filter(([index, places]) => (among?.has(files[index]!) ?? true) && matches(texts[index]!, places))
      .map(([index]) => index);
  }

  const scannerWith = (edited: Map<number, string>): Scanner => ({
    scan(lookup, among) {
      const first = among
        ? scanFirst(lookup, among)
        : remember(found, `${lookup[0]} ${lookup[1]}`, () => scanFirst(lookup));
      const now = [...edited]
        .filter(([index, text]) => (among?.has(files[index]!) ?? true) && matcherFor(lookup)(text))
        .map(([index]) => index);
      return [...first.filter((index) => !edited.has(index)), ...now]
        .sort((a, b) => a - b)
        .map((index) => files[index]!);
    },
    after: (textOf) =>
      scannerWith(
        new Map(files.flatMap((file, index) => (textOf(file) === texts[index] ? [] : [[index, textOf(file)]]))),
      ),
  });
  return scannerWith(new Map());
}
