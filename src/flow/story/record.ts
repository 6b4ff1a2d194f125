// A story is chosen once. Its page keeps the choice as a few lines, one fact to a line so that they merge well.
import { compareText, groupBy, remember } from "../../base/collections.js";
import type { Call } from "../model.js";
import { inView, isOpen, type Choice, type Showing } from "./choice.js";
import { canGoThrough } from "./prune.js";
import { acts, EARLY, keyOf, type Beat, type Tree } from "./tree.js";

/** What a page holds of a story. */
export interface Told {
  record: string[];
  /** The labels of its arrows. */
  labels: string[];
  /** The labels of those that are folded, and of the guards. */
  folded: string[];
  guards: string[];
}

export interface Record {
  /** `all` is whole, with the inside of its helpers. A number is the budget that it was cut to. */
  extent: "whole" | "all" | number;
  /** The view's own `budget`, if a story that is whole was chosen under one. */
  within?: number;
  mergesGuards: boolean;
  opened: Map<string, Showing>;
  /** The calls of open functions that were left out. */
  omitted: Map<string, { kind: string; times: number }>;
  merged: Map<string, string>;
}

/** An effect or a guard that was left out, and whose count in the code has changed. */
export interface Omission {
  caller: string;
  name: string;
  kind: string;
  /** Whether it is on a path that leaves early. */
  isEarly: boolean;
  before: number;
  now: number;
}

const WATCHED = new Set(["write", "send", "read", "guard", "around"]);

export function printRecord({ extent, within, mergesGuards, opened, omitted, merged }: Record): string[] {
  const lines = [
    ...[...opened].map(([key, showing]) => `${showing} ${key}`),
    ...[...omitted].map(([key, { kind, times }]) => `omit ${kind} ${key}${times > 1 ? ` ×${times}` : ""}`),
    ...[...merged].map(([id, folder]) => `merge ${id} into ${folder}/`),
  ];
  const head =
    typeof extent === "number"
      ? `story cut to ${extent}${mergesGuards ? ", guards merged" : ""}`
      : `story ${extent}${within ? ` within ${within}` : ""}`;
  return [head, ...lines.toSorted(compareText)];
}

export function parseRecord(lines: string[]): Record | undefined {
  const [, whole, within, budget, guards] =
    lines
      .map((line) => /^story (?:(whole|all)(?: within (\d+))?|cut to (\d+)(, guards merged)?)$/.exec(line))
      .find(Boolean) ?? [];
  if (!whole && !budget) return undefined;
  const record: Record = {
    extent: (whole as "whole" | "all" | undefined) ?? Number(budget),
    within: within ? Number(within) : undefined,
    mergesGuards: guards !== undefined,
    opened: new Map(),
    omitted: new Map(),
    merged: new Map(),
  };
  for (const line of lines) {
    const [, showing, opened] = /^(open|through) (.+)$/.exec(line) ?? [];
    const [, kind, omitted, times = 1] = /^omit (\w+) (.+?)(?: ×(\d+))?$/.exec(line) ?? [];
    const [, id, folder] = /^merge (.+) into (.*)\/$/.exec(line) ?? [];
    if (opened) record.opened.set(opened, showing as Showing);
    if (omitted) record.omitted.set(omitted, { kind: kind!, times: Number(times) });
    if (id) record.merged.set(id, folder!);
  }
  return record;
}

/** Whether a page has an arrow with a call's label, also where that says whose the call is. */
export function drawnIn(labels: string[]): (call: { step: Call }) => boolean {
  const known = new Set(
    labels.flatMap((label) => [label, ...[...label.matchAll(/\./g)].map(({ index }) => label.slice(index + 1))]),
  );
  return ({ step }) => known.has(step.label);
}

/** A key's caller, unless that is the entry, and its callee. */
export function splitKey(key: string): string[] {
  return key.split(/ > (?!.* > )/);
}

function withoutEarly(name: string): string {
  return name.endsWith(EARLY) ? name.slice(0, -EARLY.length) : name;
}

/** How many places in the code these calls stand for. */
function timesOf(beats: Beat[]): number {
  return new Set(beats.map(({ facts }) => facts.call.usage?.().id)).size;
}

export function recordOf(tree: Tree, choice: Choice, budget: number, wasDrawn: (beat: Beat) => boolean): Record {
  const record: Record = {
    extent: budget,
    mergesGuards: choice.mergesGuards,
    opened: new Map(),
    omitted: new Map(),
    merged: choice.merged,
  };
  for (const [key, same] of groupBy(inView(choice, tree.top), (beat) => beat.key)) {
    const [beat] = same;
    const kind = WATCHED.has(beat.kind) ? beat.kind : "call";
    if (isOpen(choice, beat)) record.opened.set(key, choice.calls.get(key)!);
    else if (!choice.calls.has(key) && same.some((each) => acts(each) || wasDrawn(each)))
      record.omitted.set(key, { kind, times: kind === "call" ? 1 : timesOf(same) });
  }
  return record;
}

/** The choice that a record makes of today's code. A new call in an open function appears, unless it only computes. */
export function followRecord(
  tree: Tree,
  record: Record,
  wasDrawn: (beat: Beat) => boolean,
): { choice: Choice; omissions: Omission[] } {
  // Two open functions may have one name, and then share the record's lines. What either of them has is not gone.
  const { choice } = followOnce(tree, record, wasDrawn, () => true);
  const present = new Set(inView(choice, tree.top).map(({ key }) => key));
  return followOnce(tree, record, wasDrawn, (key) => present.has(key));
}

function followOnce(
  tree: Tree,
  record: Record,
  wasDrawn: (beat: Beat) => boolean,
  isPresent: (key: string) => boolean,
): { choice: Choice; omissions: Omission[] } {
  const choice: Choice = { calls: new Map(), merged: record.merged, mergesGuards: record.mergesGuards };
  /** The calls that stand for each omitted key of an open function. */
  const omitted = new Map<string, { caller: string; name: string; beats: Beat[] }>();
  const omit = (caller: string, name: string, beats: Beat[]): void =>
    void remember(omitted, keyOf(caller, name), () => ({ caller, name, beats: [] })).beats.push(...beats);
  const recorded = groupBy([...record.opened.keys(), ...record.omitted.keys()].map(splitKey), (parts) =>
    parts.length > 1 ? parts[0]! : "",
  );

  /** @param caller What the record calls the function that makes these calls. */
  function follow(beats: Beat[], caller: string): void {
    const byName = groupBy(beats, ({ name, key }) => (key.endsWith(EARLY) ? name + EARLY : name));
    const gone = (recorded.get(caller) ?? [])
      .map((parts) => parts.at(-1)!)
      .filter((name) => !byName.has(name) && !isPresent(keyOf(caller, name)));
    const isKnown = (name: string): boolean =>
      record.opened.has(keyOf(caller, name)) || record.omitted.has(keyOf(caller, name));
    for (const [name, same] of byName) {
      const [beat] = same;
      const recordedName = (isKnown(name) || !same.some(acts) ? undefined : takeFormerName(beat, gone, caller)) ?? name;
      const key = keyOf(caller, recordedName);
      const showing = record.opened.get(key) ?? (beat.kind === "inline" && acts(beat) ? "through" : undefined);
      if (record.omitted.has(key)) omit(caller, recordedName, same);
      else if (showing) {
        choice.calls.set(beat.key, showing === "through" && canGoThrough(beat) ? "through" : "open");
        follow(
          same.flatMap(({ children }) => children),
          withoutEarly(recordedName),
        );
      } else if (same.some((each) => acts(each) || wasDrawn(each)) && !choice.calls.has(beat.key))
        choice.calls.set(beat.key, "folded");
    }
    for (const name of gone) omit(caller, name, []);
  }

  /** A call that is new where another has gone is taken to be that one: renamed, or moved onto or off an early path. */
  function takeFormerName(beat: Beat, gone: string[], caller: string): string | undefined {
    const isRenamed = (name: string): boolean => {
      const omission = record.omitted.get(keyOf(caller, name));
      // Only the class of a call that is still drawn can have been renamed.
      if (wasDrawn(beat))
        return !omission && withoutEarly(name).replace(/^.*\./, "") === beat.name.replace(/^.*\./, "");
      return !omission || (omission.kind === "call" && !WATCHED.has(beat.kind));
    };
    const moved = gone.findIndex((name) => withoutEarly(name) === beat.name);
    const at = moved >= 0 || !beat.facts.target.routine ? moved : gone.findIndex(isRenamed);
    return at < 0 ? undefined : gone.splice(at, 1)[0];
  }

  follow(tree.top, "");
  const omissions = [...omitted].flatMap(([key, { caller, name, beats }]): Omission[] => {
    const { kind = "", times: before = 0 } = record.omitted.get(key) ?? {};
    const now = timesOf(beats);
    const isEarly = name.endsWith(EARLY);
    return WATCHED.has(kind) && now !== before
      ? [{ caller, name: withoutEarly(name), kind, isEarly, before, now }]
      : [];
  });
  return { choice, omissions };
}
