// Makes the keys by which views name anonymous functions. A key has no line number, so it survives edits.
import type { SourceLocation } from "../../base/error.js";
import { ANONYMOUS } from "../../flow/model.js";
import type { Project } from "../../project/project.js";
import { ts } from "../../syntax/compiler.js";
import { nameOf, writtenName } from "../../syntax/names.js";
import { calleeOf, isFn, isInvocation, walk } from "../../syntax/nodes.js";
import { routeName } from "./route-names.js";

/** Names each anonymous function of a file after the call that takes it: `on(paid)`, or `on(paid)@2` among several. */
export function anonymousNames(project: Project, file: ts.SourceFile): Map<ts.Node, string> {
  project.readWhole(file.fileName);
  return project.memo("anonymous", file, () => {
    const found: { fn: ts.Node; name: string }[] = [];
    walk(file, (node) => {
      if (isFn(node) && !nameOf(node)) found.push({ fn: node, name: handedTo(node) });
      return true;
    });
    return new Map(
      found.map((each) => {
        const alike = found.filter(({ name }) => name === each.name);
        return [each.fn, alike.length > 1 ? `${each.name}@${alike.indexOf(each) + 1}` : each.name];
      }),
    );
  });
}

function handedTo({ parent }: ts.Node): string {
  if (!isInvocation(parent)) return ANONYMOUS;
  return (ts.isCallExpression(parent) && routeName(parent)) || `${writtenName(calleeOf(parent))}()`;
}

/** The key of the first anonymous function that is declared at a line. */
export function anonymousKey(project: Project, { file, line }: SourceLocation): string | undefined {
  const all = project.filesAt((path) => path === file).flatMap((each) => [...anonymousNames(project, each)]);
  const name = all.find(([fn]) => project.siteOf(fn).line === line)?.[1];
  return name && `${file}#${name}`;
}
