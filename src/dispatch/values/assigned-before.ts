// Whether a flow may have assigned to a variable or a property by the time that it is read.
import type { Project } from "../../project/project.js";
import { declarationOf, referencesTo } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import { nameOf } from "../../syntax/names.js";
import { argumentsOf, assignmentTo, calleeOf, isFn, isWithin, isWritten, scopeOf, unwrap } from "../../syntax/nodes.js";
import { isBulkWrite } from "./collections.js";
import { trailOf } from "./moments.js";
import type { Moment, Tracer } from "./value.js";
import { callsChanging } from "./writes.js";

const MOST_PLACES = 500;

export function isVariableAssignedBefore({ project }: Tracer, variable: ts.Node, at: Moment): boolean {
  if (!project.isOwn(variable)) return false;
  const writes = referencesTo(project, variable).filter(isWritten);
  return writes.some((write) => mayRunBefore(project, write, at, variable));
}

/** @param root The variable that `holder` is read from. */
export function isPropertyAssignedBefore(
  { project }: Tracer,
  holder: ts.Node,
  name: string,
  at: Moment,
  root?: ts.Node,
): boolean {
  const { checker } = project;
  const mayBeHolder = (target: ts.Expression): boolean => {
    if (ts.isObjectLiteralExpression(unwrap(target))) return false;
    const [a, b] = [holder, target].map((each) => checker.getTypeAtLocation(each).getNonNullableType());
    return checker.isTypeAssignableTo(a!, b!) || checker.isTypeAssignableTo(b!, a!);
  };
  return [
    ...(project.index().writes.get(name) ?? []).map((write) => ({ write, target: write.expression })),
    ...callsChanging(project, isBulkWrite).map((write) => ({ write, target: argumentsOf(write)[0]! })),
  ].some(({ write, target }) => mayRunBefore(project, write, at, root) && mayBeHolder(target));
}

function mayRunBefore(project: Project, write: ts.Node, at: Moment, variable?: ts.Node): boolean {
  const trail = trailOf(at);
  return placesRunning(project, write).some((place) => trail.some(({ node }) => mayPrecede(place, node, variable)));
}

/** The write, and the calls that may lead to it. */
function placesRunning(project: Project, write: ts.Node): ts.Node[] {
  return project.memo("placesRunning", write, () => {
    const places = new Set<ts.Node>([assignmentTo(write) ?? write]);
    for (const place of places) {
      if (places.size > MOST_PLACES) break;
      for (let fn = ts.findAncestor(place, isFn); fn; fn = ts.findAncestor(fn.parent, isFn)) {
        const name = nameOf(fn)?.name;
        for (const call of (name && project.index().calls.get(name)) || []) {
          const callee = declarationOf(project, calleeOf(call));
          const isAnother = callee && callee !== fn && ts.isFunctionDeclaration(callee) && isFn(callee);
          if (!isAnother && (!callee || project.isOwn(callee))) places.add(call);
        }
      }
    }
    return [...places];
  });
}

/** Whether `place` may run before `node` in one run of the function that has `node`. */
export function mayPrecede(place: ts.Node, node: ts.Node, variable?: ts.Node): boolean {
  const scope = scopeOf(node);
  if (ts.isSourceFile(scope) || !isWithin(place, scope)) return false;
  const shared = ts.findAncestor(node, (outer) => isWithin(place, outer))!;
  const isOtherBranch =
    ts.isIfStatement(shared) && isWithin(place, shared.thenStatement) && !isWithin(node, shared.thenStatement);
  if (place.end < node.end && !isOtherBranch) return true;
  // A later write in a loop precedes the next iteration's read, unless the variable is declared anew in each iteration.
  for (let outer = shared; outer !== scope && outer.parent; outer = outer.parent) {
    if (!ts.isIterationStatement(outer, false)) continue;
    if (!variable || !isWithin(variable, ts.isForStatement(outer) ? outer.statement : outer)) return true;
  }
  return false;
}
