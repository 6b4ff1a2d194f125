// What `import()` and `require` give. The checker does not read CommonJS in a TypeScript file, so that is done here.
import { librariesOf } from "../../libraries/rows.js";
import { declarationOf } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import {
  accessedName,
  argumentsOf,
  assignmentTo,
  isAccess,
  isAssignment,
  nameText,
  ownNodes,
  unwrap,
  type Invocation,
} from "../../syntax/nodes.js";
import { foreign } from "./externals.js";
import { originOfImport } from "./origins.js";
import { moduleValue, UNKNOWN, UNSEEN, type Tracer, type Values } from "./value.js";
import { symbolValues } from "./variables.js";

export function moduleValues(tracer: Tracer, specifier: ts.StringLiteralLike): Values {
  const { project } = tracer;
  const known = project.checker.getSymbolAtLocation(specifier);
  const isRequired = (specifier.parent as ts.CallExpression).expression.kind !== ts.SyntaxKind.ImportKeyword;
  const file = known ? undefined : project.requiredFile(specifier);
  if (!file) {
    const origin = originOfImport(project, specifier);
    return origin || !known
      ? [foreign(origin ?? {}, !known)]
      : symbolValues(tracer, (isRequired && assignedModule(known)) || known, tracer.top);
  }
  const symbol = project.checker.getSymbolAtLocation(file);
  if (!symbol || isCommonJs(file)) return ownExports(tracer, file);
  return symbolValues(tracer, assignedModule(symbol) ?? symbol, tracer.top);
}

/** Code hides a package from its bundler by keeping the name in a constant. Any other computed import is not known. */
export function packageInConstant({ project }: Tracer, call: Invocation): Values {
  const [given] = argumentsOf(call).map(unwrap);
  const declaration = given && ts.isIdentifier(given) ? declarationOf(project, given) : undefined;
  const isConstant =
    declaration && ts.isVariableDeclaration(declaration) && declaration.parent.flags & ts.NodeFlags.Const;
  const name = isConstant && declaration.initializer ? unwrap(declaration.initializer) : undefined;
  const origin = name && ts.isStringLiteralLike(name) ? originOfImport(project, name) : undefined;
  return origin?.package && librariesOf(origin.package).length > 0 ? [foreign(origin, true)] : [UNSEEN];
}

/** The symbol that `export =` or `module.exports =` exports as the whole module. */
function assignedModule(module: ts.Symbol): ts.Symbol | undefined {
  return module.exports?.get(ts.InternalSymbolName.ExportEquals);
}

function isCommonJs(file: ts.SourceFile): boolean {
  return exportAssignments(file).length > 0;
}

/** The assignments to `module.exports` and to its members. An assignment to the whole object has no `name`. */
export function exportAssignments(file: ts.SourceFile): { name?: string; node: ts.BinaryExpression }[] {
  return assignments(file).flatMap((node) => {
    const { left } = node;
    if (isExports(left)) return [{ node }];
    return isAccess(left) && isExports(left.expression) ? [{ name: accessedName(left) ?? "", node }] : [];
  });
}

function assignments(file: ts.SourceFile): ts.BinaryExpression[] {
  return ownNodes(file, isAssignment);
}

/** `exports` or `module.exports`. */
function isExports(expression: ts.Expression): boolean {
  const node = unwrap(expression);
  return isAccess(node)
    ? accessedName(node) === "exports" && nameText(node.expression) === "module"
    : ts.isIdentifier(node) && node.text === "exports";
}

/** The value of `exports` or `module.exports`. In a JavaScript file it is given only where a member is assigned. */
export function exportsAt(tracer: Tracer, node: ts.Expression): Values | undefined {
  const file = isExports(node) ? node.getSourceFile() : undefined;
  const isRead = file && file.flags & ts.NodeFlags.JavaScriptFile && !assignmentTo(node.parent);
  return file && !isRead && isCommonJs(file) ? ownExports(tracer, file) : undefined;
}

function ownExports(tracer: Tracer, file: ts.SourceFile): Values {
  const whole = assignments(file).findLast(({ left }) => isExports(left));
  return whole ? tracer.valuesOf(whole.right, tracer.top) : [moduleValue(undefined, file)];
}

export function assignedExport(tracer: Tracer, file: ts.SourceFile, name: string): Values {
  const own = assignments(file).filter(
    ({ left }) => isAccess(left) && accessedName(left) === name && isExports(left.expression),
  );
  return own.length > 0 ? own.flatMap(({ right }) => tracer.valuesOf(right, tracer.top)) : [UNKNOWN];
}
