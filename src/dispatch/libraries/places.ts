// Locates a call into a package: its order relative to another, its conditions, and what holds its result.
import { join, not, words, type Condition } from "../../flow/conditions.js";
import type { Project } from "../../project/project.js";
import { referencesTo } from "../../project/references.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { runsRightWhen } from "../../summary/patterns.js";
import { ts } from "../../syntax/compiler.js";
import { conditionOf } from "../../syntax/conditions.js";
import { holderOfValue } from "../../syntax/names.js";
import {
  accessOn,
  declaredName,
  invocationOf,
  isFn,
  isInvocation,
  isWithin,
  logicalOperator,
  nameText,
  wrapped,
  type Invocation,
} from "../../syntax/nodes.js";
import { print } from "../../syntax/print.js";
import { frameAt } from "../values/frames.js";
import { truthOf } from "../values/truth.js";
import { mayBeSame, mayBeSameRun } from "../values/identity.js";
import type { External, Frame, Link, Tracer } from "../values/value.js";

export interface Place {
  node: Invocation;
  frame: Frame;
  /** The run that made the object on which it is called. */
  maker?: Frame;
}

const MOST_NESTING = 12;

/** The link at which a value's object starts. A callback's parameter counts as a separate object. */
function startOf({ path }: External): { link?: Link; parameter?: number } {
  const at = path.findLastIndex(({ kind }) => kind === "parameter");
  const last = path[at];
  return last?.kind === "parameter"
    ? { link: path[at - 1], parameter: last.index }
    : { link: path.find(({ kind }) => kind !== "member") };
}

export function startTogether(one: External, other: External): boolean {
  const [{ link: a, parameter }, { link: b, parameter: otherParameter }] = [startOf(one), startOf(other)];
  if (!a || !b || parameter !== otherParameter) return false;
  if (a.kind === "call" && b.kind === "call") return a.node === b.node && mayBeSameRun(a.frame, b.frame);
  if (a.kind === "heir" && b.kind === "heir") return mayBeSame(a.value, b.value);
  return a.kind === "type" && b.kind === "type" && a.declaration !== undefined && a.declaration === b.declaration;
}

function scopeAround(node: ts.Node): ts.Node {
  return ts.findAncestor(node.parent, isFn) ?? node.getSourceFile();
}

/** The calls that lead to a place, the outermost first, as far as they are known. */
function stackOf(tracer: Tracer, place: Place, other: Place): ts.Node[] {
  const stack: ts.Node[] = [place.node];
  // Among a factory's runs, use the one that made the object.
  const making: Frame[] = [];
  for (let run = other.maker; run?.call; run = run.caller) making.push(run);
  for (let { frame } = place; frame !== tracer.top && stack.length < MOST_NESTING;) {
    if (frame.loop) {
      frame = frame.parent!;
      continue;
    }
    const known = frame.call ? frame : making.find(({ scope }) => scope === frame.scope);
    const runs = known ? [known] : tracer.runsOf(frame).filter(({ call }) => call);
    const run = runs.every(({ call }) => call === runs[0]!.call) ? runs[0] : undefined;
    // A function literal cannot run before the place where it is written.
    const next = run?.caller ?? (ts.isExpression(frame.scope) ? frame.parent : undefined);
    if (!next) break;
    stack.unshift(run?.call ?? frame.scope);
    frame = next;
  }
  return stack;
}

export function orderOf(tracer: Tracer, one: Place, other: Place): number | undefined {
  // A call ends after its arguments and after the calls before it in its chain.
  if (one.node !== other.node && scopeAround(one.node) === scopeAround(other.node) && one.frame === other.frame)
    return one.node.end - other.node.end;
  const byRound = orderOfRounds(one.frame, other.frame);
  if (byRound !== undefined) return byRound;
  if (one.node === other.node && mayBeSameRun(one.frame, other.frame)) return 0;
  const [left, right] = [stackOf(tracer, one, other), stackOf(tracer, other, one)];
  for (const a of left) {
    const b = right.find((each) => scopeAround(each) === scopeAround(a));
    if (b && a !== b) return a.end - b.end;
  }
  const [a, b] = [left[0]!, right[0]!];
  const isLoadedFor = (first: ts.Node, second: ts.Node): boolean =>
    ts.isSourceFile(scopeAround(first)) &&
    (first.getSourceFile() === second.getSourceFile() ||
      imports(tracer.project, second.getSourceFile(), first.getSourceFile()));
  return isLoadedFor(a, b) ? -1 : isLoadedFor(b, a) ? 1 : undefined;
}

/** Negative if `one` is in an earlier iteration of a loop than `other`, and undefined if no loop orders them. */
function orderOfRounds(one: Frame, other: Frame): number | undefined {
  const roundsAbove = (frame: Frame | undefined): Frame[] =>
    frame
      ? [...roundsAbove(frame.caller ?? frame.parent), ...(frame.loop && frame.round !== undefined ? [frame] : [])]
      : [];
  const others = roundsAbove(other);
  const differences = roundsAbove(one).map((round) => {
    const beside = others.find(({ scope, parent }) => scope === round.scope && parent === round.parent);
    return beside ? round.round! - beside.round! : 0;
  });
  return differences.find(Boolean);
}

function imports(project: Project, importer: ts.SourceFile, file: ts.SourceFile): boolean {
  return importer.statements
    .filter(ts.isImportDeclaration)
    .some(({ moduleSpecifier }) => project.targetOf(nameText(moduleSpecifier)!, importer.fileName) === file.fileName);
}

/** The condition under which `one` runs, through its callers up to the function that also leads to `other`. */
export function conditionBeside(tracer: Tracer, one: Place, other: Place | undefined): Condition | undefined {
  const isBeside = !other || scopeAround(one.node) === scopeAround(other.node);
  const [stack, others] = isBeside
    ? [[one.node], other ? [other.node] : []]
    : [stackOf(tracer, one, other), stackOf(tracer, other, one)];
  const shared = stack.findLastIndex((node) => others.some((each) => scopeAround(each) === scopeAround(node)));
  const conditions = stack.slice(Math.max(0, shared)).flatMap((node) => conditionsOver(node, others));
  return conditions.length > 0 ? join("all", conditions) : undefined;
}

/** The condition under which a list contains an optional element. */
export function conditionOfElement(tracer: Tracer, element: ts.Node | undefined, near: Frame): Condition | undefined {
  const perhaps = words("it is in the list");
  if (!element) return perhaps;
  const frame = frameAt(tracer, element, near);
  const open = conditionsOver(element, [], (test) => truthOf(tracer, test, frame) !== undefined);
  if (open.length > 0) return join("all", open);
  const isAdded = builtinAsWritten(element.parent).adds !== undefined && scopeAround(element) === near.scope;
  return isAdded || conditionsOver(element, []).length > 0 ? undefined : perhaps;
}

/** The conditions around a call within its function, except those that also cover one of `others`. */
function conditionsOver(call: ts.Node, others: ts.Node[], isDecided = (_test: ts.Expression) => false): Condition[] {
  const conditions: Condition[] = [];
  const holdsOther = (node: ts.Node): boolean => others.some((other) => isWithin(other, node));
  for (let node = call; node.parent && !isFn(node) && !holdsOther(node); node = node.parent) {
    const { parent } = node;
    if (ts.isIfStatement(parent) || ts.isConditionalExpression(parent)) {
      const [test, first] = ts.isIfStatement(parent)
        ? [parent.expression, parent.thenStatement]
        : [parent.condition, parent.whenTrue];
      if (node !== test && !isDecided(test))
        conditions.unshift(node === first ? conditionOf(test) : not(conditionOf(test)));
    } else if (ts.isCaseOrDefaultClause(parent) && ts.isStatement(node)) {
      const { expression } = parent.parent.parent;
      conditions.unshift(
        words(`${print(expression)} is ${ts.isCaseClause(parent) ? print(parent.expression) : "another"}`),
      );
    } else if (
      ts.isBinaryExpression(parent) &&
      node === parent.right &&
      logicalOperator(parent) &&
      !isDecided(parent.left)
    ) {
      conditions.unshift(runsRightWhen(logicalOperator(parent)!, parent.left).condition);
    }
  }
  return conditions;
}

export function heldAs(call: Invocation): string | undefined {
  let last: ts.Node = call;
  for (let next; (next = accessOn(last) ?? invocationOf(last));) last = next;
  const holder = holderOfValue(last);
  return holder && declaredName(holder);
}

/**
 * The paths of keys under which a value is nested in objects. It is followed through constants and exports, and an
 * object literal is also followed through a call that takes it.
 */
export function keyPathsOf(project: Project, value: ts.Node, depth = 0): string[][] {
  const { parent } = wrapped(value);
  const outwards = (node: ts.Node): string[][] =>
    depth < 3 * MOST_NESTING ? keyPathsOf(project, node, depth + 1) : [];
  if (ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent)) {
    const key = declaredName(parent);
    const outer = outwards(parent.parent);
    return key === undefined ? [] : (outer.length > 0 ? outer : [[]]).map((keys) => [...keys, key]);
  }
  if (ts.isSpreadAssignment(parent)) return outwards(parent.parent);
  if (isInvocation(parent) && !invocationOf(value))
    return ts.isObjectLiteralExpression(value) || /merge/i.test(parent.getChildAt(0).getText()) ? outwards(parent) : [];
  const isHolder = ts.isVariableDeclaration(parent) || ts.isExportAssignment(parent);
  const uses = isHolder ? referencesTo(project, parent).filter((use) => !project.isInTest(use)) : [];
  // Skip an adapter's `router` option, which holds the whole router and is not part of a path.
  return uses.flatMap(outwards).filter((keys) => keys.at(-1) !== "router");
}
