// A page holds its conditions as text. This reads enough of that to tell when two ways of writing one are the same.

/** What is known once a printed condition holds, or fails, in one spelling: `!(a || b !== c)` gives `-a` and `+b === c`. */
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

/** Blanks what stands in strings and brackets, so that only the outermost operators are left. */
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
