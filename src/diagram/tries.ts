// Draws a `try` with a box only if that shows something: a handler's calls, or where a failure leads.
import { join, not, words, type Condition } from "../flow/conditions.js";
import type { Block, Step } from "../flow/model.js";
import { introduced } from "./captions.js";
import { optional, titleOf, type Arm } from "./choices.js";
import type { Item, Section, Stop } from "./drawing.js";
import { alwaysStops, areStops, escaping, ownStops, throwsFrom, under } from "./stops.js";

const NO_FAILURE = words("nothing fails");

/** Whether a failure inside this block leads anywhere but straight out of it. */
export function handlesFailure({ kind, form, branches }: Block): boolean {
  const onlyRethrows = ([first]: Step[]): boolean => first?.kind === "exit" && first.how === "throw" && !first.thrown;
  return (
    kind === "try" &&
    form !== "around" &&
    branches.slice(1).some(({ role, steps }) => (role === "catch" ? !onlyRethrows(steps) : steps.length > 0))
  );
}

/**
 * @param isNested Whether it is inside another `try`, whose handlers a failure would seem to reach if this had no box.
 */
export function drawTry({ folded, form }: Block, [tried, ...handlers]: Arm[], isNested: boolean): Item[] {
  const { items } = tried!;
  // Draw no box for a framework's error handling, since it is the same for every route.
  if (form === "around") return items;
  const caught = handlerOf(handlers.find(({ role }) => role === "catch"));
  const last = handlers.find(({ role, items: inside }) => role === "finally" && inside.length > 0);
  if (items.length === 0 && !caught?.items.length) return last?.items ?? [];
  const plain = last ? undefined : withoutBox(items, caught, folded === true, isNested);
  if (plain) return plain;

  const sections: Section[] = [{ title: titleOf(tried!), items }];
  if (caught) {
    const isSilent = caught.items.length === 0 && !caught.condition;
    const name = isSilent ? "try, and catch errors" : caught.label;
    const title = caught.only.length > 0 ? introduced(`${name} if`, join("all", caught.only)) : words(name);
    const section: Section = {
      title,
      items: isSilent ? items : caught.items,
      ...(caught.only.length === 0 && { role: "catch" }),
    };
    sections[isSilent ? 0 : 1] = section;
  }
  if (last) sections.push({ title: titleOf(last), items: last.items });
  return [{ kind: "box", type: "try", sections }];
}

interface Handler extends Arm {
  /** The conditions under which an error is handled, and not rethrown at once. */
  only: Condition[];
}

/** A `catch` as a handler, or `undefined` if it rethrows every error. */
function handlerOf(arm: Arm | undefined): Handler | undefined {
  if (!arm) return undefined;
  const only: Condition[] = [];
  for (const item of arm.items) {
    if (item.kind !== "stop" || !isRethrow(item) || item.loop) break;
    if (!item.when) return undefined;
    only.push(not(item.when));
  }
  return { ...arm, only, items: arm.items.slice(only.length) };
}

function isRethrow({ verb, what }: Stop): boolean {
  return verb === "throws" && !what;
}

/** Draws a handler as an ordinary branch. If it has only stops, its rethrows are left out. */
function handled({ condition, only, items }: Handler, failure: string): Item[] {
  return optional(
    join("all", [condition ?? words(failure), ...only]),
    areStops(items) ? escaping(items, isRethrow) : items,
  );
}

/**
 * The items with no box around them, if a failure skips none of them.
 * @param hidesStep Whether a step that is not drawn may fail before them.
 */
function withoutBox(
  items: Item[],
  caught: Handler | undefined,
  hidesStep: boolean,
  isNested: boolean,
): Item[] | undefined {
  if (!caught) return items;
  if (items.length === 0) return handled(caught, "an error is caught");
  const isSilent = caught.items.length === 0;
  if (isSilent && items.length === 1 && catchesAll(items[0]!)) return items;
  if (isSilent && areStops(items)) {
    if (caught.only.length > 0 && throwsFrom(items).length > 0) return undefined;
    const stops = escaping(items, ({ verb }) => verb === "throws");
    return stops.map((stop) => (hidesStep || !stop.when ? under([NO_FAILURE], stop) : stop));
  }
  // A handler that only throws leads to the outer handlers, as a failure would.
  const onlyThrows = alwaysStops(caught.items) && ownStops(caught.items).every(({ verb }) => verb === "throws");
  if (hidesStep || (isNested && !onlyThrows)) return undefined;
  if (isSilent) return isOneStep(items) ? items : undefined;
  const [call, other] = items;
  if (call?.kind !== "message" || other || call.inside.length > 0 || !areStops(caught.items)) return undefined;
  return [call, ...handled(caught, `${call.label} fails`)];
}

/**
 * Whether it is the box of a `try` whose `catch` swallows every error and shows nothing. A second such box adds
 * nothing.
 */
function catchesAll(item: Item): boolean {
  return item.kind === "box" && item.type === "try" && item.sections.length === 1 && item.sections[0]!.role === "catch";
}

/** Whether each path through the items is at most one arrow, or one chain of arrows, and throws nothing. */
function isOneStep(items: Item[]): boolean {
  const first = items.findIndex((item) => item.kind !== "note" && (item.kind !== "stop" || item.verb === "throws"));
  const [step, ...later] = first < 0 ? [] : items.slice(first);
  if (later.some((item) => item.kind !== "note" && !(item.kind === "message" && item.arrow === "reply"))) return false;
  if (step?.kind === "message") return step.arrow === "async" || isOneStep(step.inside);
  if (step?.kind !== "box") return step === undefined;
  const isBranching = step.type === "optional" || step.type === "choice";
  return isBranching && step.sections.every((section) => isOneStep(section.items));
}
