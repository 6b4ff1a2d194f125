// Gives a `try` a box only where the box tells something: a handler's calls, or that a throw is caught.
import { join, not, words, type Condition } from "../flow/conditions.js";
import { introduced } from "./captions.js";
import { optional, titleOf, type Arm } from "./choices.js";
import type { Item, Section, Stop } from "./drawing.js";
import { areStops, escaping, throwsFrom } from "./stops.js";

export function drawTry([tried, ...handlers]: Arm[]): Item[] {
  const { items } = tried!;
  const caught = handlerOf(handlers.find(({ role }) => role === "catch"));
  const last = handlers.find(({ role, items: inside }) => role === "finally" && inside.length > 0);
  if (items.length === 0) return [...(caught ? handled(caught, "an error is caught") : []), ...(last?.items ?? [])];
  const plain = last ? undefined : withoutBox(items, caught);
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
  /** What must hold of an error for it not to be passed on at once. */
  only: Condition[];
}

/** Nothing, for a `catch` that passes every error on. */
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

/** A handler as an ordinary branch. That an error goes on is then not worth a word. */
function handled({ condition, only, items }: Handler, failure: string): Item[] {
  return optional(
    join("all", [condition ?? words(failure), ...only]),
    areStops(items) ? escaping(items, isRethrow) : items,
  );
}

function withoutBox(items: Item[], caught: Handler | undefined): Item[] | undefined {
  if (!caught) return items;
  if (caught.items.length === 0) {
    if (throwsFrom(items).length === 0) return items;
    return areStops(items) && caught.only.length === 0 ? escaping(items, ({ verb }) => verb === "throws") : undefined;
  }
  const [call, other] = items;
  if (call?.kind !== "message" || other || call.inside.length > 0 || !areStops(caught.items)) return undefined;
  return [call, ...handled(caught, `${call.label} fails`)];
}
