// Guesses which functions a team would want a diagram of. It goes by names alone, so that it is quick on any project.
import { compareText, groupBy } from "../../base/collections.js";
import type { Suggestion } from "../../flow/analysis.js";
import { ts } from "../../syntax/compiler.js";
import type { Project } from "../../project/project.js";
import { routeName, writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  hasModifier,
  isAsync,
  isFn,
  isInvocation,
  scopeOf,
  unwrap,
  walk,
} from "../../syntax/nodes.js";
import { anchorOf, heldValue, isEntry } from "./entries.js";
import { annotatedFlows, everythingNamed, findSymbol, type Named } from "./lookup.js";

const HANDLER_DECORATOR =
  /^(Get|Post|Put|Patch|Delete|All|Query|Mutation|MessagePattern|EventPattern|Cron|Process|OnEvent|SubscribeMessage)$/;
const HANDLER_CALL = /^(get|post|put|patch|delete|all|on|command|action|handle|query|mutation|subscription|route)$/;
const LANGUAGE_METHODS = new Set(
  [Array, String, Map, Set, Promise, Object].flatMap(({ prototype }) => Object.getOwnPropertyNames(prototype)),
);

export function suggestEntries(project: Project): Suggestion[] {
  const flowNodes = new Set([...annotatedFlows(project).values()].map(({ node }) => node));
  const candidates = everythingNamed(project).filter(({ node }) => mayBeEntry(node) && !project.isInTest(node));
  const byWord = groupBy(candidates, ({ name }) => name.slice(name.lastIndexOf(".") + 1));
  const byName = groupBy(candidates, ({ name }) => name);
  const called = new Map(candidates.map((each) => [each, calledNames(each.node)]));
  const ownCalls = (each: Named): string[] =>
    [...called.get(each)!].filter((name) => byWord.has(name) && !LANGUAGE_METHODS.has(name));
  const callers = groupBy(candidates.flatMap(ownCalls), (name) => name);

  const scored = candidates.flatMap((each) => {
    const calls = ownCalls(each);
    const isHandler = isHandlerNode(each.node);
    if (
      flowNodes.has(each.node) ||
      (calls.length === 0 && !isHandler && !(isAsync(each.node) && called.get(each)!.size > 0))
    )
      return [];
    const reach = calls.reduce((sum, name) => sum + Math.min(10, called.get(byWord.get(name)![0])!.size), 0);
    const timesCalled = callers.get(each.name.slice(each.name.lastIndexOf(".") + 1))?.length ?? 0;
    const isHidden = hasModifier(each.node, ts.SyntaxKind.PrivateKeyword) || /\.(#|constructor$)/.test(each.name);
    const weight = (isAsync(each.node) ? 1.5 : 1) * (isHidden ? 0.6 : 1) * (timesCalled === 0 ? 1.5 : 1);
    return [{ each, calls: calls.length, score: (isHandler ? 1000 : 0) + weight * (calls.length + reach / 5) }];
  });
  return scored
    .filter(({ each }) => isEntry(project, each.node))
    .toSorted((a, b) => b.score - a.score || compareText(a.each.name + a.each.file, b.each.name + b.each.file))
    .flatMap(({ each, calls }) => {
      const isAlone = byName.get(each.name)!.length === 1 && ts.isSourceFile(scopeOf(each.node));
      const matches = isAlone ? [] : findSymbol(project, `${each.file}#${each.name}`, (node) => isEntry(project, node));
      const symbol = isAlone ? each.name : matches.find(({ node }) => node === each.node)?.symbol;
      return symbol ? [{ symbol, site: project.siteOf(anchorOf(each.node)), calls }] : [];
    });
}

function mayBeEntry(node: ts.Node): boolean {
  if (ts.isCallExpression(node)) return HANDLER_CALL.test(writtenName(calleeOf(node)));
  const isMember = ts.isClassElement(node) || ts.isObjectLiteralElement(node);
  if (ts.isAccessor(node) || (!isMember && !ts.isSourceFile(scopeOf(node)))) return false;
  const value = heldValue(node);
  return (
    isFn(node) ||
    (value !== undefined &&
      (isFn(value) ||
        (isInvocation(value) && argumentsOf(value).some((each) => isFn(unwrap(each)) || isInvocation(each)))))
  );
}

function isHandlerNode(node: ts.Node): boolean {
  const decorators = (ts.canHaveDecorators(node) && ts.getDecorators(node)) || [];
  const value = heldValue(node);
  if (value && isInvocation(value) && HANDLER_CALL.test(writtenName(calleeOf(value))))
    return value !== node || /^\w+\(\//.test(routeName(node as ts.CallExpression) ?? "");
  return decorators.some(
    ({ expression }) => isInvocation(expression) && HANDLER_DECORATOR.test(writtenName(calleeOf(expression))),
  );
}

function calledNames(node: ts.Node): Set<string> {
  const names = new Set<string>();
  walk(node, (inner) => {
    if (inner !== node && isInvocation(inner)) names.add(writtenName(calleeOf(inner)));
    return true;
  });
  return names;
}
