// A story is chosen once, and its page records the choice. Each line holds one fact, so that git merges them well.
import { compareText, groupBy } from "../../base/collections.js";
import type { Call } from "../model.js";
import { CALLER, inView, type Choice, type Showing } from "./choice.js";
import { canGoThrough } from "./prune.js";
import { acts, ancestorsOf, EARLY, keyOf, type StoryNode, type Tree } from "./tree.js";

const NOTES_REFUSALS = "story notes refusals";
const REWORDED = "story reworded";

/** What a page holds of a story. */
export interface StoryRecord {
  record: string[];
  /** The labels of its arrows. */
  labels: string[];
  hasFolded: boolean;
}

export interface RecordedChoice {
  /**
   * `whole` is the uncut flow, and `all` also shows the inside of its helpers. A number is the budget that it was cut
   * to.
   */
  extent: "whole" | "all" | number;
  /** The view's own `budget`, if a story that is whole was chosen under one. */
  within?: number;
  mergesGuards: boolean;
  opened: Map<string, Showing>;
  /** The calls of open functions that were left out. */
  omitted: Set<string>;
  merged: Map<string, string>;
  /** The functions on the path to a far write. */
  reached?: string[];
  /** Whether refusals are notes with their status. Older pages draw each as it is written. */
  notesRefusals?: boolean;
  /** Whether errors have their codes, redirects their destinations, and routes their lifelines' names. Older pages have none. */
  isReworded?: boolean;
}

export function printRecord({
  extent,
  within,
  mergesGuards,
  opened,
  omitted,
  merged,
  reached = [],
  notesRefusals,
  isReworded,
}: RecordedChoice): string[] {
  const lines = [
    ...[...opened].map(([key, showing]) => `${showing} ${key}`),
    ...[...omitted].map((key) => `skip ${key}`),
    ...[...merged].map(([id, folder]) => `merge ${id} into ${folder === CALLER ? CALLER : `${folder}/`}`),
    ...(notesRefusals ? [NOTES_REFUSALS] : []),
    ...(isReworded ? [REWORDED] : []),
    ...[...new Set(reached)].map((callee) => `reach ${callee}`),
  ];
  const head =
    typeof extent === "number"
      ? `story cut to ${extent}${mergesGuards ? ", guards merged" : ""}`
      : `story ${extent}${within ? ` within ${within}` : ""}`;
  return [head, ...lines.toSorted(compareText)];
}

export function parseRecord(lines: string[]): RecordedChoice | undefined {
  const [, whole, within, budget, guards] =
    lines
      .map((line) => /^story (?:(whole|all)(?: within (\d+))?|cut to (\d+)(, guards merged)?)$/.exec(line))
      .find(Boolean) ?? [];
  if (!whole && !budget) return undefined;
  const record: RecordedChoice = {
    extent: (whole as "whole" | "all" | undefined) ?? Number(budget),
    within: within ? Number(within) : undefined,
    mergesGuards: guards !== undefined,
    opened: new Map(),
    omitted: new Set(),
    merged: new Map(),
    notesRefusals: lines.includes(NOTES_REFUSALS),
    isReworded: lines.includes(REWORDED),
    reached: lines.flatMap((line) => /^reach (.+)$/.exec(line)?.[1] ?? []),
  };
  for (const line of lines) {
    const [, showing, opened] = /^(open|through|shared|folded) (.+)$/.exec(line) ?? [];
    // Pages of format 2 have `omit`, with the call's kind and count.
    const [, omitted] = /^(?:skip|omit \w+) (.+?)(?: ×\d+)?$/.exec(line) ?? [];
    const [, id, folder] = /^merge (.+) into (?:(.*)\/|its caller)$/.exec(line) ?? [];
    if (opened) record.opened.set(opened, showing as Showing);
    if (omitted) record.omitted.add(omitted);
    if (id) record.merged.set(id, folder ?? CALLER);
  }
  return record;
}

/** Returns a test of whether a page has an arrow with a call's label, with or without an owner before it. */
export function drawnIn(labels: string[]): (call: { step: Call }) => boolean {
  const known = new Set(
    labels.flatMap((label) => [label, ...[...label.matchAll(/\./g)].map(({ index }) => label.slice(index + 1))]),
  );
  return ({ step }) => known.has(step.label);
}

/** A key's caller, unless that is the entry, and its callee. */
function splitKey(key: string): string[] {
  return key.split(/ > (?!.* > )/);
}

function withoutEarly(name: string): string {
  return name.endsWith(EARLY) ? name.slice(0, -EARLY.length) : name;
}

export function recordOf(
  tree: Tree,
  choice: Choice,
  budget: number,
  wasDrawn: (node: StoryNode) => boolean,
): RecordedChoice {
  const record: RecordedChoice = {
    extent: budget,
    mergesGuards: choice.mergesGuards,
    opened: new Map(),
    omitted: new Set(),
    merged: choice.merged,
  };
  for (const [key, same] of groupBy(inView(choice, tree.top), (node) => node.key)) {
    const [node] = same;
    const showing = choice.calls.get(key);
    // Record a folded literal too, since it would otherwise default to `through`.
    if (showing && (showing !== "folded" || (node.kind === "inline" && acts(node)))) record.opened.set(key, showing);
    else if (!choice.calls.has(key) && same.some((each) => acts(each) || wasDrawn(each))) record.omitted.add(key);
  }
  return record;
}

/** Applies a record to today's code. A new call in an open function appears, unless it only computes. */
export function followRecord(tree: Tree, record: RecordedChoice, wasDrawn: (node: StoryNode) => boolean): Choice {
  // Two open functions may have the same name, and so share the record's lines. A first pass finds the calls that
  // either still has.
  const choice = followOnce(tree, record, wasDrawn, () => true);
  const present = new Set(inView(choice, tree.top).map(({ key }) => key));
  return followOnce(tree, record, wasDrawn, (key) => present.has(key));
}

/** If the entry has been wrapped in a helper, the new call that makes most of the entry's former calls. */
function formerEntryIn(
  { top }: Tree,
  record: RecordedChoice,
  wasDrawn: (node: StoryNode) => boolean,
): StoryNode | undefined {
  const isKnown = (node: StoryNode): boolean =>
    [node.name, node.name + EARLY].some((key) => record.opened.has(key) || record.omitted.has(key)) || wasDrawn(node);
  const knownIn = (nodes: StoryNode[]): number => nodes.filter((node) => !node.step.via && isKnown(node)).length;
  const newAmong = (nodes: StoryNode[]): StoryNode[] =>
    nodes
      .filter((node) => acts(node) && !node.step.via && !isKnown(node))
      .flatMap((node) => [node, ...newAmong(node.children)]);
  if (knownIn(top) > 0) return undefined;
  const [best] = newAmong(top).toSorted((a, b) => knownIn(b.children) - knownIn(a.children));
  return best && knownIn(best.children) > 0 ? best : undefined;
}

function followOnce(
  tree: Tree,
  record: RecordedChoice,
  wasDrawn: (node: StoryNode) => boolean,
  isPresent: (key: string) => boolean,
): Choice {
  const choice: Choice = { calls: new Map(), merged: record.merged, mergesGuards: record.mergesGuards };
  const recorded = groupBy([...record.opened.keys(), ...record.omitted.keys()].map(splitKey), (parts) =>
    parts.length > 1 ? parts[0]! : "",
  );

  const formerEntry = formerEntryIn(tree, record, wasDrawn);
  const wrappers = new Set(formerEntry && [...ancestorsOf(formerEntry), formerEntry]);

  /** @param caller What the record calls the function that makes these calls. */
  function follow(nodes: StoryNode[], caller: string): void {
    const byName = groupBy(nodes, ({ name, key }) => (key.endsWith(EARLY) ? name + EARLY : name));
    const gone = ((nodes === tree.top && formerEntry ? undefined : recorded.get(caller)) ?? [])
      .map((parts) => parts.at(-1)!)
      .filter((name) => !byName.has(name) && !isPresent(keyOf(caller, name)));
    const isKnown = (name: string): boolean =>
      record.opened.has(keyOf(caller, name)) || record.omitted.has(keyOf(caller, name));
    for (const [name, same] of byName) {
      const [node] = same;
      if (same.some((each) => wrappers.has(each))) {
        choice.calls.set(node.key, node.kind === "inline" ? "through" : "open");
        follow(
          same.flatMap(({ children }) => children),
          same.includes(formerEntry!) ? "" : node.name,
        );
        continue;
      }
      const recordedName = (isKnown(name) || !same.some(acts) ? undefined : takeFormerName(node, gone, caller)) ?? name;
      const key = keyOf(caller, recordedName);
      const showing = record.opened.get(key) ?? (node.kind === "inline" && acts(node) ? "through" : undefined);
      if (record.omitted.has(key)) continue;
      if (showing === "shared" || showing === "folded") choice.calls.set(node.key, showing);
      else if (showing) {
        choice.calls.set(node.key, showing === "through" && canGoThrough(node) ? "through" : "open");
        follow(
          same.flatMap(({ children }) => children),
          withoutEarly(recordedName),
        );
      } else if (same.some((each) => acts(each) || wasDrawn(each)) && !choice.calls.has(node.key))
        choice.calls.set(node.key, "folded");
    }
  }

  /**
   * Matches a new call with a recorded one that is gone, assuming that it was renamed, or moved onto or off an early
   * path.
   */
  function takeFormerName(node: StoryNode, gone: string[], caller: string): string | undefined {
    const isRenamed = (name: string): boolean => {
      const omission = record.omitted.has(keyOf(caller, name));
      // If the page still draws the call's label, only its class can have been renamed.
      if (wasDrawn(node))
        return !omission && withoutEarly(name).replace(/^.*\./, "") === node.name.replace(/^.*\./, "");
      return !omission || node.kind === "leads" || node.kind === "command";
    };
    const moved = gone.findIndex((name) => withoutEarly(name) === node.name);
    const at = moved >= 0 || !node.facts.target.routine ? moved : gone.findIndex(isRenamed);
    return at < 0 ? undefined : gone.splice(at, 1)[0];
  }

  follow(tree.top, "");
  return choice;
}
