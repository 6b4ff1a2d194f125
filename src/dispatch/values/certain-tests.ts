// Evaluates built-in tests on lists and strings, such as `includes` and `startsWith`, from certain values.
import type { Builtin } from "../../libraries/language/builtin.js";
import {
  endsWithText,
  includesText,
  matchesPattern,
  pathnameOf,
  startsWithText,
  withoutMatch,
  type PathText,
} from "../../libraries/servers/path-texts.js";
import { ts } from "../../syntax/compiler.js";
import {
  accessedName,
  isAccess,
  isAsync,
  isThis,
  logicalOperator,
  methodCall,
  unwrap,
  wrapped,
} from "../../syntax/nodes.js";
import { certainMember } from "./certain-storage.js";
import { fixedObject, pathValue } from "./fixed.js";
import { enter, frameFor, thisIn } from "./frames.js";
import { isOnlyShown } from "./mutation.js";
import { liveReturns } from "./reachable-returns.js";
import { areSame, joined, negated, truthOf, type Truth } from "./truth.js";
import { usesOfContainer } from "./uses.js";
import {
  certainItem,
  primitive,
  UNKNOWN_ITEM,
  type Certain,
  type Collection,
  type Frame,
  type Item,
  type Tracer,
} from "./value.js";

type Kind = NonNullable<Builtin["decides"]>;

const TEXT_TESTS: Partial<Record<Kind, (path: PathText, text: string) => Truth>> = {
  contains: includesText,
  start: startsWithText,
  end: endsWithText,
};

export function decided(truth: Truth): Certain | undefined {
  return truth === undefined ? undefined : primitive(truth);
}

export function testResult(tracer: Tracer, call: ts.CallExpression, frame: Frame, kind: Kind): Certain | undefined {
  const method = methodCall(call);
  const receiver = method && certainOrOwn(tracer, method.receiver, frame);
  if (!receiver) return undefined;
  const [given, second] = call.arguments.map((each) => certainOrOwn(tracer, each, frame));
  if (kind === "replace") {
    const isRemoval = receiver.kind === "path" && given?.kind === "pattern" && second?.key === primitive("").key;
    const rest = isRemoval && withoutMatch(receiver, given.pattern);
    return rest ? pathValue(rest) : undefined;
  }
  if (call.arguments.length > 1) return undefined;
  if (kind === "lowerCase")
    return receiver.kind === "path" ? pathValue({ ...receiver, text: receiver.text.toLowerCase() }) : undefined;
  if (!given) return undefined;
  if (kind === "pattern") return receiver.kind === "pattern" ? decided(matches(given, receiver.pattern)) : undefined;
  if (kind === "match") {
    const isMatch = given.kind === "pattern" ? matches(receiver, given.pattern) : undefined;
    return isMatch ? { kind: "opaque", key: "match" } : isMatch === false ? primitive(null) : undefined;
  }
  if (receiver.kind === "path")
    return given.kind === "primitive" && typeof given.value === "string"
      ? pathResult(receiver, given.value, kind)
      : undefined;
  const items = certainElements(tracer, method.receiver, frame);
  return items && listResult(tracer, call, frame, kind, items, given);
}

/**
 * Parses a regular expression literal. It gives nothing for a stateful one (`g` or `y`), or one that this Node.js
 * cannot parse.
 */
export function patternValue(literal: string): Certain | undefined {
  const [, source, flags] = /^\/(.*)\/([^gy/]*)$/.exec(literal) ?? [];
  try {
    return source ? { kind: "pattern", key: `pattern ${literal}`, pattern: new RegExp(source, flags) } : undefined;
  } catch {
    return undefined;
  }
}

function matches(subject: Certain, pattern: RegExp): Truth {
  if (subject.kind === "path") return matchesPattern(subject, pattern);
  return subject.kind === "primitive" && typeof subject.value === "string" ? pattern.test(subject.value) : undefined;
}

function pathResult(path: PathText, text: string, kind: Kind): Certain | undefined {
  if (kind === "split") return text === "?" ? fixedObject({ 0: pathValue({ ...path, hasQuery: false }) }) : undefined;
  if (kind !== "position") return decided(TEXT_TESTS[kind]?.(path, text));
  return startsWithText(path, text) ? primitive(0) : includesText(path, text) === false ? primitive(-1) : undefined;
}

/** `new URL(request.url)`. */
export function parsedAddress(address: Certain | undefined): Certain | undefined {
  return address?.kind === "path" ? fixedObject({ pathname: pathValue(pathnameOf(address)) }) : undefined;
}

function listResult(
  tracer: Tracer,
  call: ts.CallExpression,
  frame: Frame,
  kind: Kind,
  items: readonly Item[],
  given: Certain,
): Certain | undefined {
  if (kind === "contains" || kind === "position") {
    const truths = items.map((item) => areSame(tracer, certainItem(item), given));
    if (kind === "contains") return decided(joined("any", truths));
    return truths.includes(undefined) ? undefined : primitive(truths.indexOf(true));
  }
  if (given.kind !== "closure" || isAsync(given.node) || given.node.asteriskToken) return undefined;
  const truths = items.map((item, index) => {
    const round = frameFor(tracer, { ...frame, round: index }, `test ${frame.id} ${index}`);
    const run = enter(tracer, given, call, round, () => [item, UNKNOWN_ITEM]);
    const [truth, ...others] = liveReturns(tracer, run).map((each) => each !== undefined && truthOf(tracer, each, run));
    return others.every((other) => other === truth) ? truth : undefined;
  });
  if (kind === "any" || kind === "all") return decided(joined(kind, truths));
  const first = truths.findIndex((truth) => negated(truth) !== true);
  if (kind !== "first") return undefined;
  return first < 0 ? primitive(undefined) : truths[first] ? certainItem(items[first]!) : undefined;
}

/**
 * As `tracer.certain`, but also reads `this.field` on an instance whose `new` was not seen, if the class sets the field
 * only once.
 */
function certainOrOwn(tracer: Tracer, expression: ts.Expression, frame: Frame): Certain | undefined {
  const node = unwrap(expression);
  const certain = tracer.certain(node, frame);
  const name = !certain && isAccess(node) && isThis(node.expression) ? accessedName(node) : undefined;
  const [self, other] = name === undefined ? [] : thisIn(tracer, frame);
  return self?.kind === "instance" && !other ? certainMember(tracer, self, name!) : certain;
}

/** The elements of a list or a set, if all of them are known. */
export function certainElements(tracer: Tracer, node: ts.Expression, frame: Frame): readonly Item[] | undefined {
  const certain = certainOrOwn(tracer, node, frame);
  if (certain?.kind === "fixed") return certain.items;
  // A set's certain value is opaque, so that other tests do not take it for an array. Its elements must be traced.
  const [list, other] = certain?.kind === "opaque" ? tracer.valuesOf(node, frame) : [certain];
  if (list?.kind === "collection" && isEmptyFallback(tracer, list)) return [];
  const items =
    list?.kind === "collection" && !list.isMap && !other ? tracer.sequence([list], { node, frame }) : undefined;
  return items?.some(({ isOptional }) => isOptional) ? undefined : items;
}

/**
 * Whether a list is an empty fallback that stays empty, as in `roles ?? []`. Other empty lists are assumed to be filled
 * somewhere.
 */
function isEmptyFallback(tracer: Tracer, list: Collection): boolean {
  const { node } = list;
  if (!ts.isArrayLiteralExpression(node) || node.elements.length > 0 || !logicalOperator(wrapped(node).parent))
    return false;
  return tracer.entries(list).length === 0 && usesOfContainer(tracer.project, node).escapesAt.every(isOnlyShown);
}
