import { join, type Condition } from "../flow/conditions.js";
import { block, choice, otherwise, reworded, type Branch } from "../flow/model.js";
import { ts } from "../syntax/compiler.js";
import { conditionOf, termOf } from "../syntax/conditions.js";
import { unwrap } from "../syntax/nodes.js";
import { print } from "../syntax/print.js";
import { onlyReads, type Lowered, type Lowering, type Test } from "./lowered.js";
import { lowerBody, notesOn, wordsFor } from "./notes.js";

interface Arm {
  cases: ts.Expression[];
  /** The text of a `when` annotation, which replaces the cases in the label. */
  words?: string;
  steps: Lowered[];
  /** The steps that evaluate this arm's case expressions. */
  test: Lowered[];
}

/** The most steps to copy for fall-through. Each arm copies those that it falls into, which is quadratic. */
const MOST_REPEATED = 500;

/** The fallback for long fall-through: lowers each clause once, as optional. This over-approximates the real paths. */
function lowerInOrder(state: Lowering, node: ts.SwitchStatement, id: string): Lowered[] {
  const { clauses } = node.caseBlock;
  const tests = clauses
    .filter(ts.isCaseClause)
    .map(({ expression }) => choice("no case above matches", state.expression(expression)));
  const bodies = clauses.map((clause) =>
    choice(
      `it reaches ${ts.isCaseClause(clause) ? `case ${print(clause.expression)}` : "default"}`,
      lowerBody(state, clause),
    ),
  );
  return [...state.expression(node.expression), ...tests, block<Lowered>("scope", "", bodies, id)];
}

export function lowerSwitch(state: Lowering, node: ts.SwitchStatement): Lowered[] {
  const id = state.newId();
  state.exits.set(node, { break: id });
  const isOnTrue = unwrap(node.expression).kind === ts.SyntaxKind.TrueKeyword;
  const arms: Arm[] = [];
  let fallback: Branch<Lowered> = otherwise([]);
  let fallsInto: Lowered[] = [];
  const reads: Lowered[] = [];
  let repeated = 0;
  let below: ts.CaseOrDefaultClause | undefined;
  for (const clause of node.caseBlock.clauses.toReversed()) {
    const own = [...notesOn(state, clause, "on"), ...lowerBody(state, clause)];
    const steps = own.at(-1)?.kind === "exit" ? own : [...own, ...fallsInto];
    const isEmpty = onlyReads(own);
    if (own.length > 0 && (repeated += steps.length - own.length) > MOST_REPEATED) return lowerInOrder(state, node, id);
    const words = wordsFor(state, clause);
    const tested = ts.isCaseClause(clause) ? state.expression(clause.expression) : [];
    const test = onlyReads(tested) ? [] : tested;
    if (test !== tested && tested.length > 0) reads.unshift(choice("no case above matches", tested));
    const sharesArm = isEmpty && below && ts.isCaseClause(below) && arms.at(-1)!.test.length === 0;
    if (ts.isDefaultClause(clause)) fallback = reworded(otherwise(steps), words);
    else {
      const shared = sharesArm ? arms.pop() : undefined;
      arms.push({
        cases: [clause.expression, ...(shared?.cases ?? [])],
        words: words ?? shared?.words,
        steps,
        test,
      });
    }
    fallsInto = steps;
    below = clause;
  }

  // A case whose test makes a call splits the choice, since the call runs only if the cases above it failed.
  const subject = isOnTrue ? "" : `${print(node.expression)} is `;
  const matches = (value: ts.Expression): Condition =>
    isOnTrue
      ? conditionOf(value)
      : { kind: "compare", left: termOf(node.expression), operator: "===", right: termOf(value) };
  const testOf = (value: ts.Expression): Test =>
    isOnTrue ? { kind: "truthy", node: value } : { kind: "equal", left: node.expression, right: value };
  let tests: Test[] = [];
  let branches = [fallback];
  let steps = fallback.steps;
  for (const { test, cases, words, steps: armSteps } of arms) {
    const label = subject + cases.map((each) => print(each)).join(" or ");
    branches = [reworded({ label, condition: join("any", cases.map(matches)), steps: armSteps }, words), ...branches];
    tests = [{ kind: "any", of: cases.map(testOf) }, ...tests];
    const among: Lowered = { kind: "choice", ...(!isOnTrue && { form: "switch" }), branches, tests };
    steps = [...test, among];
    if (test.length > 0) [branches, tests] = [[otherwise(steps)], []];
  }
  return [...state.expression(node.expression), ...reads, block("scope", "", steps, id)];
}
