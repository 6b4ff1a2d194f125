// A condition is a tree until it is printed, so that joining and negating never work on text.

export type Condition =
  /** Text that an author wrote in place of the source. */
  | { kind: "words"; text: string }
  | { kind: "test"; term: Term }
  | { kind: "compare"; left: Term; operator: string; right: Term }
  | { kind: "not"; of: Condition }
  | { kind: "all" | "any"; of: Condition[] };

/** The key of unredacted source. A symbol's property is not copied to JSON or to another thread, so it cannot leak. */
export const UNSAFE = Symbol("unsafe");

/** An expression that is not taken apart. */
export interface Term {
  text: string;
  /** A shorter form of `text`, without its inessential parts. */
  short?: string;
  /** The name of the function that it calls, if it is a call. */
  call?: string;
  /** Whether it needs brackets beside an operator, as `a ? b : c` does. */
  needsBrackets?: true;
  /** Whether it is a literal or an enum's member, and so differs from every other. */
  isConstant?: true;
  /** The source, if `text` withholds some of it. It tells apart two terms with the same `text`. */
  [UNSAFE]?: string;
}

export function sourceOf(term: Term): string {
  return term[UNSAFE] ?? term.text;
}

/** `is` stands for a `case` of a `switch`. */
export const OPPOSITES: Record<string, string> = {
  "===": "!==",
  "!==": "===",
  "==": "!=",
  "!=": "==",
  is: "is not",
  "is not": "is",
};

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

export function mapTerms(condition: Condition, change: (term: Term) => Term): Condition {
  switch (condition.kind) {
    case "words":
      return condition;
    case "test":
      return { ...condition, term: change(condition.term) };
    case "compare":
      return { ...condition, left: change(condition.left), right: change(condition.right) };
    case "not":
      return { ...condition, of: mapTerms(condition.of, change) };
    default:
      return { ...condition, of: condition.of.map((each) => mapTerms(each, change)) };
  }
}

export function termsOf(condition: Condition): Term[] {
  const terms: Term[] = [];
  mapTerms(condition, (term) => terms[terms.push(term) - 1]!);
  return terms;
}

/** The values that one subject is matched with, as in `kind === "a" || kind === "b"`. */
export function casesOf(condition: Condition): { subject: Term; values: Term[] } | undefined {
  const parts = condition.kind === "any" ? condition.of : [condition];
  const matches = parts.filter((part) => part.kind === "compare").filter(({ operator }) => /^(===|is)$/.test(operator));
  const subject = matches[0]?.left;
  if (!subject || matches.length < parts.length || matches.some(({ left }) => sourceOf(left) !== sourceOf(subject)))
    return;
  return { subject, values: matches.map(({ right }) => right) };
}

/** The same test, as the cases of a `switch`: `kind is "a" or "b"`. */
export function asCases(condition: Condition): Condition {
  const { subject: left, values } = casesOf(condition) ?? {};
  return left
    ? join(
        "any",
        values!.map((right) => ({ kind: "compare", left, operator: "is", right })),
      )
    : condition;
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
      if (isProse(condition)) return `not ${printOperand(condition.of)}`;
      if (condition.of.kind === "test") return `!${printTerm(condition.of.term)}`;
      return printCases(condition.of, "is not") ?? `!(${printCondition(condition.of)})`;
    default: {
      const [inWords, inCode] = condition.kind === "all" ? [" and ", " && "] : [", or ", " || "];
      return printCases(condition, "is") ?? condition.of.map(printOperand).join(isProse(condition) ? inWords : inCode);
    }
  }
}

function isProse(condition: Condition): boolean {
  if (condition.kind === "not") return isProse(condition.of);
  return condition.kind === "words" || ("of" in condition && condition.of.some(isProse));
}

/** Prints several cases of a `switch` with their subject named once. */
function printCases(condition: Condition, verb: string): string | undefined {
  const isSwitch =
    condition.kind === "any" && condition.of.every((each) => "operator" in each && each.operator === "is");
  const cases = isSwitch ? casesOf(condition) : undefined;
  return cases && `${printTerm(cases.subject)} ${verb} ${cases.values.map(printTerm).join(" or ")}`;
}

function printTerm({ text, needsBrackets }: Term): string {
  return needsBrackets ? `(${text})` : text;
}

function printOperand(condition: Condition): string {
  if (condition.kind === "test") return printTerm(condition.term);
  const text = printCondition(condition);
  const needsBrackets =
    condition.kind === "words"
      ? / (or|and|\|\||&&|\?) /.test(text)
      : condition.kind === "all" || condition.kind === "any";
  return needsBrackets ? `(${text})` : text;
}
