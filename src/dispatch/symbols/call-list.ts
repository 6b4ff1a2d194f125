// The calls written in a function, for links to single calls.
import type { WrittenCall } from "../../flow/analysis.js";
import { SUBSCRIBES } from "../../libraries/language/emitters.js";
import type { Project } from "../../project/project.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { lowerFunction, lowerValue } from "../../summary/functions.js";
import type { Handover, Lowered } from "../../summary/lowered.js";
import { isPromiseMethod, pathOf } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import { nameNode, writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  isAsync,
  isFn,
  isInvocation,
  unwrap,
  walk,
  type Invocation,
} from "../../syntax/nodes.js";
import { print } from "../../syntax/print.js";
import { callDigests } from "./digests.js";

type Place = Pick<WrittenCall, "order" | "branches">;

export function writtenCalls(project: Project, root: ts.Node): WrittenCall[] {
  const places = placesIn(project, root);
  return numbered(root).map((call) => ({
    name: writtenName(calleeOf(call)),
    path: print(calleeOf(call)).replace(/\?\./g, "."),
    site: project.siteOf(nameNode(calleeOf(call))),
    // An unreachable call has no order relative to the others.
    ...(places.get(call) ?? { order: 0, branches: { function: call.end } }),
    digests: callDigests(call),
  }));
}

/** Lists calls in the order that `save@2` counts. Pages store such numbers, so this must not change with flow order. */
function numbered(node: ts.Node | undefined, found: Invocation[] = []): Invocation[] {
  if (!node || ts.isDecorator(node)) return found;
  if (isInvocation(node)) {
    const given = argumentsOf(node);
    for (const part of [calleeOf(node), ...given.filter((argument) => !isFn(unwrap(argument)))]) numbered(part, found);
    found.push(node);
    for (const literal of given.filter((argument) => isFn(unwrap(argument)))) numbered(literal, found);
  } else if (ts.isForStatement(node)) {
    for (const part of [node.initializer, node.condition, node.statement, node.incrementor]) numbered(part, found);
  } else ts.forEachChild(node, (child) => void numbered(child, found));
  return found;
}

function placesIn(project: Project, root: ts.Node): Map<ts.Node, Place> {
  const places = new Map<ts.Node, Place>();
  const seen = new Set<ts.Node>();
  let choices = 0;

  function visitFunction(node: ts.Node, branches: Place["branches"]): void {
    if (!isFn(node) || seen.has(node)) return;
    seen.add(node);
    const { parameters, body } = lowerFunction(project, node);
    visit([...parameters.flatMap(({ whenMissing, pattern }) => [...whenMissing, ...pattern]), ...body], branches);
  }

  function visit(steps: Lowered[], branches: Place["branches"]): void {
    for (const step of steps) {
      const node = step.kind === "invoke" ? step.node : step.kind === "inherit" ? step.at : undefined;
      if (node && !places.has(node)) places.set(node, { order: places.size, branches });
      if (node && isInvocation(node) && !runsLater(node))
        for (const each of argumentsOf(node)) visitFunction(unwrap(each), branches);
      if ("steps" in step) visit(step.steps, branches);
      for (const each of inLine(step)) visitFunction(unwrap(each.node), branches);
      if (!("branches" in step)) continue;
      const id = step.kind === "choice" ? String(++choices) : undefined;
      for (const [index, branch] of step.branches.entries())
        visit(branch.steps, id ? { ...branches, [id]: index } : branches);
    }
  }

  const value = ts.isExpression(root) ? root : (root as ts.VariableDeclaration).initializer;
  if (value) visit(lowerValue(project, value), { function: -1 });
  // Any other function may run at any time, so its calls have no order relative to the others.
  walk(root, (node) => {
    visitFunction(node, { function: node.pos });
    return true;
  });
  return places;
}

/** The functions that a step runs in line, as far as its syntax shows. */
function inLine(step: Lowered): Handover[] {
  const isAwaited = (promise: ts.Node): boolean => {
    const { legs, end } = pathOf(promise);
    return legs.length === 1 && ["awaited", "returned", "used"].includes(end);
  };
  if (step.kind === "handover") return step.call && (!isAsync(step.node) || isAwaited(step.call)) ? [step] : [];
  const isChain = step.kind === "chain" && (step.ifNotWaited === "in line" || isAwaited(step.node));
  return isChain ? step.links.flatMap(({ callbacks }) => callbacks) : [];
}

/** Whether a call's callbacks run after it returns. A promise's callbacks count, since they have their own steps. */
function runsLater(call: Invocation): boolean {
  const { callback } = builtinAsWritten(call);
  if (isPromiseMethod(call) || Object.hasOwn(SUBSCRIBES, writtenName(calleeOf(call)))) return true;
  return typeof callback === "object" ? callback.when === "later" : callback === "stored";
}
