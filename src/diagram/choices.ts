// Draws a choice in as few boxes as keep its meaning.
import { asCases, casesOf, join, not, termsOf, words, sourceOf, type Condition } from "../flow/conditions.js";
import type { Block, Branch } from "../flow/model.js";
import { sourceTitle, wholeText } from "./captions.js";
import { box, type Item, type Section, type Stop } from "./drawing.js";
import type { ShapeOf } from "./shapes.js";
import { alwaysStops, areStops, under } from "./stops.js";

/** A branch and what it draws. */
export interface Arm extends Omit<Branch, "steps"> {
  items: Item[];
}

export function titleOf({ label, condition }: Arm): Condition {
  return condition ?? sourceTitle(label);
}

const OTHERWISE = words("otherwise");

export function drawChoice({ form }: Block, branches: Arm[], shapeOf: ShapeOf): Item[] {
  const isComplete = form === "dispatch" || branches.at(-1)!.role === "otherwise";
  const isAlike = ({ items, condition }: Arm): boolean =>
    condition?.kind !== "words" && shapeOf(items) === shapeOf(branches[0]!.items);
  if (isComplete && branches.every(isAlike)) return branches[0]!.items;
  if (form === "select") return asBox(branches.map(({ label, items }) => ({ title: words(label), items })));

  const arms = joinAlike(
    branches.map((arm) => ({ ...arm, condition: testOf(arm, form) })),
    shapeOf,
  );
  const drawnCount = arms.filter(({ items }) => !areStops(items)).length;
  const before: Item[] = [];
  const sections: Section[] = [];
  /** The tests of the arms that have no section and do not always stop. */
  const skipped: Condition[] = [];
  /** The `skipped` tests, and those of the arms that have a section. */
  const passed: Condition[] = [];
  const given = (earlier: Condition[], { condition, role }: Arm): Condition[] => {
    if (role === "otherwise") return condition ? [condition] : earlier.map(not);
    return [...earlier.filter((test) => !form && !excludes(test, condition!)).map(not), condition!];
  };
  let hasGap = !isComplete;
  for (const arm of arms) {
    const { items, condition, role } = arm;
    if (areStops(items) && (items.length === 0 || sections.length === 0 || drawnCount === 1)) {
      before.push(...items.map((stop) => under(given(passed, arm), stop)));
      if (alwaysStops(items)) continue;
      hasGap = true;
      if (condition) skipped.push(condition);
    } else {
      const tests = given(skipped, arm);
      const title = tests.length > 0 ? join("all", tests) : OTHERWISE;
      // An author's label for an `else` is always shown.
      hasGap ||= role === "otherwise" && condition !== undefined;
      sections.push({ title, items, ...(role === "otherwise" && { role }) });
    }
    if (condition) passed.push(condition);
  }
  // If every other arm stops, the remaining one needs no box.
  return [...before, ...(sections.length === 1 && !hasGap ? sections[0]!.items : asBox(sections))];
}

function testOf({ label, role, condition }: Arm, form: Block["form"]): Condition | undefined {
  if (!condition) return role === "otherwise" ? undefined : words(label);
  return form === "switch" ? asCases(condition) : condition;
}

/** Merges consecutive arms that draw the same items. */
function joinAlike(arms: Arm[], shapeOf: ShapeOf): Arm[] {
  const joined: Arm[] = [];
  for (const arm of arms) {
    const last = joined.at(-1);
    if (last && arm.role !== "otherwise" && shapeOf(last.items) === shapeOf(arm.items))
      last.condition = join("any", [last.condition!, arm.condition!]);
    else joined.push(arm);
  }
  return joined;
}

/** Whether the two cannot both hold, as they match one subject with different constants. */
function excludes(a: Condition, b: Condition): boolean {
  const [first, second] = [casesOf(a), casesOf(b)];
  if (!first || !second || sourceOf(first.subject) !== sourceOf(second.subject)) return false;
  const values = [...first.values, ...second.values];
  return values.every(({ isConstant }) => isConstant) && new Set(values.map(({ text }) => text)).size === values.length;
}

function asBox(sections: Section[]): Item[] {
  const [only, other] = sections;
  if (!only) return [];
  return other ? [{ kind: "box", type: "choice", sections }] : optional(only.title, only.items);
}

/** An optional box. Nested `if`s with nothing else between them become one box. */
export function optional(title: Condition, items: Item[]): Item[] {
  if (areStops(items)) return items.map((stop) => under([title], stop));
  const [inner, other] = items;
  if (inner?.kind !== "box" || other || (inner.type !== "optional" && inner.type !== "guard"))
    return [box(alwaysStops(items) ? "guard" : "optional", title, items)];
  const [section] = inner.sections as [Section];
  return [box(inner.type, join("all", [title, section.title]), section.items)];
}

/**
 * Rewrites the stops that skip the rest of a block, by making that rest a branch. Such a stop would otherwise seem to
 * skip what follows the block too.
 */
export function withoutSkips(items: Item[], target: string): Item[] {
  const isSkip = (item: Item | undefined): boolean => item?.kind === "stop" && item.target === target && !item.loop;
  const at = items.findIndex((item) =>
    item.kind === "box" ? item.type === "guard" && isSkip(item.sections[0]!.items.at(-1)) : isSkip(item),
  );
  const skip = items[at];
  if (skip?.kind !== "stop" && skip?.kind !== "box") return withoutLastSkips(items, target);
  const [before, rest] = [items.slice(0, at), withoutSkips(items.slice(at + 1), target)];
  if (skip.kind === "stop") return [...before, ...(skip.when ? optional(not(skip.when), rest) : [])];
  const [{ title, items: taken }] = skip.sections as [Section];
  const first = { title, items: withoutSkips(taken, target) };
  const others: Section[] = rest.length > 0 ? [{ title: OTHERWISE, role: "otherwise", items: rest }] : [];
  return [...before, ...asBox([first, ...others])];
}

/**
 * `a && check()` gives a box for the call, and then a step with the whole condition. That step goes into the box,
 * so that the first part of the condition is said once.
 */
export function withSharedTests(items: Item[]): Item[] {
  const joined: Item[] = [];
  for (const item of items) {
    const last = joined.at(-1);
    const section = last?.kind === "box" && last.type === "optional" ? last.sections[0]! : undefined;
    const rest = section && restOf(item, section);
    if (rest) section.items = withSharedTests([...section.items, rest]);
    else joined.push(item);
  }
  return joined;
}

/**
 * The item without the tests in the section's title. It applies only if the section draws nothing but calls from the
 * item's other tests.
 */
function restOf(item: Item, { title, items }: Section): Item | undefined {
  const isOptional = item.kind === "box" && (item.type === "optional" || item.type === "guard");
  const test = isOptional ? item.sections[0]!.title : item.kind === "stop" && !item.loop ? item.when : undefined;
  const made = title.kind === "all" ? title.of.length : 1;
  if (test?.kind !== "all" || test.of.length <= made) return undefined;
  if (wholeText(join("all", test.of.slice(0, made))) !== wholeText(title)) return undefined;
  const rest = join("all", test.of.slice(made));
  const calls = new Set(termsOf(rest).map(({ call }) => call));
  if (!items.every((each) => each.kind === "message" && calls.has(each.label))) return undefined;
  return item.kind === "box" ? box(item.type, rest, item.sections[0]!.items) : { ...(item as Stop), when: rest };
}

/** Nothing follows the branches of a block's last choice, so a stop in one only skips the rest of that branch. */
function withoutLastSkips(items: Item[], target: string): Item[] {
  const last = items.at(-1);
  if (last?.kind !== "box" || last.type !== "choice") return items;
  const sections = last.sections.map((section) => ({ ...section, items: withoutSkips(section.items, target) }));
  return items.with(-1, { ...last, sections });
}
