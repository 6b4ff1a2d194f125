// Which of a call's targets are drawn, and what their branches are called.
import { LIMITS } from "../base/limits.js";
import type { CallOp, Target } from "./code.js";
import type { Expansion } from "./expansion.js";

export function branchLabel(target: Target, all: Target[]): string {
  if (target.form === "unknown") return "something else";
  const isTelling = (owner: string | undefined): boolean =>
    all.filter((other) => other.owners[0] === owner).length === 1;
  if (target.form === "method" && isTelling(target.owners[0])) return target.owners[0]!;
  const namesakes = all.filter(({ callee }) => callee === target.callee);
  if (namesakes.length === 1 && !target.isAnonymous) return target.callee;
  const neighbours = namesakes.filter(({ lifeline }) => lifeline.label === target.lifeline.label);
  const ordinal = neighbours.length > 1 ? ` ${neighbours.indexOf(target) + 1}` : "";
  return `${target.isAnonymous ? "function" : target.callee}${ordinal} in ${target.lifeline.label}`;
}

export function chooseTargets(state: Expansion, call: CallOp): Target[] {
  const all = (bound(state, call) ?? call.targets).flatMap((target) => unwrapped(state, call, target));
  const targets = asOneEffect(all) ?? all;
  const { detail, to } = state.options.view;
  // The limit is only for display, so it does not apply to `detail: all` or to a search with `to`.
  if (targets.length <= LIMITS.targets || (detail === "all" && !state.explorer) || to !== undefined) return targets;
  const why = (): string =>
    `it has ${targets.length} possible targets: ${targets.map(({ callee }) => callee).join(", ")}`;
  return [{ ...call.declared(), why, isSeveral: targets.every(({ form }) => form !== "unknown") }];
}

/** One effect whose subject is known on only some paths is still certain, so the doubt goes in its label. */
function asOneEffect(targets: Target[]): Target[] | undefined {
  const [named, other] = targets.filter(({ effect }) => effect?.subject !== undefined);
  if (!named || other || targets.length === 1) return undefined;
  const isSame = ({ id, lifeline, effect }: Target): boolean =>
    id === named.id && lifeline.id === named.lifeline.id && effect?.action === named.effect!.action;
  return targets.every(isSame) ? [{ ...named, label: `${named.label} or another` }] : undefined;
}

/** Replaces a wrapper with the functions that it wraps, if it or its maker is hidden. */
function unwrapped(state: Expansion, call: CallOp, target: Target): Target[] {
  const isHidden = (each: Target): boolean =>
    each.tags.hide === true || state.options.lists("hide", { ...call, name: each.name }, each);
  const wrapping = target.wraps?.();
  const targets = wrapping && (isHidden(target) || isHidden(wrapping.maker)) ? wrapping.targets() : [];
  return targets.length === 0 ? [target] : targets.flatMap((inner) => unwrapped(state, call, inner));
}

/** The targets that the view's `bind` selects. */
function bound(state: Expansion, call: CallOp): Target[] | undefined {
  const bindings = Object.entries(state.options.view.bind ?? {});
  if (bindings.length === 0 || (call.onSelf && call.targets.length === 1)) return undefined;
  const declared = call.declared();
  for (const [type, meant] of bindings) {
    if (!declared.owners.includes(type) && declared.callee !== type && call.name !== type) continue;
    let targets = call.targets.filter(({ owners, callee }) => owners.includes(meant) || callee === meant);
    if (targets.length === 0 && call.targets.some(({ form }) => form === "unknown")) {
      const entries = [`${meant}.${declared.name}`, meant].map((symbol) => state.code.entry(symbol));
      targets = entries.flatMap((entry) => ("target" in entry ? [entry.target] : [])).slice(0, 1);
    }
    if (targets.length === 0) continue;
    state.options.use("bind", type);
    return targets.map((target) => ({ ...target, why: () => `the view binds ${type} to ${meant}` }));
  }
  return undefined;
}
