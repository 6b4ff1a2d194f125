// What a drawing says about the code, regardless of how it is drawn.
import { stopText, wholeText } from "./captions.js";
import type { Drawing, Item } from "./drawing.js";

/**
 * A key that is equal for drawings with the same meaning. Fold marks and guard marks are left out, since they depend on
 * code that is not shown.
 */
export function meaningOf({ participants, items }: Drawing): string {
  const columns = new Map(participants.map(({ id }, index) => [id, index]));
  const column = (id: string): number | string => columns.get(id) ?? id;
  const meaning = (item: Item): unknown[] => {
    if (item.kind === "stop") return [stopText(item)];
    if (item.kind === "note") return item.isSummary ? [] : [[item.over.map(column), item.lines.join(" ")]];
    if (item.kind === "box")
      return [[item.type, item.sections.map((each) => [wholeText(each.title), each.items.flatMap(meaning)])]];
    const { from, to, arrow, label, mark, times, role, inside } = item;
    const details = [mark !== "folded" && (mark ?? false), times, role !== "guard" && (role ?? false)];
    return [[column(from), column(to), arrow, label, details, inside.flatMap(meaning)]];
  };
  return JSON.stringify([participants.map(({ label, isActor }) => [label, isActor]), items.flatMap(meaning)]);
}
