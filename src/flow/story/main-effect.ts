// Finds an entry's main write. An entry that writes nothing has a main send, or else a main read.
import { sortedByEach } from "../../base/collections.js";
import { ACTOR_ID } from "../model.js";
import { isCheck, isHandedOver, isLookUp, isSeeThrough } from "./shape.js";
import { conditionsOn, isFailure, leavesEarly, wayTo, type StoryNode, type Tree } from "./tree.js";

/** Words in the name of a table or a function that mark a write as bookkeeping. */
const BOOKKEEPING = new Set(
  "audit activity log event metric analytic telemetry track history limit lock cache cached".split(" "),
);

/** A call under more conditions than this is a special case. */
export const FEW_CONDITIONS = 2;

/** The kind of change that an entry's method or name implies. */
const CHANGES = [
  [/delete|remove|destroy/i, "delete"],
  [/^(PUT|PATCH) |update/i, "update"],
] as const;

/** @param entry The entry's label and name. */
export function mainEffect({ all }: Tree, entry: string): StoryNode | undefined {
  const named = wordsOf(entry);
  const asked = CHANGES.find(([verbs]) => verbs.test(entry))?.[1];
  const effects = all.filter(
    (node) =>
      node.step.effect &&
      node.step.to !== ACTOR_ID &&
      wayTo(node).every((each) => !each.step.via && each.facts.target.form !== "accessor" && !isHandedOver(each)) &&
      (node.step.effect.action === "write" || conditionsOn(node) <= FEW_CONDITIONS),
  );
  /** The penalties of an effect, most important first. */
  const faultsOf = (node: StoryNode): (number | boolean)[] => {
    const way = wayTo(node);
    const { system, action, change, subject = "" } = node.step.effect!;
    return [
      action !== "write",
      way.some(({ blocks }) => blocks.some(isFailure)),
      way.some(isCheck),
      action === "unknown" && !subject,
      action === "read",
      node.facts.target.isPresumed === true,
      way.some((each) => isBookkeeping(each, named) || (each !== node && (each.hasSubject || isLookUp(each)))),
      system !== "database",
      asked !== undefined && change !== undefined && change !== asked,
      !wordsOf(subject).some((word) => named.includes(word)),
      way.some(({ blocks }) => blocks.some(leavesEarly)),
      conditionsOn(node),
      node.parent?.step.effect !== undefined,
      change !== "create",
      way.filter((each) => !isSeeThrough(each)).length,
      // Prefer the last read, since earlier ones usually identify the user.
      action === "read" ? -effects.indexOf(node) : 0,
    ];
  };
  return sortedByEach(effects, faultsOf)[0];
}

/**
 * The calls on the path to the main effect that are the entry's own work. If the effect has no subject, it is a general
 * helper's, and only the first call counts.
 */
export function mainLineTo(main: StoryNode): StoryNode[] {
  const way = wayTo(main);
  const isGeneral = main.step.effect!.subject === undefined;
  return isGeneral ? way.slice(0, way.findIndex((node) => !isSeeThrough(node)) + 1) : way;
}

/** @param named The words of the entry's name. A write that shares one of them is not bookkeeping. */
export function isBookkeeping({ step }: StoryNode, named: string[] = []): boolean {
  const words = wordsOf(step.effect ? (step.effect.subject ?? "") : step.callee);
  return step.effect?.action !== "send" && words.some((word) => BOOKKEEPING.has(word) && !named.includes(word));
}

/** Splits text into lower-case, singular words, so that `POST /categories` and `insert post_category` share one. */
export function wordsOf(text: string): string[] {
  const words = text.replace(/^[A-Z]+ /, "").match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];
  return words.map((word) => word.toLowerCase().replace(/ies$/, "y").replace(/s$/, ""));
}
