// The calls in the source that may run a function.
import type { Project } from "../../project/project.js";
import { declarationOf, isAccessedMoreThan, isNamedMoreThan } from "../../project/references.js";
import { callRunning } from "../../summary/builtins.js";
import { ts } from "../../syntax/compiler.js";
import { holderOfValue } from "../../syntax/names.js";
import { invocationOf, type Invocation } from "../../syntax/nodes.js";
import { standsInFor, usesOf } from "./uses.js";

/** The limit on callers. With more, a parameter's type says as much as its arguments do. */
export const MOST_CALLERS = 60;

export interface Callers {
  calls: Invocation[];
  /** Whether it may also be called from where seqdoc cannot see. */
  isOpen: boolean;
}

/** A quick test for more than `MOST_CALLERS` callers, which stops at the limit. It may miss some such functions. */
export function isCalledOften(project: Project, callee: ts.Node): boolean {
  const named = ts.isExpression(callee) ? holderOfValue(callee) : callee;
  if (!named) return false;
  const isCall = (use: ts.Node): boolean => invocationOf(use) !== undefined && !project.isInTest(use);
  return project.memo("isCalledOften", named, () => {
    if (ts.isVariableDeclaration(named) || ts.isFunctionDeclaration(named) || ts.isClassDeclaration(named))
      return isNamedMoreThan(project, named, MOST_CALLERS, isCall);
    const callsIt = (use: ts.Node): boolean => isCall(use) && standsInFor(project, named, declarationOf(project, use));
    return ts.isMethodDeclaration(named) && isAccessedMoreThan(project, named, MOST_CALLERS, callsIt);
  });
}

export function isUncalled(project: Project, fn: ts.Node): boolean {
  if (isCalledOften(project, fn)) return false;
  const { calls, isOpen } = callsOf(project, fn);
  return calls.length === 0 && !isOpen;
}

export function callsOf(project: Project, fn: ts.Node): Callers {
  return project.memo("callers", fn, () => {
    const { places, escapesAt } = usesOf(project, fn);
    const calls = places.flatMap((place) => callRunning(place) ?? []);
    return { calls: calls.filter((call) => !project.isInTest(call)), isOpen: escapesAt.length > 0 };
  });
}
