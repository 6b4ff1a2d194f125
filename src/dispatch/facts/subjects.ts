// A function of the project carries the subject that it passes on.
import type { Routine, Target } from "../../flow/code.js";
import { argumentsOf, type Invocation } from "../../syntax/nodes.js";
import { expression } from "../libraries/expression.js";
import type { Resolver } from "../resolve/resolver.js";
import type { Frame } from "../values/value.js";

const MOST_LEVELS = 3;

export function passedSubject(
  { tracer }: Resolver,
  call: Invocation,
  frame: Frame,
  target: Target,
): string | undefined {
  const given = argumentsOf(call).flatMap(
    (node) => expression(tracer, { values: () => tracer.valuesOf(node, frame), node, frame }).constant() ?? [],
  );
  return target.routine && given.find((text) => isSubjectWithin(target.routine!, text, MOST_LEVELS));
}

function isSubjectWithin(routine: Routine, text: string, levels: number): boolean {
  return [...routine.calls()].some(({ targets }) =>
    targets.some(
      ({ effect, routine: inner }) =>
        effect?.subject === text || (inner && levels > 1 && isSubjectWithin(inner, text, levels - 1)),
    ),
  );
}
