// A package with no model may wrap a table of the project's functions, as in `bindAll({ save, remove }, db)`. Each
// function then runs where the result's member of that name is called, and not where the table is passed.
import { librariesOf } from "../../libraries/rows.js";
import type { Project } from "../../project/project.js";
import { declarationOf } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import { argumentsOf, isDiscarded, isFn, methodCall, unwrap, type Invocation } from "../../syntax/nodes.js";
import { UNKNOWN_ITEM, type External, type Tracer, type Values } from "./value.js";

/** The names in the table that a call is given, if the project goes on to call at least half of them as methods. */
export function wrappedTable(project: Project, { origin }: External, call: Invocation): ts.Identifier[] | undefined {
  const [table] = argumentsOf(call).map(unwrap);
  if (!table || !ts.isObjectLiteralExpression(table) || librariesOf(origin.package).length > 0) return undefined;
  if (ts.isNewExpression(call) || isDiscarded(call) || !table.properties.every(ts.isShorthandPropertyAssignment))
    return undefined;
  const names = table.properties.map((property) => property.name as ts.Identifier);
  const isDeclared = (name: ts.Identifier): boolean => {
    const declaration = declarationOf(project, name);
    return declaration !== undefined && ts.isFunctionDeclaration(declaration) && isFn(declaration);
  };
  const isCalledAsMethod = ({ text }: ts.Identifier): boolean =>
    project.findNear(call, "values", "calls", text).some((use) => methodCall(use) && !project.isInTest(use));
  return names.every(isDeclared) && 2 * names.filter(isCalledAsMethod).length >= names.length ? names : undefined;
}

/** The function behind a member of a wrapped table. The package may add to its arguments, so they are not known. */
export function tableMember(tracer: Tracer, value: External, name: string): Values | undefined {
  const { madeBy } = value;
  const written = madeBy && wrappedTable(tracer.project, value, madeBy.node)?.find(({ text }) => text === name);
  return (
    written &&
    tracer
      .valuesOf(written, madeBy.frame)
      .map((fn) => (fn.kind === "closure" ? { ...fn, key: `${fn.key} wrapped`, bound: () => [UNKNOWN_ITEM] } : fn))
  );
}
