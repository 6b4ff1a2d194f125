// Finds the subject of a route's guard from its factory's arguments and from the metadata that it reads.
import { ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import { calleeOf, declaredName, isFn, isInvocation, ownNodes, parametersOf, scopeOf } from "../../syntax/nodes.js";
import { guardSubject, suppliedTo, type Supplied } from "../facts/guard-subjects.js";
import { namesIn } from "../facts/subjects.js";
import { constructorFrames } from "../values/classes.js";
import type { Closure, Frame, Tracer } from "../values/value.js";
import { metadataRead } from "./route-facts.js";
import { itemWithNode } from "./source.js";

/** How many wrappers around a factory's function are looked through. */
const MOST_WRAPPERS = 3;

/** @param runs The frames of `closures` on this route. */
export function hookSubject(tracer: Tracer, name: string, closures: Closure[], runs: Frame[]): string | undefined {
  const [only, other] = closures;
  const metadata = metadataRead(tracer, runs).map(({ key, value }) => ({
    name: key.constant(),
    item: itemWithNode(tracer, value),
  }));
  const made = only && !other ? madeWith(tracer, only, MOST_WRAPPERS) : [];
  const names = [name, ...made.flatMap(({ maker }) => maker ?? [])].join(" ");
  // Use the outermost call that has a constant, since that is the one that the route's author wrote.
  for (const supplied of [...made.map((each) => each.supplied), []]) {
    const subject = guardSubject(tracer, names, supplied, runs);
    if (subject || supplied.length === 0)
      return metadata.length > 0 ? guardSubject(tracer, names, [...supplied, ...metadata], runs) : subject;
  }
  return undefined;
}

interface Making {
  maker?: string;
  supplied: Supplied[];
}

/** The calls that made a function, the outermost first. */
function madeWith(tracer: Tracer, fn: Closure, wrappers: number): Making[] {
  const [self] = fn.self ?? [];
  const built =
    self?.kind === "instance" && self.args ? constructorFrames(tracer, self).filter(({ args }) => args) : [];
  const factories = factoriesOf(fn);
  const wrapped = factories
    .flatMap(({ args }) => (wrappers > 0 ? args!() : []))
    .flatMap((item) => item.values())
    .flatMap((inner) => (inner.kind === "closure" ? madeWith(tracer, inner, wrappers - 1) : []));
  return [
    { supplied: suppliedTo({ ...fn.frame, scope: fn.node, args: fn.bound }) },
    ...[...factories, ...built].map((run) => ({
      maker: makerName(run),
      supplied: [run, ...factories.filter(({ parent }) => parent === run)].flatMap(suppliedTo),
    })),
    ...wrapped,
  ].filter(({ supplied }) => supplied.length > 0);
}

export function makerName({ call }: Frame): string | undefined {
  return call && isInvocation(call) ? writtenName(calleeOf(call)).replace(/\(\)/g, "") : undefined;
}

/** The runs that return a function, outermost first. */
export function factoriesOf(fn: Closure): Frame[] {
  const found: Frame[] = [];
  let run: Frame | undefined = fn.frame;
  for (let made: ts.Node | undefined = fn.node; made && run?.args && isResultOf(made, run.scope);) {
    found.unshift(run);
    // In `guard(a)(b)`, the function that takes `b` was itself returned by a factory.
    if (run.parent?.args && isResultOf(run.scope, run.parent.scope)) [made, run] = [run.scope, run.parent];
    else [made, run] = [run.call, run.caller];
  }
  return found;
}

/** Whether `fn` returns `made` or something that holds it, and builds it from its parameters if it has any. */
function isResultOf(made: ts.Node, fn: ts.Node): boolean {
  const part = ts.isClassElement(made) ? made.parent : made;
  if (!isFn(fn) || scopeOf(part) !== fn) return false;
  const variables = ownNodes(fn.body, ts.isVariableDeclaration);
  const used = new Set(namesIn(part));
  for (const variable of variables.toReversed())
    if (namesIn(variable.name).some((name) => used.has(name))) for (const name of namesIn(variable)) used.add(name);
  const parameters = parametersOf(fn).flatMap(({ name }) => namesIn(name));
  if (parameters.length > 0 && !parameters.some((name) => used.has(name))) return false;
  const holder = ts.findAncestor(
    part,
    (node) => node === fn.body || ts.isVariableDeclaration(node) || ts.isStatement(node),
  );
  if (!holder || holder === fn.body || ts.isReturnStatement(holder)) return true;
  const name = declaredName(holder);
  return name !== undefined && ownNodes(fn.body, ts.isReturnStatement).some((each) => namesIn(each).includes(name));
}
