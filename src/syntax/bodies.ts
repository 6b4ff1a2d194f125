// Tells which functions of a file are looked into, by seqdoc or by the checker. Both have to read a body's statements.
import { remember } from "../base/collections.js";
import { ts } from "./compiler.js";
import { invocationOf, isFn, walk } from "./nodes.js";

type Listener = (body: ts.Block) => void;

const bodies = new WeakMap<ts.SourceFile, ts.Block[]>();
let listener: Listener | undefined;

/**
 * The outermost bodies of a file's functions, which are watched from now on. The checker gets into a constructor, and into a
 * function that is called at once, by the flow of control. So those are left out.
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

/** Tells `onEnter` of each watched body that `work` looks into. With none, nobody is told. */
export function watching<Result>(onEnter: Listener | undefined, work: () => Result): Result {
  const before = listener;
  listener = onEnter;
  try {
    return work();
  } finally {
    listener = before;
  }
}
