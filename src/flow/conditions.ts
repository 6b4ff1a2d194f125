// A condition is a tree until it is printed, so that joining and negating never work on text.

export type Condition =
  /** What somebody wrote in place of the source. */
  | { kind: "words"; text: string }
  | { kind: "test"; term: Term }
  | { kind: "compare"; left: Term; operator: string; right: Term }
  | { kind: "not"; of: Condition }
  | { kind: "all" | "any"; of: Condition[] };

/** An expression that is not taken apart. */
export interface Term {
  text: string;
  /** Whether it needs brackets beside an operator, as `a ? b : c` does. */
  isLoose?: true;
}

const OPPOSITES: Record<string, string> = { "===": "!==", "!==": "===", "==": "!=", "!=": "==" };

export function words(text: string): Condition {
  return { kind: "words", text };
}

export function not(condition: Condition): Condition {
  if (condition.kind === "not") return condition.of;
  if (condition.kind !== "compare" || !OPPOSITES[condition.operator]) return { kind: "not", of: condition };
  return { ...condition, operator: OPPOSITES[condition.operator]! };
}

export function join(kind: "all" | "any", conditions: Condition[]): Condition {
  const of = conditions.flatMap((each) => (each.kind === kind ? each.of : [each]));
  return of.length === 1 ? of[0]! : { kind, of };
}

export function printCondition(condition: Condition): string {
  switch (condition.kind) {
    case "words":
      return condition.text;
    case "test":
      return condition.term.text;
    case "compare":
      return `${printTerm(condition.left)} ${condition.operator} ${printTerm(condition.right)}`;
    case "not":
      if (condition.of.kind === "words") return `not ${condition.of.text}`;
      return condition.of.kind === "test" ? `!${printTerm(condition.of.term)}` : `!(${printCondition(condition.of)})`;
    default: {
      const isProse = condition.of.some(({ kind }) => kind === "words");
      const joint = condition.kind === "all" ? (isProse ? " and " : " && ") : isProse ? ", or " : " || ";
      return condition.of.map(printOperand).join(joint);
    }
  }
}

function printTerm({ text, isLoose }: Term): string {
  return isLoose ? `(${text})` : text;
}

function printOperand(condition: Condition): string {
  if (condition.kind === "test") return printTerm(condition.term);
  return condition.kind === "all" || condition.kind === "any"
    ? `(${printCondition(condition)})`
    : printCondition(condition);
}
