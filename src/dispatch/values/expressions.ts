import { BUILTIN_METHODS, CONCRETE_TYPES, NAMESPACE_TYPES } from "../../libraries/language/globals.js";
import { declaredHeirs } from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { declarationOf } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import {
  accessedName,
  declaredName,
  invocationOf,
  isAccess,
  isAssignment,
  isFn,
  isFunctionLiteral,
  isInvocation,
  isThis,
  logicalOperator,
  unwrap,
  type Access,
  type Fn,
} from "../../syntax/nodes.js";
import { shownKey } from "../../syntax/secrets.js";
import { bindingIn, orAnnotated } from "./annotated.js";
import { resultOf } from "./callees.js";
import { lineageOf, membersNamed } from "./classes.js";
import { argumentItems, valuesUnder } from "./collections.js";
import { thisIn } from "./frames.js";
import { givenFor } from "./given.js";
import { constantsOf } from "./identity.js";
import { classMember } from "./members.js";
import { exportsAt } from "./modules.js";
import { originOf } from "./origins.js";
import { latestMember } from "./overwrites.js";
import { latestValues } from "./reassigned.js";
import { joinedText } from "./texts.js";
import { runsRight, truthOf } from "./truth.js";
import { literalNames } from "./types.js";
import { FLAG } from "./unknowns.js";
import {
  builtin,
  classValue,
  closure,
  collection,
  constant,
  isNothing,
  itemAt,
  NOTHING,
  objectValue,
  primitive,
  UNKNOWN,
  type Frame,
  type Tracer,
  type Value,
  type Values,
} from "./value.js";
import { stepAt } from "./walks.js";

export function evaluate(tracer: Tracer, node: ts.Expression, frame: Frame): Values {
  const of = (inner: ts.Expression): Values => tracer.valuesOf(inner, frame);
  const given = givenFor(tracer, node, frame) && tracer.certain(node, frame);
  if (given?.kind === "primitive" && typeof given.value === "string") return [constant(given.value)];
  const exported = exportsAt(tracer, node);
  if (exported) return exported;
  if (ts.isIdentifier(node)) return latestValues(tracer, node, frame);
  if (isAccess(node)) return accessedValues(tracer, node, frame);
  if (isThis(node)) return thisIn(tracer, frame);
  if (isInvocation(node)) return resultOf(tracer, node, frame);
  if (isFunctionLiteral(node)) return [closure(node as Fn, frame)];
  if (ts.isObjectLiteralExpression(node)) return [objectValue(node, frame)];
  if (ts.isArrayLiteralExpression(node))
    return [collection(node, frame, () => argumentItems(tracer, node.elements, frame))];
  if (ts.isClassExpression(node)) return [classValue(node, frame)];
  if (ts.isStringLiteralLike(node) || ts.isNumericLiteral(node)) return [constant(node.text, node)];
  if (ts.isAwaitExpression(node)) return of(node.expression);
  if (ts.isConditionalExpression(node)) {
    const truth = truthOf(tracer, node.condition, frame);
    return [...(truth === false ? [] : of(node.whenTrue)), ...(truth === true ? [] : of(node.whenFalse))];
  }
  if (node.kind === ts.SyntaxKind.NullKeyword || ts.isVoidExpression(node) || ts.isOmittedExpression(node))
    return [NOTHING];
  if (node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.FalseKeyword) return [FLAG];
  if (ts.isTemplateExpression(node)) return [joinedText(node, frame)];
  if (!ts.isBinaryExpression(node)) return [UNKNOWN];
  if (node.operatorToken.kind === ts.SyntaxKind.PlusToken) return [joinedText(node, frame)];
  const operator = logicalOperator(node);
  if (operator) {
    const isRight = isAssignment(node as ts.Node) ? undefined : runsRight(tracer, node, frame);
    if (isRight) return of(node.right);
    const left = operator === "&&" ? [NOTHING] : of(node.left).filter((value) => !isNothing(value));
    return isRight === false ? left : [...left, ...of(node.right)];
  }
  const isPlain =
    node.operatorToken.kind === ts.SyntaxKind.CommaToken ||
    (isAssignment(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken);
  return isPlain ? of(node.right) : [UNKNOWN];
}

export function accessedValues(tracer: Tracer, node: Access, frame: Frame): Values {
  const name = accessedName(node);
  if (name !== undefined && isLanguageMethod(tracer, node, name) && !mayBeOfPackage(tracer, node, name))
    return [builtin()];
  const binding = bindingIn(tracer.project, node);
  if (binding) return [binding];
  const receivers =
    name === undefined
      ? tracer.valuesOf(node.expression, frame)
      : tracer.receivers(node.expression, frame, isOnlyMethod(tracer.project, node));
  if (name !== undefined && unwrap(node.expression).kind === ts.SyntaxKind.SuperKeyword) {
    const above = ts.findAncestor(node, ts.isClassLike);
    return receivers.flatMap((self) =>
      self.kind === "instance" || self.kind === "class" ? classMember(tracer, self, name, above) : [UNKNOWN],
    );
  }
  if (ts.isPropertyAccessExpression(node)) {
    const isShared =
      ts.isPrivateIdentifier(node.name) && (tracer.project.index().members.get(node.name.text)?.length ?? 0) > 1;
    return isShared
      ? receivers.flatMap((receiver) => privateMember(tracer, receiver, node))
      : latestMember(tracer, receivers, node, node.name.text, frame);
  }
  if (name !== undefined && receivers.length === 1 && receivers[0]!.kind !== "collection")
    return latestMember(tracer, receivers, node, nameOn(receivers[0]!, name), frame);
  const key = name === undefined ? tracer.certain(node.argumentExpression, frame) : primitive(name);
  const keys =
    key?.kind === "primitive" ? [constant(String(key.value))] : tracer.valuesOf(node.argumentExpression, frame);
  const names = constantsOf(keys) ?? literalNames(tracer.project, node.argumentExpression);
  return receivers.flatMap((receiver) => {
    // The tracer does not know a symbol's value, so a symbol key may match any computed key of an object literal.
    if (receiver.kind === "object" && names?.[0]?.startsWith("[") && name === undefined) {
      return tracer
        .properties(receiver)
        .filter((item) => !constantsOf(item.key?.() ?? []))
        .flatMap((item) => item.values());
    }
    if (receiver.kind !== "collection")
      return names
        ? names.flatMap((each) => tracer.read([receiver], nameOn(receiver, each), node))
        : valuesUnder(tracer.properties(receiver), keys);
    const items = tracer.items(receiver);
    const step = items.some(({ hasUnknownCount }) => hasUnknownCount) ? stepAt(tracer, node, frame) : undefined;
    if (step) return itemAt(step.items, step.index);
    return names?.every((each) => /^-?\d+$/.test(each))
      ? names.flatMap((each) => itemAt(items, Number(each)))
      : items.flatMap((item) => item.values());
  });
}

/**
 * A package's member name may appear in a diagram. This one comes from a string in the source, so it must be safe to
 * show.
 */
function nameOn(receiver: Value, name: string): string {
  return receiver.kind === "external" ? shownKey(name) : name;
}

/**
 * Whether an annotation says that the receiver is a package's. Then `headers.get` is the package's, whether or not its
 * types are installed.
 */
function mayBeOfPackage(tracer: Tracer, node: Access, name: string): boolean {
  return !BUILTIN_METHODS.has(name) && orAnnotated(tracer, node.expression, [UNKNOWN])[0] !== UNKNOWN;
}

/**
 * Whether a call is to a method of a string, an array or a map. Most calls are, and the type says so faster than
 * tracing would.
 */
function isLanguageMethod({ project }: Tracer, node: Access, name: string): boolean {
  const member = invocationOf(node) && !isThis(node.expression) ? declarationOf(project, node) : undefined;
  if (!member || project.isOwnTypes(member) || originOf(project, member).package !== undefined) return false;
  // Static methods and functions on `window` are traced instead, since models find them by path or by name.
  const holder = declaredName(member.parent) ?? "";
  if (NAMESPACE_TYPES.test(holder) || !ts.isFunctionLike(member)) return false;
  const isConcrete = ts.isClassLike(member.parent) || CONCRETE_TYPES.test(holder);
  const { members, heirs } = project.index();
  const overrides = ({ parent }: ts.Node): boolean =>
    (parent.parent as ts.ClassDeclaration).members.some((each) => declaredName(each) === name);
  return (isConcrete && !heirs.get(holder)?.some(overrides)) || !members.has(name);
}

function isOnlyMethod(project: Project, node: Access): boolean {
  const member = invocationOf(node) && !isThis(node.expression) ? declarationOf(project, node) : undefined;
  return (
    member !== undefined &&
    isFn(member) &&
    ts.isClassLike(member.parent) &&
    declaredHeirs(project, member.parent).length === 1
  );
}

/** Reads a `#name` from the class that declares it, even if a subclass declares the same name. */
function privateMember(tracer: Tracer, receiver: Value, node: ts.PropertyAccessExpression): Values {
  const name = node.name.text;
  const classes = receiver.kind === "instance" ? lineageOf(tracer, receiver.of).classes.map((each) => each.node) : [];
  const heirs = classes.slice(
    0,
    Math.max(
      0,
      classes.findIndex((each) => each === declarationOf(tracer.project, node)?.parent),
    ),
  );
  const isShadowed =
    receiver.kind === "instance" && heirs.some((heir) => membersNamed(tracer, heir, name, false).length > 0);
  return isShadowed ? classMember(tracer, receiver, name, heirs.at(-1)) : tracer.read([receiver], name, node);
}
