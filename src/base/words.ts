import { distance } from "fastest-levenshtein";
import { compareText } from "./collections.js";

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The known names that `wanted` may be a typo or an older form of, nearest first. */
export function nearMatches(wanted: string, known: Iterable<string>, most = 3): string[] {
  const target = wanted.toLowerCase();
  const reach = Math.max(2, Math.floor(target.length / 2.5));
  const extendsTarget = (name: string): boolean =>
    Math.min(name.length, target.length) >= 3 && (name.includes(target) || target.includes(name));
  return [...new Set(known)]
    .map((name) => ({ name, gap: distance(target, name.toLowerCase()) }))
    .filter(({ name, gap }) => gap <= reach || extendsTarget(name.toLowerCase()))
    .toSorted((a, b) => a.gap - b.gap || compareText(a.name, b.name))
    .slice(0, most)
    .map(({ name }) => name);
}

/** A sentence to append to a message, or nothing. */
export function didYouMean(names: string[]): string {
  return names.length > 0 ? ` Did you mean ${names.map((name) => `\`${name}\``).join(" or ")}?` : "";
}

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** Replaces each no-break, thin or zero-width space with a plain one. Offsets do not change. */
export function withPlainSpaces(text: string): string {
  return text.replace(/[\u00A0\u2000-\u200B\u202F\uFEFF]/g, " ");
}

/** The match of a sticky or global pattern, from an offset. */
export function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}
