// Reads a printed condition, and says whether it holds when only some of its tests are known.

/** Gives the parts of `text` between the matches of `joint` that lie outside all strings and brackets. */
function split(text, joint) {
  const outer = outline(text);
  const parts = [];
  let start = 0;
  for (const { index, 0: found } of outer.matchAll(new RegExp(joint, "g"))) {
    parts.push(text.slice(start, index));
    start = index + found.length;
  }
  return [...parts, text.slice(start)];
}

/** The text with `_` for each character inside a string or brackets. */
export function outline(text) {
  let outer = text.replace(/"(\\.|[^"\\])*"|`[^`]*`|(?<![\w)\]] ?)\/(\\.|[^/\\])+\//g, ({ length }) =>
    "_".repeat(length),
  );
  for (let before; before !== outer;) {
    before = outer;
    outer = outer.replace(/[([{][^()[\]{}]*[)\]}]/g, ({ length }) => `⟨${"_".repeat(length - 2)}⟩`);
  }
  return outer;
}

/** A condition is `{ any }`, `{ all }`, `{ not }` or `{ test }`. */
export function parseCondition(text) {
  const outer = outline(text);
  if (/ (\?|\?\?|=|=>) /.test(outer)) return { test: text };
  for (const [kind, joint] of [
    ["any", / \|\| |, or /],
    ["all", / && | and /],
  ]) {
    const parts = split(text, joint);
    if (parts.length > 1) return { [kind]: parts.map(parseCondition) };
  }
  if (/^⟨_*⟩$/.test(outer) && text.startsWith("(")) return parseCondition(text.slice(1, -1));
  const [negation] = /^not |^!(?=(await |typeof |new )?\S+$)/.exec(outer) ?? [];
  if (negation) return { not: parseCondition(text.slice(negation.length)) };
  const [subject, values, more] = split(text, / (!==|===|is not|is) /);
  if (values === undefined || more !== undefined) {
    const sides = split(text, / != /);
    return sides.length === 2 ? { not: { test: sides.join(" == ") } } : { test: text };
  }
  const matches = { any: split(values, / or /).map((value) => ({ test: `${subject} === ${value}` })) };
  return /^ (!|is not )/.test(text.slice(subject.length)) ? { not: matches } : matches;
}

export function testsOf(condition) {
  return condition.test ?? (condition.any ?? condition.all ?? [condition.not]).flatMap(testsOf);
}

/** @param valueOf Gives true or false for the text of a test that is known. The result is undefined if it is open. */
export function holds(condition, valueOf) {
  if (condition.test !== undefined) return valueOf(condition.test);
  if (condition.not) {
    const inner = holds(condition.not, valueOf);
    return inner === undefined ? undefined : !inner;
  }
  const decisive = condition.any !== undefined;
  const values = (condition.any ?? condition.all).map((each) => holds(each, valueOf));
  return values.includes(decisive) ? decisive : values.includes(undefined) ? undefined : !decisive;
}
