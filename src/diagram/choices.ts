// Says a choice in as few boxes as keep its meaning.
import { allOf, type Block, type Branch, type Exit, type Step } from "../flow/model.js";

/** A choice that does nothing but leave, in one way, when any of its conditions holds. */
export interface Guard {
  conditions: string[];
  exit: Exit;
}

export function hasSteps({ steps }: Branch): boolean {
  return steps.length > 0;
}

export function isSameExit(a: Exit, b: Exit): boolean {
  return a.how === b.how && a.target === b.target && a.written === b.written;
}

export function guardOf(step: Step | undefined): Guard | undefined {
  if (step?.kind !== "choice" || step.form || step.id) return undefined;
  const guards: Guard[] = [];
  const passed: string[] = [];
  for (const { label, role, condition, steps } of step.branches) {
    const reached = role === "otherwise" && !condition ? passed : [...passed, label];
    for (const inner of steps) {
      const guard = inner.kind === "exit" ? { conditions: [], exit: inner } : guardOf(inner);
      if (!guard) return undefined;
      const all = guard.conditions.length > 0 ? [...reached, anyOf(guard.conditions)] : reached;
      // A choice that leaves on every branch guards nothing.
      if (all.length === 0) return undefined;
      guards.push({ conditions: [everyOf(all)], exit: guard.exit });
    }
    if (steps[0]?.kind !== "exit") passed.push(negated(label));
  }
  const exit = guards[0]?.exit;
  if (!exit || !guards.every((guard) => isSameExit(guard.exit, exit))) return undefined;
  return { conditions: guards.flatMap(({ conditions }) => conditions), exit };
}

/** Whether somebody chose these words in place of the source. */
function isWords(condition: string): boolean {
  return /^[\w'-]+(,? [\w'-]+)+$/.test(condition) && !/\b(await|typeof|instanceof)\b|^\w+ in \w+$/.test(condition);
}

export function anyOf(conditions: string[]): string {
  return [...new Set(conditions)].join(conditions.some(isWords) ? ", or " : " || ");
}

function everyOf(conditions: string[]): string {
  return conditions.every(isWords) && !conditions.some((each) => each.includes(" or "))
    ? conditions.join(" and ")
    : allOf(conditions);
}

function negated(condition: string): string {
  if (isWords(condition) && !/ (and|or) /.test(condition)) return `not ${condition}`;
  if (/^!?[\w.#?]+$/.test(condition)) return condition.startsWith("!") ? condition.slice(1) : `!${condition}`;
  const [, left, sign, right] = /^([\w.#?]+) ([=!])== ([\w.#?]+|"[^"]*")$/.exec(condition) ?? [];
  return sign ? `${left} ${sign === "=" ? "!" : "="}== ${right}` : `not (${condition})`;
}

/** An `if` that holds nothing but another is one box. */
export function joinNested(outer: Branch): Branch {
  const [inner, ...rest] = outer.steps;
  const [branch, other] = inner?.kind === "choice" && !inner.form && rest.length === 0 ? worthDrawing(inner) : [];
  if (!branch || other) return outer;
  const { label, steps } = joinNested(branch);
  return { label: everyOf([outer.label, label]), steps };
}

/** An empty branch stays only where leaving it out would change what the others mean. */
export function worthDrawing({ branches, form }: Block): Branch[] {
  if (form === "select" || form === "dispatch") return branches;
  const shown = branches.slice(0, branches.findLastIndex(hasSteps) + 1);
  const last = shown.at(-1);
  if (form === "switch" && last?.role !== "otherwise") return shown.filter(hasSteps);
  const merged: Branch[] = [];
  for (const branch of shown) {
    const previous = merged.at(-1);
    if (previous && !hasSteps(previous) && !hasSteps(branch))
      merged.splice(-1, 1, { label: anyOf([previous.label, branch.label]), steps: [] });
    else merged.push(branch);
  }
  if (merged.length !== 2 || hasSteps(merged[0]!)) return merged;
  const [skipped, taken] = merged as [Branch, Branch];
  const otherwise = negated(skipped.label);
  return [
    {
      steps: taken.steps,
      label: taken.role === "otherwise" && !taken.condition ? otherwise : everyOf([otherwise, taken.label]),
    },
  ];
}
