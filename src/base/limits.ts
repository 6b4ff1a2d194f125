/** Limits count steps and bytes, never time, so that output is the same on every machine. */
export const LIMITS = {
  /** More possible targets than this are one marked call. */
  targets: 5,
  /** Steps in one flow. The rest is folded. */
  steps: 10_000,
  /** Calls looked at for one flow, shown or not. */
  visits: 100_000,
  /** Contexts of one function in one footprint. Further calls of it share one, which knows nothing of its arguments. */
  contexts: 64,
  /** Nodes of one footprint. Past this many, every further call has such a context. */
  nodes: 1200,
  /** Calls within calls. */
  callDepth: 100,
  /** Blocks within blocks in one function. */
  nesting: 200,
  /** Mermaid refuses more than 50,000 characters. */
  diagramCharacters: 48_000,
  sourceBytes: 20 * 2 ** 20,
  pageBytes: 2 * 2 ** 20,
  /** A larger page than `pageBytes` is searched for a marker, and with none is left out. */
  searchedBytes: 100 * 2 ** 20,
  /** Line breaks and markup characters, which are what a page costs to parse. */
  pageMarkup: 150_000,
  /** The same in one paragraph, list item or quote. */
  blockMarkup: 10_000,
} as const;
