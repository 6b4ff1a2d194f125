// Opens, folds or hides a call of a story, with the fewest options that do it.
import { SeqdocError } from "../../base/error.js";
import type { View } from "../../config/view.js";
import type { Cache } from "../../engine/cache.js";
import type { Traced } from "../../flow/analysis.js";
import { allCalls, type Call } from "../../flow/model.js";
import type { OptionKey } from "../../flow/options.js";
import { callName, type Change, type Story } from "./addresses.js";

export async function changeView(
  cache: Cache,
  trace: (view: View) => Promise<Traced>,
  view: View,
  { how, call }: NonNullable<Story["change"]>,
): Promise<View> {
  async function keyOf(name: string): Promise<string> {
    const [, file, line] = /^(.+):(\d+)$/.exec(name) ?? [];
    return (file && (await cache.ask("anonymousKey", { file, line: Number(line) }))) || name;
  }
  const callsIn = async (each: View): Promise<Call[]> => allCalls((await trace(each)).flow.steps);
  const isIt = (each: Call): boolean => callName(each) === call;

  const all = await callsIn(view);
  // This may be empty, since a page keeps the story that was chosen for it, which may differ from a fresh one.
  const before = all.filter(isIt);
  const key = await keyOf(call);

  /**
   * The view without the `expand` keys for this call and those inside it. They would keep it open, or show its calls
   * elsewhere.
   */
  async function closed(): Promise<View> {
    const inside = new Set(before.flatMap(({ steps }) => allCalls(steps)));
    const outside = new Set(all.filter((each) => !inside.has(each)).map(callName));
    const gone = [...inside].flatMap((each) => callName(each) ?? []).filter((name) => !outside.has(name));
    const names = await Promise.all([call, ...gone].map(keyOf));
    const keys = (view.expand ?? []).filter((each) => names.some((name) => `.${name}`.endsWith(`.${each}`)));
    return without(
      view,
      keys.map((each) => ({ option: "expand", key: each })),
    );
  }

  const unfolded = without(view, [{ option: "leaf", key }]);
  const candidates = {
    open: async () => [unfolded, withKey(unfolded, "expand", key)],
    fold: async () => [await closed(), withKey(await closed(), "leaf", key)],
    hide: async () => [withKey(without(await closed(), [{ option: "leaf", key }]), "hide", key)],
  };
  for (const candidate of await candidates[how]())
    if (IS_DONE[how](before, (await callsIn(candidate)).filter(isIt))) return candidate;
  throw new SeqdocError(`\`${key}\` ${FAILURES[how]}`);
}

const shownIn = (calls: Call[]): number => allCalls(calls).length - calls.length;
const foldedAmong = (calls: Call[]): number => calls.filter(({ folded }) => folded).length;

const IS_DONE: Record<Change, (before: Call[], after: Call[]) => boolean> = {
  open: (before, after) =>
    after.length > 0 && (shownIn(after) > shownIn(before) || foldedAmong(after) < foldedAmong(before)),
  fold: (before, after) =>
    (after.length > 0 || before.length === 0) && after.every(({ steps }) => steps.every(({ kind }) => kind === "note")),
  hide: (_before, after) => after.length === 0,
};

const FAILURES: Record<Change, string> = {
  open: "has no more that can be drawn here. Open its story to see the rest.",
  fold: "cannot be folded here.",
  hide: "cannot be hidden, since its arrow stands for several calls.",
};

function withKey(view: View, option: "expand" | "leaf" | "hide", key: string): View {
  return { ...view, [option]: [...new Set([...(view[option] ?? []), key])] };
}

/** Removes keys from a view, and any option that this leaves empty. */
export function without(view: View, keys: OptionKey[]): View {
  const options = Object.entries(view).flatMap(([option, value]) => {
    const isKept = (key: unknown): boolean => !keys.some((each) => each.option === option && each.key === key);
    if (typeof value !== "object") return isKept(value) ? [[option, value]] : [];
    const kept = Array.isArray(value)
      ? value.flatMap((each): unknown[] => {
          if (typeof each === "string") return isKept(each) ? [each] : [];
          if (!each.of) return isKept(each.label) ? [each] : [];
          return each.of.some(isKept) ? [{ ...each, of: each.of.filter(isKept) }] : [];
        })
      : Object.fromEntries(Object.entries(value).filter(([key]) => isKept(key)));
    return Object.keys(kept).length > 0 ? [[option, kept]] : [];
  });
  return Object.fromEntries(options);
}
