// Ranks code by how much it does. It uses only syntax and names, so that it is cheap on any project.
import { groupBy, remember } from "../../base/collections.js";
import { BUILTIN_METHODS, COLLECTION_METHODS } from "../../libraries/language/globals.js";
import { isPromised } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import { calleeOf, isAccess, isInvocation, walk } from "../../syntax/nodes.js";

export const LANGUAGE_METHODS = new Set([...BUILTIN_METHODS, ...COLLECTION_METHODS]);
/** How many levels of callees count towards a function's weight. Each level counts half as much as the last. */
const LEVELS = 3;
/** A name that more functions than this share is too ambiguous to follow. */
const MOST_NAMESAKES = 6;
/** The most that one callee can add, so that it cannot outweigh a function's other steps. */
const MOST_PER_CALL = 12;

export interface Ranked {
  /** The last part of its name. */
  word: string;
  calls: Calls;
}

/** The names that some code calls, and for each whether it waits for the call. */
export type Calls = Map<string, boolean>;

export function callsIn(...nodes: ts.Node[]): Calls {
  const calls: Calls = new Map();
  for (const root of nodes) {
    walk(root, (node) => {
      const callee = node !== root && isInvocation(node) ? calleeOf(node) : undefined;
      const name = callee && (ts.isIdentifier(callee) || isAccess(callee)) ? writtenName(callee) : undefined;
      if (name !== undefined) calls.set(name, calls.get(name) || isPromised(node));
      return !ts.isDecorator(node) && !ts.isTypeNode(node);
    });
  }
  return calls;
}

export interface Ranking {
  /** The names among `calls` that are those of the project's own functions. */
  own(calls: Calls): string[];
  /** The weight of some calls. An awaited call weighs most, since it usually leaves the process. */
  weight(calls: Calls): number;
  isCalled(word: string): boolean;
}

export function rank(functions: Ranked[]): Ranking {
  const byWord = groupBy(functions, ({ word }) => word);
  const called = new Set(functions.flatMap(({ calls }) => [...calls.keys()]));
  const weights = new Map<string, number>();
  const isOwn = (name: string): boolean => byWord.has(name) && !LANGUAGE_METHODS.has(name);
  const inside = (name: string, levels: number): number =>
    remember(weights, `${levels} ${name}`, () => {
      const all = byWord.get(name)!;
      if (levels === 0 || all.length > MOST_NAMESAKES) return 0;
      return all.reduce((sum, { calls }) => sum + weight(calls, levels - 1), 0) / all.length;
    });
  const weight = (calls: Calls, levels: number): number =>
    [...calls].reduce(
      (sum, [name, waits]) =>
        sum + (waits ? 3 : 0) + (isOwn(name) ? 1 + Math.min(MOST_PER_CALL, inside(name, levels) / 2) : 0),
      0,
    );
  return {
    own: (calls) => [...calls.keys()].filter(isOwn),
    weight: (calls) => weight(calls, LEVELS),
    isCalled: (word) => called.has(word),
  };
}
