// Which texts hold a word. One pass over all of them costs as much as searching them for twenty words.

const BUCKETS = 2 ** 20;
const IS_WORD_CHARACTER = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w$]/.test(String.fromCharCode(code))),
);

export function isInWord(text: string, at: number): boolean {
  return IS_WORD_CHARACTER[text.charCodeAt(at)] === 1;
}

/** Calls `visit` with a hash of each run of ASCII letters, digits, `_` and `$`. */
function forEachWord(text: string, visit: (bucket: number) => void): void {
  let hash = 0;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    if (code < 128 && IS_WORD_CHARACTER[code] === 1) hash = Math.imul(hash ^ code, 0x01_00_01_93) | 0x80_00_00_00;
    else if (hash !== 0) {
      visit((hash ^ (hash >>> 15)) & (BUCKETS - 1));
      hash = 0;
    }
  }
}

/** @returns The indexes of the texts that may hold a word, in order. Words that share a hash add a few that do not. */
export function indexWords(texts: string[]): (word: string) => number[] {
  // Each bucket heads a linked list of pairs: a text's index, and the place of the next pair.
  const heads = new Int32Array(BUCKETS);
  const pairs = [-1, 0];
  let current = 0;
  const add = (bucket: number): void => {
    if (pairs[heads[bucket]!] !== current) heads[bucket] = pairs.push(current, heads[bucket]!) - 2;
  };
  for (current = texts.length - 1; current >= 0; current--) forEachWord(texts[current]!, add);
  return (word) => {
    const found: number[] = [];
    forEachWord(word, (bucket) => {
      for (let at = heads[bucket]!; at !== 0; at = pairs[at + 1]!) found.push(pairs[at]!);
    });
    return found;
  };
}
