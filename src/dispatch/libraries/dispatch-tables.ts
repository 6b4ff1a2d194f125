// Finds the routes in a table that the project dispatches by itself. The dispatcher runs around each row's handler.
import { uniqueBy } from "../../base/collections.js";
import { shownText } from "../../base/secrets.js";
import { CLIENT } from "../../flow/model.js";
import type { Expression } from "../../libraries/code.js";
import type { Layer, Start } from "../../libraries/entries.js";
import { dialectOf, startsOfMount } from "../../libraries/servers/mounts.js";
import { ANY_METHOD, HTTP_METHODS, joinPaths, requestStart } from "../../libraries/servers/paths.js";
import { ts } from "../../syntax/compiler.js";
import { holderOfValue, writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  declaredName,
  isAccess,
  isFn,
  isInvocation,
  scopeOf,
  unwrap,
  wrapped,
} from "../../syntax/nodes.js";
import type { Invocation } from "../../syntax/nodes.js";
import { mayBeFunction } from "../resolve/runs.js";
import { callsOf } from "../values/calls-of.js";
import { isPrimitive } from "../values/data.js";
import { frameAt } from "../values/frames.js";
import { usesOf } from "../values/uses.js";
import type { Tracer } from "../values/value.js";
import { expression, writtenExpression } from "./expression.js";
import { libraryCallsAt } from "./library-call.js";
import type { Registration } from "./registrations.js";
import { searchIn } from "./search.js";
import { sourceOf } from "./source.js";
import { keptBy, lookedUpIn, runningAmong } from "./stored.js";

/** Returns the entries for which a function is registered with a package. */
type EntriesOf = (fn: ts.Node) => Registration[];

interface Row {
  methods: string[];
  path: string;
  handler: Expression;
  /** The files to search for its dispatcher. */
  files(): ts.SourceFile[];
  /** Whether the row has more than a method, a path and a handler. */
  hasOptions: boolean;
}

interface Server extends Pick<Registration, "handler" | "signature"> {
  starts: Start[];
  /** The chain of calls from the server's function to the call that runs the row's handler. */
  calls: Invocation[];
}

const METHOD = new RegExp(`^(${HTTP_METHODS.replaceAll(" ", "|")}|all)$`, "i");
const KEY = /^(?:(\w+)[ :]+)?(\/\S*)$/;
const MOST_CALLERS = 4;
const MOST_OPTIONS = 12;
const NOTE = "the project picks this row from its table, and what it runs for other rows may be shown too";

/** @param node A call that adds a row, or the property or element that holds a row's handler. */
export function dispatchedAt(tracer: Tracer, node: ts.Node, entriesOf: EntriesOf): Registration[] {
  const row = tracer.project.isInTest(node)
    ? undefined
    : isInvocation(node) && !isInPair(node)
      ? rowAdded(tracer, node)
      : rowWritten(tracer, node);
  if (!row?.handler.isFunction()) return [];
  const lookedUp = row.files().flatMap((file) => lookedUpIn(tracer.project, file));
  const calls = runningAmong(tracer, lookedUp, sourceOf(row.handler).values());
  const servers = uniqueBy(calls, ({ call }) => call).flatMap(({ call }) => serversAbove(tracer, [call], entriesOf));
  const [first] = servers;
  // Skip a row that a loop has already registered with a package, inside a wrapper.
  const isRegistered = ({ request }: Start): boolean =>
    row.path !== "/" && request?.path.endsWith(joinPaths(row.path)) === true;
  if (!first || servers.some(({ starts }) => starts.some(isRegistered))) return [];
  const dispatch = first.calls.at(-1)!;
  const given = argumentsOf(dispatch).map((each) => writtenExpression(tracer, each, frameAt(tracer, each)));
  const starts = (): Start[] =>
    uniqueBy(
      servers.flatMap((server) => startsOf(tracer, row, server)),
      ({ label }) => label,
    );
  return [{ kind: "route", actor: CLIENT, node, handler: row.handler, given, starts }];
}

function isInPair(node: ts.Node): boolean {
  const { parent } = wrapped(node);
  return ts.isArrayLiteralExpression(parent) && parent.elements.length > 1 && parent.elements.at(-1) === wrapped(node);
}

/** Reads a method and a path from texts such as `GET /orders`, or `GET` and `/orders`. */
function requestIn(texts: (string | undefined)[]): Pick<Row, "methods" | "path"> | undefined {
  const [, method, path] = texts.map((text) => KEY.exec(text ?? "")).find(Boolean) ?? [];
  const methods = [method, ...texts].filter((text): text is string => METHOD.test(text ?? ""));
  return path === undefined ? undefined : { path, methods: methods.length > 0 ? methods : [ANY_METHOD] };
}

function textsOf(tracer: Tracer, nodes: readonly ts.Expression[]): (string | undefined)[] {
  const mayBeText = (node: ts.Expression): boolean =>
    ts.isLiteralExpression(node) ||
    (ts.isArrayLiteralExpression(node) && node.elements.every((each) => mayBeText(unwrap(each)))) ||
    (!isFn(node) && isPrimitive(tracer.project, node));
  return nodes.flatMap((node) =>
    !mayBeText(unwrap(node))
      ? []
      : writtenExpression(tracer, node, frameAt(tracer, node))
          .elements()
          .map((each) => each.constant() ?? pathOfPattern(each.pattern())),
  );
}

/** Turns a regular expression into a path: `/^\/orders\/(?<id>\d+)$/` gives `/orders/:id`. */
function pathOfPattern(pattern: RegExp | undefined): string | undefined {
  const [, inner] = /^\^(\\\/.*?)(?:\\\/\?)?\$$/.exec(pattern?.source ?? "") ?? [];
  return inner
    ?.replace(/\((?:\?<(\w+)>)?(?:\[[^\]]*\]|[^()])*\)/g, (_group, name = "part") => `:${name}`)
    .replace(/\\([/.-])/g, "$1");
}

/** The row that a call such as `router.get("/orders", list)` adds to the project's own router. */
function rowAdded(tracer: Tracer, call: Invocation): Row | undefined {
  const keeping = keptBy(tracer, call);
  const [last] = argumentsOf(call).slice(-1);
  // Check for a handler first, since tracing the keys of every map and cache would be slow.
  if (!keeping || !last || !mayBeFunction(tracer.project, unwrap(last))) return undefined;
  const request = requestIn([...textsOf(tracer, argumentsOf(call).slice(0, -1)), writtenName(calleeOf(call))]);
  if (!request) return undefined;
  const handler = writtenExpression(tracer, last, frameAt(tracer, call));
  const hasOptions = argumentsOf(call).length > (METHOD.test(writtenName(calleeOf(call))) ? 2 : 3);
  return { ...request, handler, hasOptions, files: () => filesAround(tracer, [keeping.store]) };
}

/** The keys above a member, nearest first, and the values of its siblings. */
function surroundingsOf(node: ts.Node): { keys: (string | undefined)[]; beside: readonly ts.Expression[] } {
  const holder = wrapped(node).parent;
  const keys = [node, wrapped(holder).parent].map((each) =>
    ts.isObjectLiteralElement(each) ? declaredName(each) : undefined,
  );
  const beside = ts.isObjectLiteralExpression(holder)
    ? holder.properties.flatMap((each) => (each !== node && ts.isPropertyAssignment(each) ? each.initializer : []))
    : (holder as ts.ArrayLiteralExpression).elements.slice(0, -1);
  return { keys, beside };
}

/** Whether a node looks like a row. Its path or method must be a literal, since tracing every object would be slow. */
export function mayBeRow(node: ts.Node): boolean {
  const isMember = ts.isObjectLiteralElement(node) && ts.isObjectLiteralExpression(node.parent);
  if (!isMember && !(ts.isExpression(node) && isInPair(node))) return false;
  const value = ts.isPropertyAssignment(node) ? unwrap(node.initializer) : node;
  const mayHoldFunction =
    isFn(value) ||
    isInvocation(value) ||
    isAccess(value) ||
    ts.isIdentifier(value) ||
    ts.isShorthandPropertyAssignment(value);
  const size = isMember
    ? (node.parent as ts.ObjectLiteralExpression).properties.length
    : (wrapped(node).parent as ts.ArrayLiteralExpression).elements.length;
  if (!mayHoldFunction) return false;
  const isKeyed = [node, wrapped(node.parent).parent].some(
    (each) => ts.isObjectLiteralElement(each) && KEY.test(declaredName(each) ?? ""),
  );
  return isKeyed || (size <= MOST_OPTIONS && surroundingsOf(node).beside.some(spellsRequest));
}

/**
 * The row of a literal such as `{ method, path, handler }`, `{ "GET /orders": list }`, `{ "/orders": { GET: list } }`
 * or `["GET /orders", list]`.
 */
function rowWritten(tracer: Tracer, node: ts.Node): Row | undefined {
  const written = ts.isPropertyAssignment(node)
    ? node.initializer
    : ts.isShorthandPropertyAssignment(node)
      ? node.name
      : node;
  if (!mayBeRow(node) || (ts.isExpression(written) && isPrimitive(tracer.project, written))) return undefined;
  const holder = wrapped(node).parent;
  const isMember = ts.isObjectLiteralExpression(holder);
  const { keys, beside } = surroundingsOf(node);
  const isKeyed = keys.some((key) => KEY.test(key ?? ""));
  const isByKeys = isKeyed && (KEY.test(keys[0] ?? "") || METHOD.test(keys[0] ?? ""));
  const request = requestIn(isByKeys ? keys : [...keys.slice(1), ...textsOf(tracer, beside)]);
  const frame = frameAt(tracer, node);
  const handler = expression(tracer, { values: () => tracer.declared(node, frame), node, frame });
  const isLast =
    !isMember || isByKeys || !holder.properties.some((each) => each.pos > node.pos && holdsFunction(tracer, each));
  const hasOptions = !isByKeys && beside.length > (isKeyed ? 0 : 2);
  return request && isLast
    ? { ...request, handler, hasOptions, files: () => filesAround(tracer, usesOfTable(tracer, holder)) }
    : undefined;
}

function holdsFunction(tracer: Tracer, member: ts.Node): boolean {
  return tracer.declared(member, frameAt(tracer, member)).some(({ kind }) => kind === "closure");
}

function spellsRequest(given: ts.Expression): boolean {
  const node = unwrap(given);
  return ts.isStringLiteralLike(node)
    ? KEY.test(node.text) || METHOD.test(node.text)
    : ts.isRegularExpressionLiteral(node);
}

/** The uses of the outermost literal around a row, including those after it is spread into another. */
function usesOfTable(tracer: Tracer, row: ts.Node, depth = 0): ts.Node[] {
  const isPart = (node: ts.Node): boolean =>
    ts.isArrayLiteralExpression(node) ||
    ts.isObjectLiteralExpression(node) ||
    ts.isObjectLiteralElement(node) ||
    ts.isSpreadElement(node) ||
    ts.isNewExpression(node);
  let table = row;
  while (isPart(wrapped(table).parent)) table = wrapped(table).parent;
  const { places } = usesOf(tracer.project, table);
  const spread = places.filter((place) => place !== table && depth < 2 && isPart(wrapped(place).parent));
  const taken = places.flatMap((place) => {
    const { parent } = wrapped(place);
    return isInvocation(parent)
      ? tracer.valuesOf(calleeOf(parent), frameAt(tracer, parent)).flatMap((fn) => ("node" in fn ? [fn.node] : []))
      : [];
  });
  return [...places, ...taken, ...spread.flatMap((place) => usesOfTable(tracer, place, depth + 1))];
}

/** The files of some places and of their functions' callers, since a look-up may only return the row. */
function filesAround({ project }: Tracer, places: ts.Node[]): ts.SourceFile[] {
  const siblings = (scope: ts.Node): readonly ts.Node[] =>
    ts.isClassElement(scope) && ts.isClassLike(scope.parent) ? scope.parent.members : [scope];
  const callers = places
    .flatMap((place) => siblings(scopeOf(place)))
    .filter(isFn)
    .flatMap((fn) => callsOf(project, fn).calls);
  return [...new Set([...places, ...callers].map((node) => node.getSourceFile()))].filter(
    (file) => !project.isInTest(file),
  );
}

/** The functions that receive a server's requests and that lead to the first of these calls. */
function serversAbove(tracer: Tracer, calls: Invocation[], entriesOf: EntriesOf): Server[] {
  const { project } = tracer;
  const fn = scopeOf(calls[0]!);
  if (!isFn(fn) || calls.length > MOST_CALLERS) return [];
  const entries = entriesOf(fn).filter(({ kind }) => kind === "route" || kind === "handler");
  const takesMany = ({ request }: Start): boolean => !request || /[:*]/.test(request.path);
  if (entries.length > 0)
    return (entries.every((each) => each.starts().some(takesMany)) ? entries : []).map(
      ({ handler, signature, starts }) => ({ handler, signature, starts: starts(), calls }),
    );
  const given = usesOf(project, holderOfValue(fn) ?? fn).places.flatMap((place) => {
    const { parent } = wrapped(place);
    return isInvocation(parent) && argumentsOf(parent).at(-1) === wrapped(place) ? [parent] : [];
  });
  const mounted = given.flatMap((node) =>
    libraryCallsAt(tracer, node, frameAt(tracer, node)).flatMap((call): Server[] => {
      const starts = call.name === "use" ? startsOfMount(call, searchIn(tracer), ANY_METHOD) : [];
      return starts.length > 0
        ? [{ handler: call.arguments.at(-1)!, signature: dialectOf(call.receiver)?.signature, starts, calls }]
        : [];
    }),
  );
  if (mounted.length > 0) return mounted;
  return [...callsOf(project, fn).calls, ...given].flatMap((call) => serversAbove(tracer, [call, ...calls], entriesOf));
}

function startsOf(tracer: Tracer, { methods, path, hasOptions }: Row, server: Server): Start[] {
  const dispatches = server.calls.map((call) => writtenExpression(tracer, call, frameAt(tracer, call)));
  return server.starts.flatMap((outer) => {
    const base = outer.request?.path.startsWith("/") ? outer.request.path.replace(/\/?[:*{].*$/, "") : "";
    const whole = path.startsWith(base) ? joinPaths(path) : joinPaths(base, path);
    const served = outer.request?.method ?? ANY_METHOD;
    const taken = methods
      .map((method) => method.toUpperCase())
      .flatMap((method) => (method === ANY_METHOD ? served : [ANY_METHOD, method].includes(served) ? method : []));
    const layers = (): Layer[] => [
      ...(outer.layers?.() ?? []),
      {
        kind: "middleware",
        seesErrors: true,
        handler: server.handler,
        signature: server.signature,
        name: server.handler.name() ?? "dispatch",
        dispatches,
      },
    ];
    return taken.map((method) => {
      const start = requestStart(method, whole, layers);
      return { ...start, label: shownText(start.label!), note: outer.note ?? (hasOptions ? NOTE : undefined) };
    });
  });
}
