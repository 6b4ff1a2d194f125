// Turns the possible values of a callee into the targets that a flow draws.
import { compareText, groupBy, once, uniqueBy } from "../../base/collections.js";
import { LIMITS } from "../../base/limits.js";
import type { Tags, Target } from "../../flow/code.js";
import { ANONYMOUS } from "../../flow/model.js";
import { HOOKS } from "../../libraries/language/objects.js";
import { markLogger } from "../../libraries/noise/loggers.js";
import { ancestorsOf } from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { referencesTo } from "../../project/references.js";
import { idOf, ts } from "../../syntax/compiler.js";
import { joinName, nameOf, ownerName } from "../../syntax/names.js";
import {
  declaredName,
  isFn,
  isFunctionLiteral,
  isReturned,
  isStatic,
  isWithin,
  parametersOf,
  scopeOf,
} from "../../syntax/nodes.js";
import { anonymousNames } from "../symbols/anonymous.js";
import { constructorFrames } from "../values/classes.js";
import { enter, frameAt } from "../values/frames.js";
import {
  closure,
  union,
  withSelf,
  type Arguments,
  type Closure,
  type Frame,
  type Instance,
  type Values,
} from "../values/value.js";
import { returnsPromise } from "./endings.js";
import { declaredTypeName, lifelineOf, ownerOf } from "./lifelines.js";
import type { Resolver } from "./resolver.js";

export interface Calling {
  node: ts.Node;
  frame: Frame;
  args: Arguments;
  /** Whether a helper that is given the call's result awaits it. */
  isPromised?: boolean;
}

export function tagsOf(project: Project, node: ts.Node | undefined): Tags {
  const tags: Tags = {};
  if (!node || !project.hasAnnotations) return tags;
  const owner = ownerOf(node) ?? (ts.isTypeElement(node) ? node.parent : undefined);
  for (const word of ["label", "reply", "actor"] as const) {
    const found = project.annotation(node, word);
    if (found) tags[word] = found.text;
  }
  for (const word of ["hide", "leaf"] as const) {
    if (project.annotation(node, word) ?? (owner && project.annotation(owner, word))) tags[word] = true;
  }
  return tags;
}

/** @param scope A function, or a class with no constructor of its own. */
export function ownTarget(
  resolver: Resolver,
  scope: ts.Node,
  self: Values | undefined,
  enterFrame: () => Frame,
  replacesMethod = false,
): Target {
  const { project } = resolver;
  const name = ts.isClassLike(scope)
    ? { owner: ownerName(scope), name: "constructor" }
    : replacesMethod || isDescriptorValue(scope, self)
      ? undefined
      : nameOf(scope);
  const frame = once(enterFrame);
  const lifeline = lifelineOf(project, scope, self);
  const writer =
    isFunctionLiteral(scope) || (ownerOf(scope) && ts.isObjectLiteralExpression(scope.parent))
      ? scopeOf(scope)
      : undefined;
  const isWrittenInFunction =
    writer && isFn(writer) && isFunctionLiteral(scope) && !ts.isPropertyDeclaration(scope.parent);
  const owner = ownerOf(scope);
  const classes = (self ?? []).flatMap((value) => (value.kind === "instance" ? [value.of.node] : []));
  const types = owner && ts.isClassLike(owner) ? [owner, ...classes].flatMap((each) => ancestorsOf(project, each)) : [];
  return markLogger({
    id: String(idOf(scope)),
    callee: name ? joinName(name) : ANONYMOUS,
    name: name?.name ?? ANONYMOUS,
    owners: [
      ...new Set(
        [name?.owner, owner && declaredTypeName(project, owner), ...types.map(declaredName)].filter(
          (each) => each !== undefined,
        ),
      ),
    ],
    isAnonymous: !name,
    ...(!name && { anonymousName: () => anonymousNames(project, scope.getSourceFile()).get(scope) }),
    form: formOf(scope, name?.owner !== undefined),
    lifeline,
    tags: tagsOf(project, scope),
    declaration: project.siteOf((scope as ts.NamedDeclaration).name ?? scope),
    returnsPromise: once(() => returnsPromise(resolver, scope, frame)),
    why: () => whyOwn(project, self),
    ...(isWrittenInFunction && { writer: String(idOf(writer)) }),
    routine: resolver.routine(scope, frame),
  });
}

/** Whether a function is a property descriptor's `value`. It runs on another object, under a name that is not known. */
function isDescriptorValue(fn: ts.Node, self: Values | undefined): boolean {
  const holder = ownerOf(fn);
  const isOnOther = self !== undefined && self.every((value) => "node" in value && value.node !== holder);
  return isOnOther && holder !== undefined && ts.isObjectLiteralExpression(holder) && nameOf(fn)?.name === HOOKS.value;
}

function formOf(scope: ts.Node, hasOwner: boolean): Target["form"] {
  if (ts.isClassLike(scope) || ts.isConstructorDeclaration(scope)) return "constructor";
  if (ts.isAccessor(scope)) return "accessor";
  return hasOwner && !isStatic(scope) ? "method" : "function";
}

function whyOwn(project: Project, self: Values | undefined): string {
  const [receiver] = self ?? [];
  if (receiver?.kind !== "instance" && receiver?.kind !== "object") return "the callee's value is this function";
  const { file, line } = project.siteOf(receiver.node);
  if (receiver.byType) return `the receiver could not be traced, and its type allows the one at ${file}:${line}`;
  if (receiver.kind === "instance" && !receiver.args)
    return `the receiver is an instance of the class at ${file}:${line}`;
  return `the receiver is the object made at ${file}:${line}`;
}

/**
 * One target for each function. Receivers are merged, but closures from different runs are not unless there are many.
 */
export function closureTargets(resolver: Resolver, closures: Closure[], { node, frame, args }: Calling): Target[] {
  const byFunction = groupBy(closures, (fn) => `${idOf(fn.node)} ${fn.self?.[0]?.participant}`);
  const runsOf = (same: Closure[]): [Closure, ...Closure[]][] => [
    ...groupBy(same, (fn) => (fn.bound ? fn.key : fn.frame.id)).values(),
  ];
  const count = [...byFunction.values()].flatMap(runsOf).length;
  return [...byFunction.values()].flatMap((same) => {
    const runs = runsOf(same);
    const isTooMany = runs.length > 1 && count > LIMITS.targets;
    return (isTooMany ? [same] : runs).map((group) => {
      const first = isTooMany ? closure(group[0].node, frameAt(resolver.tracer, group[0].node)) : group[0];
      const self = group.every((fn) => fn.self) ? union(group.flatMap((fn) => fn.self!)) : undefined;
      const fn = self ? withSelf(first, self) : first;
      const target = ownTarget(
        resolver,
        fn.node,
        fn.self,
        () => enter(resolver.tracer, fn, node, frame, args),
        fn.replacesMethod,
      );
      return { ...target, wraps: () => wrappedBy(resolver, fn, { node, frame, args }) };
    });
  });
}

/** The functions that `fn` wraps: those that its factory was given and that `fn` uses. */
function wrappedBy(resolver: Resolver, fn: Closure, calling: Calling): ReturnType<NonNullable<Target["wraps"]>> {
  const { project, tracer } = resolver;
  const { scope, args, self } = fn.frame;
  if (!args || !isFn(scope) || !isFunctionLiteral(fn.node)) return undefined;
  const targets = (): Target[] => {
    const used = parametersOf(scope).filter((parameter) =>
      referencesTo(project, parameter).some((use) => isWithin(use, fn.node)),
    );
    const given = used
      .flatMap((parameter) => tracer.declared(parameter, fn.frame))
      .filter((value) => value.kind === "closure");
    return closureTargets(
      resolver,
      given.filter(({ key }) => key !== fn.key),
      calling,
    );
  };
  let maker: ts.Node = fn.node;
  while (!nameOf(maker) && isReturned(maker)) maker = scopeOf(maker);
  return maker === fn.node ? undefined : { maker: ownTarget(resolver, maker, self, () => fn.frame), targets };
}

/** The first constructor after `below` that has code to run. */
export function constructorTarget(resolver: Resolver, instance: Instance, below?: ts.Node): Target | undefined {
  const frames = constructorFrames(resolver.tracer, instance);
  for (const frame of frames.slice(frames.findIndex(({ scope }) => scope === below) + 1)) {
    const target = {
      ...ownTarget(resolver, frame.scope, [instance], () => frame),
      label: `new ${ownerName(instance.of.node)}`,
    };
    if (isFn(frame.scope) || target.tags.label) return target;
    for (const call of target.routine!.calls())
      if (!(call.onSelf && call.targets[0]!.form === "constructor")) return target;
  }
  return undefined;
}

/** Removes duplicate targets and sorts the rest by name, so that moving code changes no diagram. */
export function inFixedOrder(targets: Target[]): Target[] {
  const key = ({ form, callee, lifeline }: Target): string => `${Number(form === "unknown")} ${callee} ${lifeline.id}`;
  // Two access paths to one function of a package draw the same arrow.
  const arrow = (target: Target): string =>
    target.form === "external" ? `${target.lifeline.id} ${target.id} ${target.label}` : key(target);
  return uniqueBy(targets, (target) => target.routine ?? arrow(target)).toSorted((a, b) => compareText(key(a), key(b)));
}
