// Reads the paths that a framework's config spells out, without running it.
import { ts } from "./compiler.js";

/** A path in a config. `keys` leads to it from the top, as in `nitro`, `imports`, `dirs`. */
export interface WrittenPath {
  keys: string[];
  path: string;
}

/** Finds the paths in a config. A path may be alone, in a list, or in a call such as `resolve("./lib")`. */
export function writtenPaths(text: string): WrittenPath[] {
  const found: WrittenPath[] = [];
  function visit(node: ts.Node, keys: string[]): void {
    const path = keys.length > 0 ? pathIn(node) : undefined;
    if (path !== undefined) found.push({ keys, path });
    else if (!ts.isPropertyAssignment(node)) ts.forEachChild(node, (child) => visit(child, keys));
    else if (ts.isIdentifier(node.name) || ts.isStringLiteral(node.name))
      visit(node.initializer, [...keys, node.name.text]);
  }
  visit(ts.createSourceFile("config.ts", text, ts.ScriptTarget.Latest), []);
  return found;
}

function pathIn(node: ts.Node): string | undefined {
  if (ts.isStringLiteralLike(node)) return node.text;
  if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return undefined;
  const parts = (node.arguments ?? []).flatMap((each) => pathIn(each) ?? []);
  return parts.length > 0 ? parts.join("/") : undefined;
}
