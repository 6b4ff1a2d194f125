// The certain values of variables, parameters and properties: those that nothing writes to again.
import { resolveAlias, valueDeclaration } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import {
  argumentsOf,
  assignmentTo,
  declaredName,
  isFn,
  isInvocation,
  isParameterBinding,
  isThis,
  isWritten,
  nameText,
  parametersOf,
  scopeOf,
  walk,
} from "../../syntax/nodes.js";
import { mayPrecede } from "./assigned-before.js";
import { buildingFrames } from "./classes.js";
import { givenMember } from "./given.js";
import { declaringClass, exportOf } from "./members.js";
import { isChangedAt, mayChange } from "./mutation.js";
import { isUndefined } from "./truth.js";
import {
  certainItem,
  closure,
  moduleValue,
  primitive,
  withSelf,
  type Certain,
  type ClassValue,
  type Frame,
  type Instance,
  type ObjectValue,
  type Tracer,
} from "./value.js";
import { isCounted } from "./walks.js";
import { bulkWrites, candidateWrites } from "./writes.js";

/** @param frame The frame that holds the declaration. */
export function certainDeclared(tracer: Tracer, declaration: ts.Node, frame: Frame): Certain | undefined {
  const { project } = tracer;
  if (ts.getCombinedModifierFlags(declaration as ts.Declaration) & ts.ModifierFlags.Ambient) return undefined;
  if (ts.isEnumMember(declaration)) {
    const value = project.checker.getConstantValue(declaration);
    return value === undefined ? undefined : primitive(value);
  }
  if (ts.isSourceFile(declaration) || ts.isEnumDeclaration(declaration) || ts.isModuleDeclaration(declaration)) {
    const symbol = project.checker.getSymbolAtLocation(ts.isSourceFile(declaration) ? declaration : declaration.name);
    return symbol && moduleValue(symbol, declaration);
  }
  if (isFn(declaration) || ts.isClassLike(declaration)) return tracer.declared(declaration, frame)[0];
  if (ts.isExportAssignment(declaration)) return tracer.certain(declaration.expression, tracer.top);
  if (!ts.isVariableDeclaration(declaration) && !ts.isParameter(declaration) && !ts.isBindingElement(declaration))
    return undefined;
  const kind = ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.BlockScoped;
  // A function's own `let` is as good as a constant while nothing assigns to it.
  const isLocal = kind === ts.NodeFlags.Let && declaration.initializer !== undefined && isFn(scopeOf(declaration));
  const isFixed =
    isParameterBinding(declaration) || isLocal
      ? !writtenNames(tracer, scopeOf(declaration)).has(declaredName(declaration))
      : kind === ts.NodeFlags.Const;
  if (frame.loop?.variable === declaration && (isFixed || ts.isForStatement(frame.scope)))
    return certainItem(frame.loop.item);
  if (!isFixed) return undefined;
  return firstValue(tracer, declaration, frame);
}

/** What a parameter that its function assigns to is sure to be, at a use that no assignment can come before. */
export function beforeAssignment(
  tracer: Tracer,
  use: ts.Identifier,
  declaration: ts.Node,
  frame: Frame,
): Certain | undefined {
  const fn = declaration.parent;
  if (!ts.isParameter(declaration) || frame.scope !== fn || !writtenNames(tracer, fn).has(use.text)) return undefined;
  const mayHaveRun = (write: ts.Node): boolean => scopeOf(write) !== fn || mayPrecede(write, use, declaration);
  const writes = tracer.project.identifiersIn(fn, use.text).filter(isWritten);
  return writes.includes(use) || writes.some(mayHaveRun) ? undefined : firstValue(tracer, declaration, frame);
}

function firstValue(
  tracer: Tracer,
  declaration: ts.VariableDeclaration | ts.ParameterDeclaration | ts.BindingElement,
  frame: Frame,
): Certain | undefined {
  const initial = (): Certain | undefined => declaration.initializer && tracer.certain(declaration.initializer, frame);
  if (ts.isVariableDeclaration(declaration)) return initial();
  const supplied = tracer.supplied(declaration, frame);
  const value = supplied && isUndefined(supplied) && declaration.initializer ? initial() : supplied;
  return value?.kind === "primitive" && isCounted(tracer, declaration, frame) ? undefined : value;
}

function writtenNames({ project }: Tracer, fn: ts.Node): Set<string | undefined> {
  return project.ofText("writtenNames", fn, () => {
    const names = new Set<string | undefined>();
    walk(fn, (node) => {
      if (ts.isIdentifier(node) && isWritten(node)) names.add(node.text);
      return true;
    });
    return names;
  });
}

export function suppliedValue(
  tracer: Tracer,
  declaration: ts.ParameterDeclaration | ts.BindingElement,
  frame: Frame,
): Certain | undefined {
  if (ts.isBindingElement(declaration)) return takenByPattern(tracer, declaration, frame);
  const { args, call } = frame;
  if (!args) return undefined;
  if (declaration.dotDotDotToken) {
    const lists = tracer.declared(declaration, frame);
    return args.isDirect && lists.length === 1 ? lists[0] : undefined;
  }
  const index = parametersOf(declaration.parent).indexOf(declaration);
  const items = args().slice(0, index + 1);
  if (items.some(({ hasUnknownCount }) => hasUnknownCount)) return undefined;
  if (items[index]) return certainItem(items[index]);
  // A library may pass more than its model says, and a spread list may hold more than was traced.
  const isComplete = args.isDirect && call && isInvocation(call) && !argumentsOf(call).some(ts.isSpreadElement);
  return isComplete ? primitive(undefined) : undefined;
}

function takenByPattern(tracer: Tracer, element: ts.BindingElement, frame: Frame): Certain | undefined {
  const pattern = element.parent;
  const source = tracer.certainDeclared(pattern.parent, frame);
  if (!source) return undefined;
  if (ts.isObjectBindingPattern(pattern)) {
    const names = pattern.elements.map((each) => nameText(each.propertyName ?? each.name));
    const name = names[pattern.elements.indexOf(element)];
    if (source.kind === "given" && name !== undefined && !element.dotDotDotToken)
      return givenMember(tracer, source.path, name, pattern, { node: element, frame });
    if (!element.dotDotDotToken) return name === undefined ? undefined : certainMember(tracer, source, name);
    const [rest, other] = source.kind === "object" && names.every(Boolean) ? tracer.declared(element, frame) : [];
    return rest?.kind === "record" && !other && !isChangedAt(tracer, element) ? rest : undefined;
  }
  const items = source.kind === "collection" ? tracer.sequence([source], { node: pattern, frame }) : undefined;
  if (!items || items.some(({ isOptional }) => isOptional)) return undefined;
  if (element.dotDotDotToken) return tracer.declared(element, frame)[0];
  const item = items[pattern.elements.indexOf(element)];
  return item ? certainItem(item) : primitive(undefined);
}

export function certainMember(tracer: Tracer, owner: Certain, name: string): Certain | undefined {
  switch (owner.kind) {
    case "module": {
      const exported = exportOf(tracer.project, owner, name);
      const declaration = exported && valueDeclaration(resolveAlias(tracer.project, exported));
      return declaration && tracer.certainDeclared(declaration, tracer.top);
    }
    case "fixed":
      return owner.member(name);
    case "record": {
      const isCopy = owner.rest.length === 1 && owner.rest[0]!.kind === "object";
      if (!Object.hasOwn(owner.known, name)) return isCopy ? certainMember(tracer, owner.rest[0]!, name) : undefined;
      const [value, ...others] = owner.known[name]!;
      if (others.length > 0) return undefined;
      return value?.kind === "constant" ? primitive(value.value) : value?.kind === "record" ? value : undefined;
    }
    case "object": {
      const value = name in Object.prototype ? undefined : propertyAsWritten(tracer, owner, name);
      return value && !mayChange(tracer, owner, name, value) ? value : undefined;
    }
    case "instance":
    case "class":
      return classMember(tracer, owner, name);
    default:
      return undefined;
  }
}

/** Whether an object is sure to have a property, whatever its value. */
export function keepsProperty(tracer: Tracer, object: ObjectValue, name: string): boolean {
  const gives = (property: ts.ObjectLiteralElementLike): boolean => {
    if (!ts.isSpreadAssignment(property)) return declaredName(property) === name;
    const source = tracer.certain(property.expression, object.frame);
    return source?.kind === "object" && keepsProperty(tracer, source, name);
  };
  return object.node.properties.some(gives) && !mayChange(tracer, object, name, object);
}

/** What the literal gives a property, whatever may change it later. */
export function propertyAsWritten(tracer: Tracer, object: ObjectValue, name: string): Certain | undefined {
  for (const property of object.node.properties.toReversed()) {
    if (ts.isSpreadAssignment(property)) {
      const source = tracer.certain(property.expression, object.frame);
      if (source?.kind === "primitive") continue;
      const value = source?.kind === "object" ? certainMember(tracer, source, name) : undefined;
      if (!value || !isUndefined(value)) return value;
      // A property that is written as `undefined` hides those before it, and one that is absent does not.
      if ((source as ObjectValue).node.properties.some((each) => (declaredName(each) ?? name) === name))
        return undefined;
      continue;
    }
    const key = ts.isComputedPropertyName(property.name)
      ? tracer.certain(property.name.expression, object.frame)
      : primitive(declaredName(property));
    if (key?.kind !== "primitive" || key.value === "__proto__") return undefined;
    if (String(key.value) !== name) continue;
    if (ts.isPropertyAssignment(property)) return tracer.certain(property.initializer, object.frame);
    if (ts.isShorthandPropertyAssignment(property)) return tracer.certain(property.name, object.frame);
    return ts.isMethodDeclaration(property) && isFn(property)
      ? withSelf(closure(property, object.frame), [object])
      : undefined;
  }
  return primitive(undefined);
}

const CLOSED = ts.ModifierFlags.Readonly | ts.ModifierFlags.Private | ts.ModifierFlags.Protected;

/** A method, or a field that only its own class may set and that it sets once, as it is built. */
function classMember(tracer: Tracer, owner: Instance | ClassValue, name: string): Certain | undefined {
  const found = declaringClass(tracer, owner, name);
  const [member] = found?.members ?? [];
  if (!member && owner.kind === "class" && name === "name" && owner.node.name) return primitive(owner.node.name.text);
  if (!found || !member || ts.isAccessor(member) || ts.getDecorators(member as ts.HasDecorators)?.length)
    return undefined;
  if (!isFn(member) && !(ts.getCombinedModifierFlags(member) & CLOSED) && !name.startsWith("#")) return undefined;
  const [write, ...others] = candidateWrites(tracer, owner, name);
  if (others.length > 0 || bulkWrites(tracer, owner, name).length > 0) return undefined;
  if (isFn(member)) return write ? undefined : withSelf(closure(member, found.frame), [owner]);
  const frame = buildingFrames(tracer, owner)[found.index] ?? found.frame;
  const { initializer } = member as ts.PropertyDeclaration;
  if (ts.isParameter(member)) return write ? undefined : tracer.certainDeclared(member, frame);
  if (!write) return initializer && tracer.certain(initializer, frame);
  const assignment = assignmentTo(write);
  const isBuiltOnce =
    assignment?.operatorToken.kind === ts.SyntaxKind.EqualsToken &&
    isThis(write.expression) &&
    assignment.parent.parent.parent === frame.scope;
  return isBuiltOnce && !initializer ? tracer.certain(assignment.right, frame) : undefined;
}
