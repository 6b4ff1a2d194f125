// An inverted index of the words in some texts. Building it costs as much as searching them for twenty words.
import { remember } from "../base/collections.js";

const BUCKETS = 2 ** 20;
const IS_WORD_CHARACTER = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w$]/.test(String.fromCharCode(code))),
);

export function isInWord(text: string, at: number): boolean {
  return IS_WORD_CHARACTER[text.charCodeAt(at)] === 1;
}

/** Calls `visit` with the hash and offset of each run of ASCII letters, digits, `_` and `$`, from last to first. */
function forEachWord(text: string, visit: (bucket: number, start: number) => void): void {
  let hash = 0;
  for (let at = text.length - 1; at >= -1; at--) {
    const code = at >= 0 ? text.charCodeAt(at) : 0;
    if (code < 128 && IS_WORD_CHARACTER[code] === 1) hash = Math.imul(hash ^ code, 0x01_00_01_93) | 0x80_00_00_00;
    else if (hash !== 0) {
      visit((hash ^ (hash >>> 15)) & (BUCKETS - 1), at + 1);
      hash = 0;
    }
  }
}

/** Returns a function that gives the sorted offsets of a word, by the index of each text that contains it. */
export function indexWords(texts: string[]): (word: string) => Map<number, number[]> {
  // Each bucket heads a linked list of triples: a text's index, an offset, and the place of the next triple.
  const heads = new Int32Array(BUCKETS);
  let triples = new Int32Array(BUCKETS);
  let size = 3;
  let current = 0;
  const add = (bucket: number, start: number): void => {
    if (size + 3 > triples.length) {
      const full = triples;
      triples = new Int32Array(2 * full.length);
      triples.set(full);
    }
    triples[size] = current;
    triples[size + 1] = start;
    triples[size + 2] = heads[bucket]!;
    heads[bucket] = size;
    size += 3;
  };
  for (current = texts.length - 1; current >= 0; current--) forEachWord(texts[current]!, add);
  return (word) => {
    const found = new Map<number, number[]>();
    forEachWord(word, (bucket) => {
      for (let at = heads[bucket]!; at !== 0; at = triples[at + 2]!) {
        const [index, start] = [triples[at]!, triples[at + 1]!];
        if (texts[index]!.startsWith(word, start)) remember(found, index, () => []).push(start);
      }
    });
    return found;
  };
}
