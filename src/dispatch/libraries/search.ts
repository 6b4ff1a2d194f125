// Finds, for a model, the places in the whole project where its package is used.
import { remember } from "../../base/collections.js";
import type { Decorated, LibraryCall, Search } from "../../libraries/code.js";
import type { Project } from "../../project/project.js";
import { namesFor, referencesTo } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import { assignmentTo, declaredName, invocationOf, type Invocation } from "../../syntax/nodes.js";
import { frameAt, framesAt } from "../values/frames.js";
import type { Tracer } from "../values/value.js";
import { declaredExpression, expression, libraryCallsAt } from "./expression.js";

/** How many of the project's own decorators may stand between a declaration and a package's decorator. */
const MOST_WRAPPERS = 3;

export function searchIn(tracer: Tracer): Search {
  const { project } = tracer;
  const answers = project.memo("searches", tracer, () => new Map<string, unknown[]>());
  const asked =
    <T>(kind: string, find: (name: string, fits: (call: LibraryCall) => boolean) => T[]) =>
    (packages: string[], names: string): T[] =>
      names.split(/\s+/).flatMap(
        (name) =>
          remember(answers, `${kind} ${name} ${packages}`, () =>
            // Node.js and the browser have globals, which no file imports.
            packages.some((each) => each.startsWith("node:") || project.filesImporting(each).length > 0)
              ? find(name, (call) => call.name === name && packages.includes(call.receiver.package))
              : [],
          ) as T[],
      );
  return {
    calls: asked("calls", (name, fits) =>
      invocationsNamed(project, name)
        .flatMap((node) => framesAt(tracer, node).flatMap((frame) => libraryCallsAt(tracer, node, frame)))
        .filter(fits),
    ),
    assignments: (packages, name) =>
      (project.index().writes.get(name) ?? []).flatMap((access) => {
        const node = assignmentTo(access)?.right;
        if (!node || project.isInTest(access)) return [];
        const frame = frameAt(tracer, access);
        const value = expression(tracer, { values: () => tracer.valuesOf(node, frame), node, frame });
        return expression(tracer, { values: () => tracer.valuesOf(access.expression, frame), frame })
          .origins()
          .flatMap((receiver) => (packages.includes(receiver.package) ? [{ receiver, value }] : []));
      }),
    decorated: asked("decorated", (name, fits) => {
      const decorators = invocationsNamed(project, name).flatMap((node) => decoratorsUsing(project, node));
      return [...new Set(decorators.map(({ parent }) => parent))].flatMap((node): Decorated[] => {
        const type = ts.findAncestor(node, ts.isClassLike);
        if (!type) return [];
        const [declaration, owner] = [declaredExpression(tracer, node), declaredExpression(tracer, type)];
        return declaration
          .decorators()
          .filter(fits)
          .map((decorator) => ({ decorator, declaration, owner }));
      });
    }),
  };
}

function invocationsNamed(project: Project, name: string): Invocation[] {
  const index = project.index();
  const found = namesFor(project, [name]).flatMap((each): Invocation[] => {
    if (!/^[A-Z]/.test(each)) return index.calls.get(each) ?? [];
    const uses = [...(index.identifiers.get(each) ?? []), ...(index.accesses.get(each) ?? [])];
    return uses.flatMap((use) => invocationOf(use) ?? []);
  });
  return found.filter((node) => !project.isInTest(node));
}

/** The decorator that `node` is part of, or else those that use the function or constant that holds it. */
function decoratorsUsing(project: Project, node: ts.Node, wrappers = 0): ts.Decorator[] {
  const decorator = ts.findAncestor(node, ts.isDecorator);
  if (decorator) return project.isInTest(decorator) ? [] : [decorator];
  const holder = ts.findAncestor(node, (outer) =>
    ts.isSourceFile((ts.isVariableDeclaration(outer) ? outer.parent.parent : outer).parent ?? outer),
  );
  if (!holder || ts.isClassLike(holder) || !declaredName(holder) || wrappers === MOST_WRAPPERS) return [];
  return referencesTo(project, holder).flatMap((use) => decoratorsUsing(project, use, wrappers + 1));
}
