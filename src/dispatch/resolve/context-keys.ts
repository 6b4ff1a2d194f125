// Describes a value by its content, so that two calls with equal arguments can share one context.
import { remember } from "../../base/collections.js";
import type { Project } from "../../project/project.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { idOf, ts } from "../../syntax/compiler.js";
import { accessOn, argumentsOf, hasModifier, invocationOf, isFn, isInvocation, isWritten } from "../../syntax/nodes.js";
import { conductOf } from "../facts/stops.js";
import { lineageOf } from "../values/classes.js";
import { templateOf } from "../values/texts.js";
import { usesOfContainer } from "../values/uses.js";
import {
  certainItem,
  closure,
  type Certain,
  type External,
  type Frame,
  type Instance,
  type Tracer,
  type Values,
} from "../values/value.js";

export interface Description {
  /** Equal for values that lead to the same calls. */
  key: string;
  /** The length of the chain of contexts that made the value. Recursion can make this grow without end. */
  depth: number;
  /** The strings and numbers in the value. */
  constants: (string | number)[];
}

/** Objects that nest deeper than this are identified by the frame that made them, not by their content. */
const MOST_NESTING = 3;

export function combined(name: string, parts: Description[]): Description {
  return {
    key: `${name}(${parts.map(({ key }) => key).join()})`,
    depth: Math.max(0, ...parts.map(({ depth }) => depth)),
    constants: parts.flatMap(({ constants }) => constants),
  };
}

function plain(key: string, ...constants: Description["constants"]): Description {
  return { key, depth: 0, constants };
}

/** The length of the chain of contexts that leads to a frame. It is 0 if the frame is the same for every entry. */
export function depthOf({ project }: Tracer, start: Frame | undefined): number {
  const of = (frame: Frame | undefined): number => {
    if (!frame) return 0;
    if (frame.context) return frame.context.depth + 1;
    // A frame with no known caller still depends on the context that made its `this`.
    const makers = (): Frame[] => (frame.self ?? []).flatMap((value) => ("frame" in value ? value.frame : []));
    return project.memo("contextDepth", frame, () => Math.max(of(frame.parent), of(frame.caller), ...makers().map(of)));
  };
  return of(start);
}

export function describeAll(tracer: Tracer, values: Values, certain?: Certain, nesting = 0): Description {
  const isListed = values.some(({ key }) => key === certain?.key);
  const parts = values.map((value) => describe(tracer, value, nesting));
  return combined(certain ? "!" : "", certain && !isListed ? [...parts, describe(tracer, certain, nesting)] : parts);
}

function describe(tracer: Tracer, value: Certain, nesting: number): Description {
  const known = tracer.project.memo("descriptions", tracer, () => new Map<string, Description>());
  const marks = "byType" in value && value.byType ? "typed " : "";
  return remember(known, `${nesting} ${marks}${value.key}`, () => {
    const description = describeAfresh(tracer, value, nesting);
    const participant = ("participant" in value && value.participant) || "";
    // Intern the description as a number, since its text would otherwise be repeated in every key that contains it.
    const numbers = tracer.project.memo("descriptionNumbers", tracer, () => new Map<string, string>());
    const key = remember(numbers, marks + participant + description.key, () => String(numbers.size));
    return { key, depth: description.depth, constants: [...new Set(description.constants)] };
  });
}

function describeAfresh(tracer: Tracer, value: Certain, nesting: number): Description {
  const inner = (values: Values): Description => describeAll(tracer, values, undefined, nesting + 1);
  switch (value.kind) {
    case "primitive":
    case "constant": {
      const isCountable = typeof value.value === "string" || typeof value.value === "number";
      return plain(JSON.stringify(value.key), ...(isCountable ? [value.value as string | number] : []));
    }
    case "opaque":
      return plain("opaque");
    case "unknown": {
      const template = value.parts && templateOf(tracer, [value]);
      return template ? plain(JSON.stringify(template), template.text) : plain(value.parts ? "text" : value.key);
    }
    case "record": {
      const known = Object.entries(value.known).map(([name, values]) => combined(name, [inner(values)]));
      return combined("record", [...known, inner(value.rest)]);
    }
    case "external":
      return describeExternal(tracer, value, nesting);
    default:
  }
  if (!("frame" in value)) return plain(value.key);
  const depth = depthOf(tracer, value.frame);
  const isMadeByRun = value.frame.args !== undefined && value.frame !== tracer.top;
  if (isMadeByRun && nesting < MOST_NESTING && isPlainLiteral(tracer, value)) {
    const parts = expressionsIn(value.node).map((node) => describeExpression(tracer, node, value.frame, nesting + 1));
    return combined(`literal ${idOf(value.node)}`, parts);
  }
  if (depth > 0 && nesting < MOST_NESTING && value.kind === "instance" && isSetUpByConstructor(tracer, value)) {
    const given = value.args!().map((item) => describeAll(tracer, item.values(), certainItem(item), nesting + 1));
    return combined(`new ${idOf(value.node)}`, [describe(tracer, value.of, nesting + 1), ...given]);
  }
  // A method is described by its function and its receiver.
  if (value.kind === "closure" && value.self && !value.bound)
    return combined("method", [describe(tracer, closure(value.node, value.frame), nesting), inner(value.self)]);
  const held = value.kind === "closure" ? inner(value.self ?? []).depth : 0;
  return { key: value.key, depth: Math.max(depth, held), constants: [] };
}

function describeExpression(tracer: Tracer, written: ts.Expression, frame: Frame, nesting: number): Description {
  const node = ts.isSpreadElement(written) ? written.expression : written;
  return describeAll(tracer, tracer.valuesOf(node, frame), tracer.certain(node, frame), nesting);
}

/** Describes a package's value by its access path, including the arguments of the calls on it, which models read. */
function describeExternal(tracer: Tracer, value: External, nesting: number): Description {
  const links = value.path.map((link): Description => {
    if (link.kind === "heir") return describe(tracer, link.value, nesting + 1);
    if (link.kind === "member") return plain(link.name);
    if (link.kind === "parameter") return plain(`#${link.index}`);
    if (link.kind === "type") return plain([link.node, link.declaration].map((node) => node && idOf(node)).join());
    const depth = depthOf(tracer, link.frame);
    if (depth === 0 || nesting >= MOST_NESTING)
      return { key: `${idOf(link.node)}@${link.frame.id}`, depth, constants: [] };
    const isQueryResult = ts.isAwaitExpression(link.node.parent);
    const given = argumentsOf(link.node)
      .filter((node) => !(isQueryResult && ts.isObjectLiteralExpression(node)))
      .map((node) => describeExpression(tracer, node, link.frame, nesting + 1));
    return combined(`call ${idOf(link.node)}`, given);
  });
  return combined(`${value.origin.package} ${value.untyped}`, links);
}

/** Whether a value is an object or array literal that holds only what is written in it. */
function isPlainLiteral({ project }: Tracer, { kind, node }: Extract<Certain, { frame: Frame }>): boolean {
  const isLiteral =
    kind === "object"
      ? !(node as ts.ObjectLiteralExpression).properties.some(isFn)
      : kind === "collection" && ts.isArrayLiteralExpression(node);
  return isLiteral && isNeverChanged(project, node);
}

function isNeverChanged(project: Project, node: ts.Node): boolean {
  if (ts.isCallOrNewExpression(node.parent) || ts.isPropertyAssignment(node.parent)) return true;
  return project.memo("isNeverChanged", node, () => !usesOfContainer(project, node).places.some(mayBeChanged));
}

/** Whether outside code can put values into an instance only through its constructor. */
function isSetUpByConstructor(tracer: Tracer, instance: Instance): boolean {
  const { project } = tracer;
  if (!instance.args || !ts.isNewExpression(instance.node)) return false;
  return project.memo("isSetUpByConstructor", `${idOf(instance.node)} ${instance.of.key}`, () => {
    const isSetter = (member: ts.ClassElement): boolean => {
      const fn = ts.isPropertyDeclaration(member) ? member.initializer : member;
      if (!fn || !isFn(fn) || ts.isConstructorDeclaration(fn)) return false;
      return (
        fn.parameters.length > 0 &&
        !hasModifier(member, ts.SyntaxKind.PrivateKeyword) &&
        conductOf(project, fn).changesState
      );
    };
    const { classes, root } = lineageOf(tracer, instance.of);
    if (root?.kind === "external" || classes.some(({ node }) => node.members.some(isSetter))) return false;
    return isNeverChanged(project, instance.node);
  });
}

/** Whether a use may mutate an object, as in `options.save = …`, `list.push(…)` or `Object.assign(options, …)`. */
function mayBeChanged(place: ts.Node): boolean {
  const access = accessOn(place);
  if (!access) return isInvocation(place.parent) && builtinAsWritten(place.parent).changes !== undefined;
  return isWritten(access) || builtinAsWritten(invocationOf(access) ?? access).adds !== undefined;
}

function expressionsIn(literal: ts.Node): ts.Expression[] {
  if (ts.isArrayLiteralExpression(literal)) return [...literal.elements];
  return (literal as ts.ObjectLiteralExpression).properties.flatMap((property) => {
    if (ts.isSpreadAssignment(property)) return [property.expression];
    const key = ts.isComputedPropertyName(property.name) ? [property.name.expression] : [];
    return [...key, ts.isPropertyAssignment(property) ? property.initializer : (property.name as ts.Identifier)];
  });
}
