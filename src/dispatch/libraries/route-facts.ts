// Gives a hook what is fixed for its route as certain values, so that its tests of them are decided.
import { remember } from "../../base/collections.js";
import type { Expression } from "../../libraries/code.js";
import type { Fact, Metadata, ObjectFact } from "../../libraries/facts.js";
import { idOf, ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import {
  accessedName,
  argumentsOf,
  declaredName,
  isAccess,
  methodCall,
  nameText,
  type Invocation,
} from "../../syntax/nodes.js";
import { walkNearby } from "../facts/nearby.js";
import { REQUEST } from "../facts/request-input.js";
import { metadataTarget } from "../values/certain.js";
import { propertyAsWritten } from "../values/certain-storage.js";
import { argumentItems } from "../values/collections.js";
import { fixedObject, pathValue } from "../values/fixed.js";
import { enter } from "../values/frames.js";
import {
  certainItem,
  keyOf,
  primitive,
  type Certain,
  type Closure,
  type Fixed,
  type Frame,
  type Item,
  type Tracer,
} from "../values/value.js";
import { writtenExpression } from "./expression.js";
import { itemWithNode, sourceOf } from "./source.js";

/** How many functions deep a hook's reading of its route is looked for. */
const MOST_LEVELS = 5;

type Facts = (Fact | undefined)[];

export interface HookRun {
  closures: Closure[];
  node: ts.Node;
  frame: Frame;
  items: Item[];
}

/** It is given only the facts that it reads, so that routes which agree on those share its runs. */
export function onRoute(tracer: Tracer, run: HookRun, facts: Facts = []): HookRun {
  if (facts.length === 0 || run.closures.length === 0) return run;
  const read = namesRead(tracer, run, facts);
  const isKept = (name: string, fact: Fact): boolean => read.has(name) && !mayBeRewritten(tracer, name, fact);
  const kept = facts.map((fact) => narrowed(fact, isKept));
  return kept.some(Boolean) ? withFacts(tracer, run, kept) : run;
}

function withFacts(tracer: Tracer, run: HookRun, facts: Facts): HookRun {
  const certain = facts.map((fact) => certainOf(tracer, fact));
  const route = certain.map((each) => each?.key).join();
  return {
    ...run,
    // A bound function has runs of its own, apart from those of the same function on other routes.
    closures: run.closures.map((fn) => ({ ...fn, key: `${fn.key} on ${route}`, bound: fn.bound ?? (() => []) })),
    items: run.items.map((item, index) => (certain[index] ? { ...item, certain: () => certain[index] } : item)),
  };
}

/** The names of the properties that are read in the hook, and in the functions that it gives its request to. */
function namesRead(tracer: Tracer, run: HookRun, facts: Facts): Set<string> {
  const { closures, node, frame, items } = withFacts(tracer, run, facts.map(outlineOf));
  const runs = closures.map((fn) => enter(tracer, fn, node, frame, () => items));
  const known = tracer.project.memo("namesRead", tracer, () => new Map<string, Set<string>>());
  return remember(known, runs.map(({ id }) => id).join(), () => {
    const names = new Set<string>();
    walkWithRequest(tracer, runs, (inner) => {
      if (isAccess(inner)) names.add(accessedName(inner) ?? "");
      else if (ts.isCallExpression(inner) && ts.isIdentifier(inner.expression)) names.add(inner.expression.text);
      else if (ts.isBindingElement(inner)) names.add(nameText(inner.propertyName ?? inner.name) ?? "");
    });
    return names;
  });
}

function walkWithRequest(tracer: Tracer, runs: Frame[], visit: (node: ts.Node, frame: () => Frame) => void): void {
  // As in `handle({ event, resolve })`.
  const holdsRequest = (value: Certain | undefined): boolean =>
    value?.kind === "object" &&
    value.node.properties.some((each) => propertyAsWritten(tracer, value, declaredName(each) ?? "")?.kind === "fixed");
  const follows = (call: Invocation, frame: Frame): boolean =>
    argumentItems(tracer, argumentsOf(call), frame)
      .map((item) => item.certain?.())
      .some((value) => value?.kind === "fixed" || holdsRequest(value));
  walkNearby(tracer, runs, { levels: MOST_LEVELS, follows, visit });
}

/** The objects of a fact without what they hold, which is the same for all routes. */
function outlineOf(fact: Fact | undefined): Fact | undefined {
  if (typeof fact !== "object" || fact.kind !== "object" || fact.isWhole) return undefined;
  return withMembers(fact, (_name, member) => outlineOf(member));
}

function narrowed(fact: Fact | undefined, isKept: (name: string, fact: Fact) => boolean): Fact | undefined {
  if (typeof fact !== "object" || fact.kind !== "object" || fact.isWhole) return fact;
  const kept = withMembers(fact, (name, member) =>
    isKept(name.replace("()", ""), member) ? narrowed(member, isKept) : undefined,
  );
  return Object.values(kept.members).some(Boolean) ? kept : undefined;
}

function withMembers(fact: ObjectFact, change: (name: string, member: Fact) => Fact | undefined): ObjectFact {
  const members = Object.entries(fact.members).map(([name, member]) => [name, member && change(name, member)]);
  return { ...fact, members: Object.fromEntries(members) };
}

/** Where the project assigns to a request's path or method, a hook may see another one than the route's. */
function mayBeRewritten({ project }: Tracer, name: string, fact: Fact): boolean {
  if (typeof fact === "object" && fact.kind !== "path") return false;
  return (typeof fact === "string" ? [name] : [name, "url", "path"])
    .flatMap((each) => project.index().writes.get(each) ?? [])
    .some((write) => REQUEST.test(writtenName(write.expression)) && !project.isInTest(write));
}

function certainOf(tracer: Tracer, fact: Fact | undefined): Certain | undefined {
  if (fact === undefined) return undefined;
  if (typeof fact === "string") return primitive(fact);
  switch (fact.kind) {
    case "path":
      return pathValue(fact);
    case "absent":
      return primitive(undefined);
    case "written": {
      const value = asImmutable(tracer, itemWithNode(tracer, fact.value).certain!());
      const { beside } = fact;
      if (!beside || value?.kind !== "fixed") return value;
      const added = certainOf(tracer, { kind: "object", members: beside }) as Fixed;
      return { ...value, key: value.key + added.key, member: (name) => (name in beside ? added : value).member(name) };
    }
    case "list":
      return listOf(fact.items.map((each) => itemWithNode(tracer, each)));
    case "decorated":
      return {
        ...fixedObject({ name: fact.name === undefined ? undefined : primitive(fact.name) }),
        key: decoratedKey(fact.declaration),
        fact,
        read(call, frame) {
          const read = metadataAt(tracer, call, frame)?.fact;
          return certainOf(tracer, read);
        },
      };
    default: {
      const members = Object.entries(fact.members).map(([name, member]) => {
        const value = certainOf(tracer, member);
        return name.endsWith("()") ? [name.slice(0, -2), value && fixedObject({ "()": value })] : [name, value];
      });
      return fixedObject(Object.fromEntries(members), fact.isWhole && primitive(undefined));
    }
  }
}

/** Its values alone would not do, since a decorator may put one wrapper in the place of many methods. */
function decoratedKey(declaration: Expression): string {
  const { node, values } = sourceOf(declaration);
  return `decorated ${node && idOf(node)} ${keyOf(values())}`;
}

/** What a route is declared with is given to a package, which only keeps it. */
function asImmutable(tracer: Tracer, value: Certain | undefined): Certain | undefined {
  if (value?.kind === "collection") return listOf(tracer.items(value), value.key);
  if (value?.kind !== "object") return value;

  return {
    kind: "fixed",
    key: `fixed ${value.key}`,
    member: (name) =>
      name in Object.prototype ? undefined : asImmutable(tracer, propertyAsWritten(tracer, value, name)),
  };
}

function listOf(items: readonly Item[], key = items.map(({ node }) => node && idOf(node)).join()): Fixed {
  const isSure = !items.some(({ hasUnknownCount }) => hasUnknownCount);
  const members = isSure ? { ...items.map(certainItem), length: primitive(items.length) } : {};
  const list = fixedObject(members as Record<string, Certain | undefined>);
  return { ...list, key: `${list.key} ${key}`, items: isSure ? items : undefined };
}

function metadataAt(tracer: Tracer, call: ts.CallExpression, frame: Frame): Metadata | undefined {
  const fact = metadataTarget(tracer, call, frame)?.fact;
  return fact?.readBy(
    methodCall(call)!.name,
    call.arguments.map((each) => writtenExpression(tracer, each, frame)),
  );
}

/** The metadata of its route that a hook reads. */
export function metadataRead(tracer: Tracer, runs: Frame[]): { key: Expression; value: Expression }[] {
  const found: { key: Expression; value: Expression }[] = [];
  if (!runs.some(({ args }) => args?.().some(({ certain }) => certain))) return found;
  walkWithRequest(tracer, runs, (node, frame) => {
    if (!ts.isCallExpression(node)) return;
    for (const value of metadataAt(tracer, node, frame())?.found ?? [])
      found.push({ key: writtenExpression(tracer, node.arguments[0]!, frame()), value });
  });
  return found;
}
