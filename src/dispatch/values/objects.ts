// The properties of object literals.
import { contextualMember } from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { declarationOf } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import { accessOn, assignmentTo, declaredName, isFn, wrapped } from "../../syntax/nodes.js";
import { addedTo, valuesUnder } from "./collections.js";
import { isPrimitive } from "./data.js";
import { frameAt } from "./frames.js";
import { constantsOf } from "./identity.js";
import { ABSENT, FLAG, isPastLimit, isUntraced } from "./unknowns.js";
import { usesOfContainer } from "./uses.js";
import {
  closure,
  constant,
  isNothing,
  isUnknown,
  NOTHING,
  objectValue,
  UNKNOWN,
  UNKNOWN_ITEM,
  withSelf,
  type Item,
  type ObjectValue,
  type Tracer,
  type Value,
  type Values,
} from "./value.js";
import { asDeclared, assignedValues, loose, symbolValues } from "./variables.js";
import { boundTo, everyWrite, getterResult, writtenTo } from "./writes.js";

export function objectMember(tracer: Tracer, object: ObjectValue, name: string, counts = everyWrite): Values {
  const found: Value[] = [];
  let isSettled = false;
  for (const property of object.node.properties.toReversed()) {
    const declared = declaredName(property);
    if (declared === name && !ts.isSetAccessor(property)) {
      found.push(...asDeclared(tracer, property, propertyValues(tracer, object, property)));
      isSettled = true;
    } else if (ts.isSpreadAssignment(property)) {
      const spread = tracer
        .valuesOf(property.expression, object.frame)
        .flatMap((source) =>
          isNothing(source)
            ? [NOTHING]
            : [...tracer.read([source], name), ...(mayLack(tracer, source, name) ? [NOTHING] : [])],
        );
      found.push(...spread.filter((value) => !isNothing(value)));
      isSettled = spread.length > 0 && !spread.some((value) => isNothing(value) || isUnknown(value));
    } else if (declared === undefined) {
      found.push(...valuesUnder([propertyItem(tracer, object, property)], [constant(name)]));
    }
    // If a primitive already has an unknown value, searching for its other values adds nothing.
    if (
      isSettled &&
      found.some((value) => isUntraced(value) || value === FLAG) &&
      isPrimitive(tracer.project, property)
    )
      return found;
    if (isSettled) break;
  }
  // Searching for `obj[key] = …` is slow, so it is done only for a table of functions, or a property that no type declares.
  const isTable = isSettled
    ? found.some(({ kind }) => kind === "closure")
    : !contextualMember(tracer.project, object.node, name);
  const added = (): Values => boundTo(valuesUnder(addedTo(tracer, object, counts), [constant(name)]), object);
  const all = [...found, ...boundTo(writtenTo(tracer, object, name, counts), object), ...(isTable ? added() : [])];
  if (all.length > 0) return all;
  // The brackets in `() => ({ … })` are no cast.
  if (!isCast(object.node)) return [NOTHING];
  // An object that is cast may be a placeholder, or may be filled under computed keys.
  return !isTable && added().length > 0 ? [UNKNOWN] : [ABSENT];
}

/** Whether an object can have the property only under a key that is not constant. */
function mayLack(tracer: Tracer, source: Value, name: string): boolean {
  if (source.kind !== "object" || source.node.properties.some((each) => declaredName(each) === name)) return false;
  return source.node.properties.some(
    ({ name: key }) =>
      key && ts.isComputedPropertyName(key) && constantsOf(tracer.valuesOf(key.expression, source.frame))?.length !== 1,
  );
}

function propertyValues(tracer: Tracer, object: ObjectValue, property: ts.ObjectLiteralElementLike): Values {
  if (isFn(property)) {
    const method = withSelf(closure(property, object.frame), [object]);
    return ts.isGetAccessor(property) ? getterResult(tracer, method) : [method];
  }
  const value = ts.isPropertyAssignment(property) ? property.initializer : (property.name as ts.Expression);
  return boundTo(tracer.valuesOf(value, object.frame), object);
}

function propertyItem(tracer: Tracer, object: ObjectValue, property: ts.ObjectLiteralElementLike): Item {
  const name = declaredName(property);
  const key = (): Values =>
    name === undefined
      ? tracer.valuesOf((property.name as ts.ComputedPropertyName).expression, object.frame)
      : [constant(name)];
  return {
    key,
    values: () => (name === undefined ? propertyValues(tracer, object, property) : tracer.read([object], name)),
    // Integer keys are iterated first, wherever they are written.
    hasUnknownCount: name === undefined || /^\d+$/.test(name),
  };
}

export function propertiesOf(tracer: Tracer, value: Value): readonly Item[] {
  if (value.kind === "module") {
    if (!value.symbol) return [UNKNOWN_ITEM];
    const exported = tracer.project.checker.getExportsOfModule(value.symbol);
    return exported.map((symbol) => ({
      key: () => [constant(symbol.name)],
      values: () => symbolValues(tracer, symbol, tracer.top),
      hasUnknownCount: true,
    }));
  }
  if (value.kind === "record") {
    const isKnown = ({ key }: Item): boolean =>
      constantsOf(key?.() ?? [])?.every((name) => Object.hasOwn(value.known, name)) ?? false;
    const known = Object.entries(value.known).filter(([, values]) => !values.every(isNothing));
    return [
      ...known.map(([name, values]) => ({ key: () => [constant(name)], values: () => values, hasUnknownCount: true })),
      ...value.rest.flatMap((each) => tracer.properties(each)).filter((item) => !isKnown(item)),
    ];
  }
  if (value.kind === "collection" && !value.isMap) return tracer.entries(value);
  if (isPastLimit(value)) return [{ values: () => [value], hasUnknownCount: true }];
  if (value.kind !== "object") return isNothing(value) ? [] : [UNKNOWN_ITEM];
  const declared = value.node.properties.flatMap((property) =>
    ts.isSpreadAssignment(property)
      ? tracer.valuesOf(property.expression, value.frame).flatMap((source) => tracer.properties(source).map(loose))
      : [propertyItem(tracer, value, property)],
  );
  const assigned = tracer.project
    .memo("assignedNames", value.node, () => assignedNames(tracer.project, value.node))
    .map((name) => ({
      key: () => [constant(name)],
      values: () => tracer.read([value], name),
      hasUnknownCount: true,
    }));
  return [...declared, ...assigned, ...addedTo(tracer, value)];
}

function assignedNames(project: Project, literal: ts.Node): string[] {
  return usesOfContainer(project, literal).places.flatMap((place) => {
    const access = accessOn(place);
    return access && ts.isPropertyAccessExpression(access) && assignmentTo(access) ? [access.name.text] : [];
  });
}

/** All values that the project gives to this declared property, on any object. */
export function suppliedValues(tracer: Tracer, member: ts.Declaration): Values {
  const { project } = tracer;
  const name = declaredName(member) ?? "";
  const isInProduct = (node: ts.Node): boolean => !project.isInTest(node);
  const writes = project
    .findNear(member, "types", "writes", name)
    .filter((write) => isInProduct(write) && declarationOf(project, write) === member);
  const written = writes.flatMap((write) => assignedValues(tracer, write, frameAt(tracer, write)));
  if (!ts.isTypeElement(member)) {
    const initializer = ts.isParameter(member) ? undefined : (member as ts.PropertyDeclaration).initializer;
    return [
      ...written,
      ...(initializer
        ? tracer.valuesOf(initializer, frameAt(tracer, initializer))
        : ts.isParameter(member)
          ? [UNKNOWN]
          : []),
    ];
  }
  const literals = project
    .findNear(member, "types", "members", name)
    .filter(isInProduct)
    .flatMap((property) => {
      const { parent } = property;
      const supplies = ts.isObjectLiteralExpression(parent) && contextualMember(project, parent, name) === member;
      return supplies
        ? propertyValues(tracer, objectValue(parent, frameAt(tracer, parent)), property as ts.ObjectLiteralElementLike)
        : [];
    });
  return [...written, ...literals];
}

function isCast(node: ts.Node): boolean {
  return ts.isParenthesizedExpression(node.parent) ? isCast(node.parent) : wrapped(node) !== node;
}
