// The values of variables and parameters. A variable has the union of all that is written to it.
import { GLOBAL_PACKAGES, HOST_GLOBALS } from "../../libraries/language/globals.js";
import { librariesOf } from "../../libraries/rows.js";
import { partsOf } from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { localSymbol, referencesTo, resolveAlias, valueDeclaration } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import {
  assignmentTo,
  declaredName,
  hasModifier,
  isAssignment,
  isFn,
  isInvocation,
  isParameterBinding,
  isWritten,
  logicalOperator,
  nameText,
  parametersOf,
  wrapped,
} from "../../syntax/nodes.js";
import { asAnnotated, objectOfType, orAnnotated } from "./annotated.js";
import { foreign } from "./externals.js";
import { frameOf, framesAt, withThis } from "./frames.js";
import { orJson } from "./json.js";
import { originOf, originOfAlias } from "./origins.js";
import { ANY_ARGUMENT, FLAG } from "./unknowns.js";
import {
  builtin,
  classValue,
  closure,
  collection,
  constant,
  isNothing,
  itemAt,
  itemsFrom,
  moduleValue,
  NOTHING,
  orUnknown,
  record,
  UNKNOWN,
  UNKNOWN_ITEM,
  type ClassValue,
  type External,
  type Frame,
  type Item,
  type Tracer,
  type Value,
  type Values,
} from "./value.js";

export function globalValue(name: string): Value {
  const known = GLOBAL_PACKAGES.get(name);
  return known ? foreign({ package: known }, true) : builtin(name);
}

export function identifierValues(tracer: Tracer, node: ts.Identifier, frame: Frame): Values {
  if (node.text === "undefined") return [NOTHING];
  if (node.text === "arguments") return [collection(node, frame, withThis(frame).args ?? (() => [UNKNOWN_ITEM]))];
  const symbol = localSymbol(tracer.project, node);
  if (!symbol?.declarations?.length)
    return HOST_GLOBALS.has(node.text) ? [globalValue(node.text)] : (tracer.autoImported(node) ?? [UNKNOWN]);
  const declared = symbolValues(tracer, symbol, frame);
  const values = (declared[0]?.kind === "external" && tracer.autoImported(node, declared[0])) || declared;
  return values.length > 0 ? values : builderBefore(tracer, node, symbol.declarations[0]!, frame);
}

/**
 * Resolves the inner `query` of `query = query.where(…)`, which is a cycle, to the package's builder that the other
 * writes assign.
 */
function builderBefore(tracer: Tracer, use: ts.Identifier, declaration: ts.Node, from: Frame): Values {
  if (!ts.isVariableDeclaration(declaration) && !ts.isParameter(declaration)) return [];
  const writeAround = (node: ts.Node): ts.Node | undefined =>
    ts.findAncestor(node, (outer) => isAssignment(outer) && nameText(outer.left) === use.text);
  if (!writeAround(use)) return [];
  const uses = referencesTo(tracer.project, declaration);
  const cycles = new Set(uses.filter((each) => !isWritten(each)).map(writeAround));
  const others = uses.filter((each) => !cycles.has(assignmentTo(each) ?? each));
  const frame = frameOf(tracer, declaration, from);
  const before = [...initialValues(tracer, declaration, frame), ...writtenValues(tracer, others, frame)];
  const values = asDeclared(tracer, declaration, before).filter((value) => !isNothing(value));
  return values.every(({ kind }) => kind === "external") ? values : [];
}

export function symbolValues(tracer: Tracer, alias: ts.Symbol, frame: Frame): Values {
  const meaning = tracer.project.memo("meaning", alias, () => meaningOf(tracer.project, alias));
  return "values" in meaning ? meaning.values : tracer.declared(meaning.declaration, frame);
}

/** A symbol's values where they are the same in every frame, or else the declaration that has them. */
function meaningOf(project: Project, alias: ts.Symbol): { values: Values } | { declaration: ts.Node } {
  const symbol = resolveAlias(project, alias);
  const declaration = valueDeclaration(symbol);
  const only = (value: Value): { values: Values } => ({ values: [value] });
  const imported = originOfAlias(project, alias);
  if (imported) {
    const isUntyped = !declaration || (ts.isModuleDeclaration(declaration) && !declaration.body);
    return only(orJson(project, foreign(imported, isUntyped)));
  }
  if (declaration && project.isOwn(declaration)) {
    project.requireValidSyntax(declaration.getSourceFile());
    const isModule =
      ts.isSourceFile(declaration) || ts.isModuleDeclaration(declaration) || ts.isEnumDeclaration(declaration);
    return isModule ? only(moduleValue(symbol, declaration)) : { declaration };
  }
  if (!declaration) return only(UNKNOWN);
  const origin = originOf(project, declaration);
  if (origin.package === undefined) return only(globalValue(symbol.name));
  return only(project.isOwnTypes(declaration) ? UNKNOWN : foreign({ ...origin, names: [symbol.name] }));
}

/** @param frame The frame that holds the declaration. */
export function declaredValues(tracer: Tracer, declaration: ts.Node, frame: Frame): Values {
  if (isFn(declaration)) return [closure(declaration, frame)];
  if (hasModifier(declaration, ts.SyntaxKind.DeclareKeyword)) return [UNKNOWN];
  const name = declaredName(declaration) ?? "";
  if (
    HOST_GLOBALS.has(name) &&
    ts.isVariableDeclaration(declaration) &&
    hasModifier(declaration.parent.parent, ts.SyntaxKind.DeclareKeyword)
  )
    return [globalValue(name)];
  if (ts.isClassLike(declaration)) return decoratedClass(tracer, classValue(declaration, frame));
  // A model may ask what a type argument stands for.
  if (ts.isInterfaceDeclaration(declaration)) return objectOfType(tracer, declaration);
  if (ts.isTypeAliasDeclaration(declaration)) return objectOfType(tracer, declaration.type);
  if (ts.isEnumMember(declaration)) return [constant(String(tracer.project.checker.getConstantValue(declaration)))];
  if (ts.isExportAssignment(declaration)) return tracer.valuesOf(declaration.expression, frame);
  if (ts.isPropertyAssignment(declaration)) return tracer.valuesOf(declaration.initializer, frame);
  if (ts.isShorthandPropertyAssignment(declaration)) return tracer.valuesOf(declaration.name, frame);
  const assignment = isAssignment(declaration) ? declaration : assignmentTo(declaration);
  if (assignment) return tracer.valuesOf(assignment.right, frame);
  if (ts.isExpression(declaration)) return tracer.valuesOf(declaration, frame);
  if (!ts.isVariableDeclaration(declaration) && !ts.isParameter(declaration) && !ts.isBindingElement(declaration))
    return [UNKNOWN];

  const isConstant = !isParameterBinding(declaration) && ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const;
  const uses = isConstant || !ts.isIdentifier(declaration.name) ? [] : referencesTo(tracer.project, declaration);
  const written = writtenValues(tracer, uses, frame);
  const values = [...initialValues(tracer, declaration, frame), ...written];
  const mayBeUnset = ts.isVariableDeclaration(declaration) && !isConstant;
  return asDeclared(tracer, declaration, mayBeUnset || values.length === 0 ? orUnknown(values) : values);
}

/** Applies the project's own class decorators, which may replace the class with a subclass. */
function decoratedClass(tracer: Tracer, type: ClassValue): Values {
  return (ts.getDecorators(type.node) ?? []).reduceRight<Values>(
    (inner, { expression }) => {
      const heirs = tracer
        .valuesOf(expression, type.frame)
        .flatMap((fn) =>
          fn.kind === "closure"
            ? tracer.returned(fn, expression, type.frame, () => [{ values: () => inner }, UNKNOWN_ITEM])
            : [],
        )
        .filter(({ kind }) => kind === "class");
      return heirs.length > 0 ? heirs : inner;
    },
    [type],
  );
}

export function initialValues(
  tracer: Tracer,
  declaration: ts.VariableDeclaration | ts.ParameterDeclaration | ts.BindingElement,
  frame: Frame,
): Values {
  const fallback = (): Values => (declaration.initializer ? tracer.valuesOf(declaration.initializer, frame) : []);
  if (frame.loop?.variable === declaration) return frame.loop.item.values();
  if (ts.isVariableDeclaration(declaration)) {
    const loop = declaration.parent.parent;
    if (ts.isForOfStatement(loop)) return elementsOf(tracer, tracer.valuesOf(loop.expression, frame));
    return ts.isForInStatement(loop) || ts.isCatchClause(declaration.parent) ? [UNKNOWN] : fallback();
  }
  const given = ts.isParameter(declaration)
    ? parameterValues(tracer, declaration, frame)
    : boundValues(tracer, declaration, frame);
  const mayBeMissing = given.some((value) => isNothing(value) || (value.kind === "unknown" && value !== FLAG));
  return declaration.initializer && mayBeMissing
    ? [...given.filter((value) => !isNothing(value)), ...fallback()]
    : given;
}

function parameterValues(tracer: Tracer, parameter: ts.ParameterDeclaration, frame: Frame): Values {
  const index = parametersOf(parameter.parent).indexOf(parameter);
  const given = (runs: readonly Frame[]): Values =>
    runs.flatMap((run): Values => {
      const args = run.args ?? (() => [tracer.unseenArgument(run)]);
      return parameter.dotDotDotToken
        ? [collection(parameter, run, () => itemsFrom(args(), index))]
        : argumentFor(tracer, parameter, args(), index);
    });
  const isHandedOver = isInvocation(wrapped(frame.scope).parent);
  if (!frame.isEntry || isHandedOver || !isPublic(frame.scope))
    return given(frame.args ? [frame] : tracer.runsOf(frame));
  // A public entry may be given anything of the parameter's type, so callbacks from known callers are not followed.
  // Their objects are added, since those may implement an interface without declaring it.
  const isShape = (type: ts.Type): boolean =>
    !type.isClass() && (type.flags & ts.TypeFlags.Object) !== 0 && type.getCallSignatures().length === 0;
  const mayFit = partsOf(tracer.project.checker.getTypeAtLocation(parameter)).some(isShape);
  const passed = mayFit ? tracer.fromNearestCallers(() => given(tracer.runsOf(frame))) : [];
  return [ANY_ARGUMENT, ...passed.filter(({ kind }) => kind === "instance" || kind === "object")];
}

/**
 * The values of a parameter's argument. If its position is not known, the parameter's type replaces values from other
 * packages.
 */
function argumentFor(tracer: Tracer, parameter: ts.ParameterDeclaration, items: Item[], index: number): Values {
  const values = itemAt(items, index);
  const isPlaced = items.length === 1 || !items.slice(0, index + 1).some(({ hasUnknownCount }) => hasUnknownCount);
  return isPlaced ? values : asAnnotated(tracer, parameter, values, () => true);
}

function boundValues(tracer: Tracer, element: ts.BindingElement, frame: Frame): Values {
  const pattern = element.parent;
  const sources = tracer.declared(pattern.parent, frame);
  if (ts.isObjectBindingPattern(pattern)) {
    if (element.dotDotDotToken) {
      const names = pattern.elements.slice(0, -1).flatMap((each) => nameText(each.propertyName ?? each.name) ?? []);
      const taken = Object.fromEntries(names.map((name) => [name, [NOTHING]]));
      return sources.map((source) =>
        source.kind === "object" || source.kind === "record" ? record(taken, [source]) : source,
      );
    }
    const name = nameText(element.propertyName ?? element.name);
    return name === undefined ? [UNKNOWN] : tracer.read(sources, name, element);
  }
  const index = pattern.elements.indexOf(element);
  if (!element.dotDotDotToken)
    return sources.flatMap((source) =>
      source.kind === "external" ? tracer.read([source], String(index)) : itemAt(tracer.items(source), index),
    );
  const rest = (): Item[] => sources.flatMap((source) => itemsFrom(tracer.items(source), index));
  return [collection(element, frame, () => (sources.length > 1 ? rest().map(loose) : rest()))];
}

export function loose(item: Item): Item {
  return { ...item, hasUnknownCount: true };
}

export function elementsOf(tracer: Tracer, sources: Values): Values {
  return sources.flatMap((source) => tracer.items(source)).flatMap((item) => item.values());
}

export function writtenValues(tracer: Tracer, uses: readonly ts.Node[], frame: Frame): Values {
  return uses.flatMap((use) => {
    if (!isWritten(use)) return [];
    return framesAt(tracer, use, frame).flatMap((run) =>
      tracer.isRuledOut(use, run) ? [] : assignedValues(tracer, use, run),
    );
  });
}

/** The value that a write puts in `target`. */
export function assignedValues(tracer: Tracer, target: ts.Node, frame: Frame): Values {
  const { parent } = wrapped(target);
  if (ts.isDeleteExpression(parent)) return [];
  if (ts.isArrayLiteralExpression(parent)) {
    const index = parent.elements.indexOf(wrapped(target) as ts.Expression);
    return assignedValues(tracer, parent, frame).flatMap((source) => itemAt(tracer.items(source), index));
  }
  const key = ts.isObjectLiteralElement(parent) ? nameText(parent.name) : undefined;
  if (key !== undefined) return tracer.read(assignedValues(tracer, parent.parent, frame), key);
  const assignment = assignmentTo(target);
  const isPlain =
    assignment && (assignment.operatorToken.kind === ts.SyntaxKind.EqualsToken || logicalOperator(assignment));
  return isPlain ? tracer.valuesOf(assignment.right, frame) : [UNKNOWN];
}

/**
 * Adds what a declaration says about its values: their lifeline, what a framework injects, and the package that its
 * type names.
 */
export function asDeclared(tracer: Tracer, declaration: ts.Node, values: Values): Values {
  const participant = tracer.project.annotation(declaration, "participant")?.text;
  const given = orAnnotated(tracer, declaration, tracer.orProvided(declaration, values));
  const isInjected = ts.isParameter(declaration)
    ? ts.isConstructorDeclaration(declaration.parent)
    : ts.isPropertyDeclaration(declaration);
  const isDoubtful = isInjected ? isFromContainer : isParameterBinding(declaration) && isFromUnmodelledCaller;
  const known = isDoubtful ? asAnnotated(tracer, declaration, given, isDoubtful) : given;
  if (!participant) return known;
  return known.map((value) =>
    value.kind === "closure" ? value : { ...value, participant, key: `${value.key} as ${participant}` },
  );
}

/**
 * Whether a value was returned by a package with no model, which may only have passed it on, as `container.get(token)`
 * does.
 */
function isFromContainer({ madeBy, origin }: External): boolean {
  return madeBy !== undefined && !ts.isNewExpression(madeBy.node) && librariesOf(origin.package).length === 0;
}

/**
 * Whether a package with no model passed the value to a callback. Nothing is known of such a value, so an annotation
 * takes precedence.
 */
function isFromUnmodelledCaller({ path, origin }: External): boolean {
  return (
    path.findLast(({ kind }) => kind !== "member")?.kind === "parameter" && librariesOf(origin.package).length === 0
  );
}

function isPublic(fn: ts.Node): boolean {
  if (ts.isFunctionDeclaration(fn)) return ts.isSourceFile(fn.parent) && hasModifier(fn, ts.SyntaxKind.ExportKeyword);
  return !hasModifier(fn, ts.SyntaxKind.PrivateKeyword) && !declaredName(fn)?.startsWith("#");
}
