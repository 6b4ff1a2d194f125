import picomatch from "picomatch";
import { remember } from "../base/collections.js";
import { fillsIn } from "../base/printed-code.js";
import { WITHHELD } from "../base/secrets.js";
import { oneLine } from "../base/words.js";
import type { View } from "../config/view.js";
import type { CallOp, Target } from "./code.js";
import { sourceOf, termsOf, type Condition } from "./conditions.js";

type ListOption = "hide" | "leaf" | "expand" | "choice";
type WordsOption = "labels" | "replies" | "notes" | "calls";

export type Words = Partial<Record<WordsOption, string>>;

export interface OptionKey {
  option: keyof View;
  key: string;
}

/** How a flow is traced, beside its view. */
export interface FlowOptions {
  /** Whether to say why each call goes to its target, and why one is left out. */
  explain?: boolean;
  /** The story's Mermaid on the page. Without it, the story is chosen afresh. */
  held?: string;
  /** The keys to report if they match nothing. Proving that needs a search of the whole flow. */
  keys?: OptionKey[];
}

/** A region's options on top of the defaults: lists and maps add up, other values are replaced. */
export function mergeViews(defaults: View, own: View): View {
  const merged: Record<string, unknown> = { ...defaults };
  for (const [option, value] of Object.entries(own)) {
    const base = merged[option];
    if (Array.isArray(value)) merged[option] = [...value, ...((base as unknown[] | undefined) ?? [])];
    else if (typeof value === "object") merged[option] = { ...(base as object | undefined), ...value };
    else if (value !== undefined) merged[option] = value;
  }
  return merged as View;
}

/** Whether the view is a story, which is so unless it sets `depth` or another `detail`. */
export function isStory({ depth, detail = "story" }: View): boolean {
  return depth === undefined && detail === "story";
}

/** Every key of `view` that should match something in the flow. */
export function keysOf(view: View): OptionKey[] {
  const lists = (["hide", "leaf", "expand", "choice"] as const).map((option) => [option, view[option] ?? []] as const);
  const maps = (["labels", "replies", "notes", "calls", "when", "bind", "given"] as const).map(
    (option) => [option, Object.keys(view[option] ?? {})] as const,
  );
  const lifelines = (view.participants ?? []).flatMap((entry) =>
    typeof entry === "string" ? [entry] : (entry.of ?? [entry.label]),
  );
  const keys = [...lists, ...maps, ["to", view.to ? [view.to] : []], ["participants", lifelines]] as const;
  return keys.flatMap(([option, names]) => names.map((key) => ({ option, key })));
}

/** Whether a story shows the call that this key names, wherever it lies. */
export function namesStep({ option }: OptionKey): boolean {
  return ["expand", "to", "labels", "replies", "notes", "calls"].includes(option);
}

export function hasOrdinals(view: View): boolean {
  return keysOf(view).some(({ key }) => splitOrdinal(key).ordinal !== undefined);
}

/** Answers what a view says about a call, and remembers which of its keys matched. */
export class Options {
  readonly #used = new Set<string>();
  readonly #seenCalls = new Map<string, number>();
  readonly #globs = new Map<string, (file: string) => boolean>();

  constructor(readonly view: View) {}

  use(option: keyof View, key: string): void {
    this.#used.add(`${option} ${key}`);
  }

  isUsed({ option, key }: OptionKey): boolean {
    return this.#used.has(`${option} ${key}`);
  }

  /** Whether some key with an ordinal, such as `save@2`, has not matched yet. */
  isCounting(): boolean {
    return keysOf(this.view).some((each) => splitOrdinal(each.key).ordinal !== undefined && !this.isUsed(each));
  }

  /** Whether a list option covers the call: by callee, owner, lifeline or path. */
  lists(option: ListOption, call: CallOp, target: Target): boolean {
    const matching = (this.view[option] ?? []).filter(
      (key) => namesCall(key, call, target) || this.covers(key, target),
    );
    for (const key of matching) this.use(option, key);
    return matching.length > 0;
  }

  covers(pattern: string, { owners, lifeline, declaration }: Target): boolean {
    if (owners.includes(pattern) || lifeline.label === pattern) return true;
    if (!declaration || !/[/*]|\.[cm]?[jt]sx?$/.test(pattern)) return false;
    const path = pattern.replace(/^\.\/|\/$/g, "");
    const isMatch = remember(this.#globs, path, () => picomatch([path, `${path}/**`], { dot: true }));
    return declaration.file === path || isMatch(declaration.file);
  }

  isDestination(call: CallOp, target: Target): boolean {
    const { to } = this.view;
    if (!to || !(namesCall(to, call, target) || this.covers(to, target))) return false;
    this.use("to", to);
    return true;
  }

  /**
   * The view's text for this call. Call it once for each call, in order, since it counts them for keys such as
   * `name@2`.
   */
  wordsFor(call: CallOp, target: Target): Words {
    const found: Words = {};
    for (const option of ["labels", "replies", "notes", "calls"] as const) {
      for (const [key, words] of Object.entries(this.view[option] ?? {})) {
        const { name, ordinal } = splitOrdinal(key);
        if (!namesCall(name, call, target)) continue;
        const count = (this.#seenCalls.get(`${option} ${key}`) ?? 0) + 1;
        this.#seenCalls.set(`${option} ${key}`, count);
        if (ordinal !== undefined && ordinal !== count) continue;
        this.use(option, key);
        if (ordinal !== undefined || !(option in found)) found[option] = words;
      }
    }
    return found;
  }

  /** The words for a branch or loop. A key may differ from the source in spacing, quotes and a leading keyword. */
  condition(label: string, condition?: Condition): string {
    const { when = {} } = this.view;
    const keys = Object.keys(when);
    const key =
      keys.find((each) => loosely(each) === loosely(label)) ?? keys.find((each) => spellsOut(each, label, condition));
    if (key === undefined) return label;
    this.use("when", key);
    return when[key]!;
  }
}

function loosely(condition: string): string {
  return oneLine(condition)
    .replace(/^((once, then )?while|for each|case) /, "")
    .replace(/['`]/g, '"')
    .replace(/[ ()]/g, "");
}

/**
 * Whether a key is the label with its withheld parts filled in. If there is a condition, they must match its source.
 */
function spellsOut(key: string, label: string, condition: Condition | undefined): boolean {
  const written = loosely(key);
  if (!fillsIn(written, loosely(label))) return false;
  const terms = condition && !key.includes(WITHHELD) ? termsOf(condition) : [];
  return terms.every((term) => sourceOf(term) === term.text || written.includes(loosely(sourceOf(term))));
}

export function splitOrdinal(key: string): { name: string; ordinal?: number } {
  const [, name, ordinal] = /^(.+)@(\d+)$/.exec(key) ?? [];
  return name ? { name, ordinal: Number(ordinal) } : { name: key };
}

/** Splits `path/to/file.ts#name`. The `#` of a private name, as in `Class.#name`, is not a separator. */
export function splitSymbol(symbol: string): { file?: string; name: string } {
  const [, file, name] = /^(.+?\.[cm]?[jt]sx?)#(.*)$/.exec(symbol) ?? [];
  return file ? { file: file.replaceAll("\\", "/").replace(/^\.\//, ""), name: name! } : { name: symbol };
}

export function namesCall(key: string, call: Pick<CallOp, "name">, target: Target): boolean {
  const { file, name } = splitSymbol(key);
  if (file && !`/${target.declaration?.file}`.endsWith(`/${file}`)) return false;
  if (name === target.callee || name === target.name || name === call.name) return true;
  const own = file && name.includes("(") ? target.anonymousName?.() : undefined;
  if (own && (name === own || name === splitOrdinal(own).name)) return true;
  return name.endsWith(`.${target.name}`) && target.owners.includes(name.slice(0, -target.name.length - 1));
}
