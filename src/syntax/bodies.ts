// Detects which function bodies seqdoc or the checker reads, by intercepting reads of their `statements`.
import { remember } from "../base/collections.js";
import { ts } from "./compiler.js";
import { invocationOf, isFn, walk } from "./nodes.js";

type Listener = (body: ts.Block) => void;

const bodies = new WeakMap<ts.SourceFile, ts.Block[]>();
let listener: Listener | undefined;

/**
 * Starts watching the outermost function bodies of a file, and returns them. Constructors and immediately invoked
 * functions are left out, since the checker enters them through control flow without reading `statements`.
 */
export function watchedBodies(file: ts.SourceFile): ts.Block[] {
  return remember(bodies, file, () => {
    const found: ts.Block[] = [];
    walk(file, (node) => {
      const { parent } = node;
      if (!ts.isBlock(node) || !isFn(parent) || ts.isConstructorDeclaration(parent) || invocationOf(parent))
        return true;
      const { statements } = node;
      Object.defineProperty(node, "statements", { get: () => (listener?.(node), statements) });
      found.push(node);
      return false;
    });
    return found;
  });
}

/** Runs `work`, and calls `onEnter` with each watched body that it reads. Passing undefined suspends the watching. */
export function watching<Result>(onEnter: Listener | undefined, work: () => Result): Result {
  const before = listener;
  listener = onEnter;
  try {
    return work();
  } finally {
    listener = before;
  }
}
