/** Limits count steps and bytes, never time, so that output is the same on every machine. */
export const LIMITS = {
  /** A call with more possible targets than this is drawn as one marked call. */
  targets: 5,
  /** The most steps in one flow. The rest is folded. */
  steps: 10_000,
  /** The most calls to examine for one flow, whether or not they are shown. */
  visits: 100_000,
  /** The most contexts of one function in one footprint. Further calls share one context with unknown arguments. */
  contexts: 64,
  /** The most nodes in one footprint. Past this, every further call uses such a shared context. */
  nodes: 1200,
  /** The deepest nesting of calls. */
  callDepth: 100,
  /** The deepest nesting of blocks in one function. */
  nesting: 200,
  /** Mermaid refuses more than 50,000 characters. */
  diagramCharacters: 48_000,
  sourceBytes: 20 * 2 ** 20,
  pageBytes: 2 * 2 ** 20,
  /** A page between `pageBytes` and this size is only searched for a marker, and is left out if it has none. */
  searchedBytes: 100 * 2 ** 20,
  /** The most line breaks and markup characters in a page, since those decide the cost of parsing it. */
  pageMarkup: 150_000,
  /** The same limit for one paragraph, list item or quote. */
  blockMarkup: 10_000,
} as const;
