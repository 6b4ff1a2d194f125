// Applies the config's `hops`, which describe the project's own job system. A send and its receiver share a constant
// key.
import { SeqdocError } from "../../base/error.js";
import { CONFIG_FILE } from "../../base/package.js";
import { shownSubject } from "../../base/secrets.js";
import type { Target } from "../../flow/code.js";
import { namesCall } from "../../flow/options.js";
import type { Expression } from "../../libraries/code.js";
import type { Script } from "../../libraries/runs.js";
import type { Project } from "../../project/project.js";
import { ts } from "../../syntax/compiler.js";
import { nameOf, writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  declaredName,
  decoratorsOf,
  isInvocation,
  unwrap,
  wrapped,
  type Invocation,
} from "../../syntax/nodes.js";
import type { Resolver } from "../resolve/resolver.js";
import { frameAt, framesAt } from "../values/frames.js";
import { objectValue, type Frame, type Tracer } from "../values/value.js";
import { declaredExpression, expression, writtenExpression } from "./expression.js";

/** The properties that may hold the key when it is passed in an object. The first one that is present is used. */
const KEY_NAMES = ["name", "type", "event", "topic", "job", "task", "kind", "key", "id"];

const IDENTIFYING_NAMES = [...KEY_NAMES, "trigger", "triggers", "on"];

interface Key {
  text: string | undefined;
  identifies: boolean;
}

interface Receiver {
  fn: Expression;
  keys: Key[];
}

export function configuredHop(
  { tracer, project }: Resolver,
  target: Target,
  node: Invocation,
  frame: Frame,
): { target: Target; script(): Script } | undefined {
  const hops = checkedHops(project).filter(({ send }) => namesCall(send, target, target));
  if (hops.length === 0) return undefined;
  const given = argumentsOf(node).map((argument) => writtenExpression(tracer, argument, frame));
  const key = given[0] && keyIn(given[0]);
  const subject = shownSubject(key);
  return {
    // The send's own code is not expanded, just as a package's would not be.
    target: {
      ...target,
      routine: undefined,
      label: subject === undefined ? target.name : `${target.name} ${subject}`,
      effect: { system: target.lifeline.label, action: "send", ...(subject !== undefined && { subject }) },
    },
    script: () =>
      (key === undefined ? [] : hops).flatMap(({ receive }) =>
        receiversNamed(tracer, receive)
          .filter(({ keys }) => ownKeys(keys).some(({ text }) => text === key))
          .map(({ fn }) => ({ kind: "run", functions: [fn], name: lastPart(receive), how: "later", isHop: true })),
      ),
  };
}

/** The config's hops. An unknown name is an error, since a misspelling would silently drop its hops. */
function checkedHops(project: Project): NonNullable<Project["config"]["hops"]> {
  return project.memo("hops", undefined, () => {
    const { hops = [] } = project.config;
    const isThere = (name: string): boolean => project.index().calls.has(name) || project.index().members.has(name);
    const lost = hops.flatMap(({ send, receive }) => [send, receive]).find((name) => !isThere(lastPart(name)));
    if (lost)
      throw new SeqdocError(`\`${lost}\` under \`hops\` is not in the code. Correct it or remove it.`, {
        file: CONFIG_FILE,
      });
    return hops;
  });
}

function lastPart(name: string): string {
  return name.split(/[.#]/).at(-1)!;
}

function keyIn(given: Expression): string | undefined {
  if (!given.isObject()) return given.constant();
  return KEY_NAMES.map((name) => given.property(name))
    .find((property) => property.isGiven())
    ?.constant();
}

/** The constants in some expressions, including those in their array and object literals. */
function keysIn(tracer: Tracer, nodes: readonly ts.Node[], frame: Frame): Key[] {
  return nodes.flatMap((each): Key[] => {
    const node = ts.isExpression(each) ? unwrap(each) : each;
    if (ts.isObjectLiteralExpression(node)) return keysIn(tracer, node.properties, frame);
    if (ts.isShorthandPropertyAssignment(node) || ts.isPropertyAssignment(node) || ts.isPropertyDeclaration(node)) {
      const value = ts.isShorthandPropertyAssignment(node) ? node.name : node.initializer;
      if (!value) return [];
      const keys = keysIn(tracer, [value], frame);
      const identifies = IDENTIFYING_NAMES.includes(declaredName(node) ?? "");
      return (identifies ? ownKeys(keys) : keys).map(({ text }) => ({ text, identifies }));
    }
    if (ts.isDecorator(node))
      return isInvocation(node.expression) ? keysIn(tracer, argumentsOf(node.expression), frame) : [];
    const texts = ts.isExpression(node) ? writtenExpression(tracer, node, frame).elements().map(keyIn) : [];
    return texts.map((text) => ({ text, identifies: text !== undefined }));
  });
}

/** The keys that identify a receiver. Other constants, such as the next job's name, count only if there are none. */
function ownKeys(keys: Key[]): Key[] {
  const identifying = keys.filter(({ identifies }) => identifies);
  return identifying.length > 0 ? identifying : keys;
}

/** The receivers for `receive`, which names a member, a decorator, or a function that takes a key and a callback. */
function receiversNamed(tracer: Tracer, receive: string): Receiver[] {
  const { project } = tracer;
  const name = lastPart(receive);
  const isInProduct = (node: ts.Node): boolean => !project.isInTest(node);
  return project.memo(`receivers ${receive}`, tracer, () => [
    ...(project.index().members.get(name) ?? []).filter(isInProduct).flatMap((member) => heldBy(tracer, member)),
    ...(project.index().calls.get(name) ?? [])
      .filter(isInProduct)
      .flatMap((call) => registeredBy(tracer, call, receive)),
  ]);
}

function heldBy(tracer: Tracer, member: ts.Declaration): Receiver[] {
  const { parent: owner } = member;
  if (ts.isClassLike(owner)) {
    const holders = [
      ...decoratorsOf(member),
      ...decoratorsOf(owner),
      ...owner.members.filter(ts.isPropertyDeclaration),
    ];
    const keys = holders.flatMap((holder) => keysIn(tracer, [holder], frameAt(tracer, holder)));
    return [{ fn: declaredExpression(tracer, member), keys }];
  }
  if (!ts.isObjectLiteralExpression(owner)) return [];
  const around = wrapped(owner).parent;
  return framesAt(tracer, owner).map((frame) => ({
    fn: expression(tracer, { values: () => [objectValue(owner, frame)], frame }).property(declaredName(member)!),
    keys: [
      ...keysIn(tracer, isInvocation(around) ? argumentsOf(around) : [owner], frame),
      // In a table of jobs, the key is the property's name.
      ...(ts.isPropertyAssignment(around) ? [{ text: tableKey(tracer, around, frame), identifies: true }] : []),
    ],
  }));
}

function tableKey(tracer: Tracer, property: ts.PropertyAssignment, frame: Frame): string | undefined {
  const { name } = property;
  return ts.isComputedPropertyName(name)
    ? writtenExpression(tracer, name.expression, frame).constant()
    : declaredName(property);
}

function registeredBy(tracer: Tracer, call: ts.CallExpression, receive: string): Receiver[] {
  if (ts.isDecorator(call.parent))
    return [{ fn: declaredExpression(tracer, call.parent.parent), keys: keysIn(tracer, call.arguments, tracer.top) }];
  return framesAt(tracer, call).flatMap((frame) => {
    const fn = call.arguments
      .map((argument) => writtenExpression(tracer, argument, frame))
      .findLast((each) => each.isFunction());
    return fn && isCallOf(tracer, call, frame, receive) ? [{ fn, keys: keysIn(tracer, call.arguments, frame) }] : [];
  });
}

/** Whether a call matches the owner in `receive`: the class or object that declares it, or the receiver as written. */
function isCallOf(tracer: Tracer, call: ts.CallExpression, frame: Frame, receive: string): boolean {
  const owner = receive.split(".").at(-2);
  const callee = calleeOf(call);
  if (owner === undefined || (ts.isPropertyAccessExpression(callee) && writtenName(callee.expression) === owner))
    return true;
  return tracer.valuesOf(callee, frame).some((fn) => fn.kind === "closure" && nameOf(fn.node)?.owner === owner);
}
