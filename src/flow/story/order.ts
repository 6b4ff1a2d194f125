/** Sorts by several figures, each of which counts only where all those before it are equal. False comes before true. */
export function sortedByEach<Item>(items: Item[], figuresOf: (item: Item) => (number | boolean)[]): Item[] {
  return items
    .map((item) => ({ item, figures: figuresOf(item).map(Number) }))
    .toSorted((a, b) => a.figures.map((figure, at) => figure - b.figures[at]!).find(Boolean) ?? 0)
    .map(({ item }) => item);
}
