interface Store<K, V> {
  has(key: K): boolean;
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** The value stored under `key`, made on first use. */
export function remember<K, V>(store: Store<K, V>, key: K, make: () => NoInfer<V>): V {
  const known = store.get(key);
  if (known !== undefined || store.has(key)) return known as V;
  const made = make();
  store.set(key, made);
  return made;
}

export function once<V>(make: () => V): () => V {
  let made: { value: V } | undefined;
  return () => (made ??= { value: make() }).value;
}

export function groupBy<K, V>(items: Iterable<V>, keyOf: (item: V) => K): Map<K, [V, ...V[]]> {
  const groups = new Map<K, V[]>();
  for (const item of items) remember(groups, keyOf(item), () => []).push(item);
  return groups as Map<K, [V, ...V[]]>;
}

export function uniqueBy<V>(items: Iterable<V>, keyOf: (item: V) => unknown): V[] {
  const seen = new Set();
  return [...items].filter((item) => seen.size < seen.add(keyOf(item)).size);
}

/** Orders by code unit: a locale would make output differ between machines. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Sorts by several keys, using each later one to break ties. False comes before true. */
export function sortedByEach<V>(items: V[], figuresOf: (item: V) => (number | boolean)[]): V[] {
  return items
    .map((item) => ({ item, figures: figuresOf(item).map(Number) }))
    .toSorted((a, b) => a.figures.map((figure, at) => figure - b.figures[at]!).find(Boolean) ?? 0)
    .map(({ item }) => item);
}
