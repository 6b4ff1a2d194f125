// A page holds its conditions as text. This parses enough of it to tell when two spellings mean the same.
import { remember } from "../base/collections.js";

/**
 * The normalised facts that follow if a printed condition holds or fails. `!(a || b !== c)` gives `-a` and `+b === c`.
 */
export function factsOf(condition: string, holds: boolean): string[] {
  const masked = mask(condition);
  const split = (joint: RegExp): string[] => {
    const cuts = [...masked.matchAll(joint)];
    return [0, ...cuts.map((cut) => cut.index + cut[0].length)].map((start, at) =>
      condition.slice(start, cuts[at]?.index),
    );
  };
  const [any, all] = [split(/ \|\| |, or /g), split(/ && | and /g)];
  const parts = any.length > 1 ? (holds ? [] : any) : all.length > 1 && holds ? all : [];
  if (parts.length > 0) return parts.flatMap((part) => factsOf(part, holds));
  if (any.length > 1 || all.length > 1) return [(holds ? "+" : "-") + condition];
  if (/^\(_*\)$/.test(masked)) return factsOf(condition.slice(1, -1), holds);
  const [negation] = /^not |^!(?=\S+$)/.exec(masked) ?? [];
  if (negation) return factsOf(condition.slice(negation.length), !holds);
  const [left, right, more] = split(/ (?:[!=]==?|is(?: not)?) /g);
  if (right === undefined || more !== undefined) return [(holds ? "+" : "-") + condition];
  const isEqual = !/^ (!|is not )/.test(condition.slice(left!.length));
  return [`${holds === isEqual ? "+" : "-"}${left} === ${right}`];
}

/** One spelling for `a && a.b` and `a?.b`, and for `!a || !a.b` and `!a?.b`. */
export function withoutNullChecks(condition: string): string {
  const shorter = condition
    .replaceAll("?.", ".")
    .replace(/(?<![\w$.!])([\w$.]+) && (?=\1\.)/, "")
    .replace(/(?<![\w$.!])!([\w$.]+) \|\| (?=!?\1\.)/, "");
  return shorter === condition ? condition : withoutNullChecks(shorter);
}

/** Equal for two conditions that differ only in the names of their variables. */
export function withoutVariables(condition: string): string {
  const names = new Map<string, number>();
  return condition.replace(/"(?:[^"\\]|\\.)*"|(?<![\w$.])[a-z_$][\w$]*(?![\w$(])/g, (word) =>
    /^("|(this|true|false|null|undefined|typeof|instanceof|in|await|is|not|or|and)$)/.test(word)
      ? word
      : `$${remember(names, word, () => names.size)}`,
  );
}

/** Blanks the contents of strings and brackets, so that only the outermost operators are left. */
function mask(text: string): string {
  let depth = 0;
  return text
    .replace(/"(?:[^"\\]|\\.)*"/g, (string) => "_".repeat(string.length))
    .replace(/[^]/g, (character) => {
      if (")]}".includes(character)) depth--;
      const shown = depth > 0 ? "_" : character;
      if ("([{".includes(character)) depth++;
      return shown;
    });
}
