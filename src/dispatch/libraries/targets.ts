// The target of a call into a package: an effect on a system, noise, or a link of a chain.
import { shownSubject } from "../../base/secrets.js";
import type { Lifeline, Target } from "../../flow/code.js";
import { namedLifeline } from "../../flow/participants.js";
import type { LibraryCall } from "../../libraries/code.js";
import { describeChain, type Description } from "../../libraries/describe.js";
import { markLogger } from "../../libraries/noise/loggers.js";
import { takesOperators } from "../../libraries/noise/streams.js";
import { librariesOf, rowFor } from "../../libraries/rows.js";
import { actionOf, changeOf } from "../../libraries/verbs.js";
import { declarationOf, valueDeclaration } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import { joinName, nameOf, writtenName } from "../../syntax/names.js";
import {
  accessOn,
  argumentsOf,
  calleeOf,
  invocationOf,
  isAccess,
  isInvocation,
  isThis,
  unwrap,
  type Invocation,
} from "../../syntax/nodes.js";
import { planCall } from "../values/callees.js";
import type { External, Frame, Link, Tracer } from "../values/value.js";
import { libraryCall } from "./library-call.js";
import { tableNames } from "./tables.js";
import { searchIn } from "./search.js";

/** @param written The expression that names the function. It is not called there where it is only handed over. */
export function libraryTarget(
  tracer: Tracer,
  value: External,
  written: ts.Expression,
  frame: Frame,
  isHelped = false,
): Target {
  const { config } = tracer.project;
  const { package: name, unresolved } = value.origin;
  const node = invocationOf(written);
  const chain = node ? chainEndingAt(tracer, value, node, frame, isHelped) : [];
  const described: Partial<Description> = isPiped(chain)
    ? { isNoise: true }
    : node
      ? describeChain(chain, searchIn(tracer))
      : {};
  const { call, subject } = described;
  const method =
    call && call.name !== "()" && (call !== chain.at(-1) || described.action) ? call.name : writtenName(written);
  const isNew = call?.isNew === true;
  const declared = config.external[name] ?? (Object.values(config.external).includes(name) ? name : undefined);
  const row = call && rowFor(call)?.row;
  const isUnknown =
    !declared &&
    !(row && rowFor(call)!.library.isConfigured) &&
    (unresolved !== undefined || mayBeOwnMethod(tracer, value, method));
  const action = isUnknown
    ? undefined
    : (described.action ?? (declared && !described.isNoise && !isNew ? actionOf(method) : undefined));
  const change = action === "write" && (described.action ? described.change : changeOf(method));
  const owner = call && call.receiver.libraries[0]?.ownerOf?.(call.receiver);
  const system = declared ?? ((action && described.system) || owner || name);
  const lifeline: Lifeline = { id: `package:${system}`, label: system, kind: "package" };
  const owners = ownersOf(tracer, value, written);
  const word = described.label ?? (isNew ? `new ${method}` : row ? method : withGroup(value, method));
  return markLogger({
    id: `${name} ${method}`,
    callee: isNew ? `${method}.constructor` : joinName({ owner: owners[0], name: method }),
    name: method,
    label: subject && !isUnknown ? `${word} ${subject}` : word,
    owners: [...owners, name],
    form: isUnknown ? "unknown" : "external",
    lifeline: value.participant ? namedLifeline(value.participant) : lifeline,
    tags: {},
    returnsPromise: () =>
      !described.isSync && Boolean(chain.at(-1)?.isPromised || (described.action && !described.isLazy)),
    why: () =>
      unresolved
        ? `the import of "${unresolved.specifier}" does not resolve`
        : isUnknown
          ? `${name} was told of a type of the project that has this method, and no model says what it gives back`
          : `it belongs to ${name}`,
    ...(action && {
      effect: {
        system,
        action,
        ...(change && { change }),
        ...(described.method && { method: described.method }),
        ...(subject && { subject }),
      },
    }),
    ...(action && subject && { subjectNames: () => tableNames(tracer, name, chain, subject) }),
    ...(row?.detail && { detail: () => shownSubject(row.detail!(call!)) }),
    ...(row?.isNext && { isNext: true }),
    ...((row?.asserts ?? row?.guard) && { isAssertion: true }),
    ...(row?.guard && { isGuard: true }),
    ...(described.isLazy && !chain.at(-1)?.isPromised && { isLazy: true }),
    ...(described.isPresumed && !declared && !isUnknown && { isPresumed: true }),
    ...((described.isNoise || (!node && isNoiseWhenCalled(tracer, value, written, frame))) && { isNoise: true }),
    ...(node && isContinued(tracer, value, node, frame) && { isLink: true }),
    ...(unresolved && { unresolvedImport: unresolved }),
  });
}

/** Whether a chain goes on with operators, after calls that have their own arrow. */
function isPiped(chain: LibraryCall[]): boolean {
  return chain.slice(1).some(takesOperators);
}

/** As `next` is in `.catch(next)`. */
function isNoiseWhenCalled(tracer: Tracer, value: External, written: ts.Expression, frame: Frame): boolean {
  const given = ts.findAncestor(written, isInvocation);
  return (
    given !== undefined && describeChain([libraryCall(tracer, value, given, frame)], searchIn(tracer)).isNoise === true
  );
}

/** A container or a proxy gives back what it is told of. So a method of such a class or type may be the project's own. */
function mayBeOwnMethod(tracer: Tracer, { origin, path }: External, method: string): boolean {
  if (librariesOf(origin.package).length > 0) return false;
  const { project } = tracer;
  const { checker } = project;
  const typesGivenIn = (link: Link): readonly ts.Node[] => {
    if (link.kind === "type") return link.node?.typeArguments ?? [];
    if (link.kind !== "call" || ts.isNewExpression(link.node)) return [];
    const given = argumentsOf(link.node).flatMap((argument) => tracer.nearValues(argument, link.frame));
    return [...(link.node.typeArguments ?? []), ...given.flatMap((each) => (each.kind === "class" ? [each.node] : []))];
  };
  const types: ts.Type[] = [];
  for (const link of path.slice(0, -1)) {
    const members = link.kind === "member" ? types.flatMap((type) => type.getProperty(link.name) ?? []) : [];
    types.push(
      ...members.map((each) => checker.getTypeOfSymbol(each)),
      ...typesGivenIn(link).map((node) => checker.getTypeAtLocation(node)),
    );
  }
  return types.some((type) => {
    const member = valueDeclaration(type.getProperty(method));
    return (
      member !== undefined &&
      project.isOwnTypes(member) &&
      checker.getTypeAtLocation(member).getCallSignatures().length > 0
    );
  });
}

/** The calls that are written in a row up to `node`. */
function chainEndingAt(
  tracer: Tracer,
  callee: External,
  node: Invocation,
  frame: Frame,
  isHelped = false,
): LibraryCall[] {
  let inner = calleeOf(node);
  while (isAccess(inner)) inner = unwrap(inner.expression);
  const link = callee.path.findLast((each) => each.kind === "call");
  const before = link?.callee && link.node === inner ? chainEndingAt(tracer, link.callee, link.node, frame) : [];
  return [...before, libraryCall(tracer, callee, node, frame, isHelped)];
}

/** Whether the next call of its chain goes to the same package, and so speaks for it. */
function isContinued(tracer: Tracer, { origin }: External, node: Invocation, frame: Frame): boolean {
  let outer: ts.Node = node;
  for (let access = accessOn(outer); access; access = accessOn(outer)) outer = access;
  const next = invocationOf(outer);
  // Where the chain may start from an unknown value too, that leaves the package's own links as they are.
  const callees = next
    ? planCall(tracer, next, frame).callees.filter(({ kind }) => kind !== "unknown" && kind !== "builtin")
    : [];
  return (
    callees.length > 0 &&
    callees.every(
      (callee) =>
        callee.kind === "external" &&
        callee.origin.package === origin.package &&
        callee.path.some((link) => link.kind === "call" && link.node === node) &&
        !takesOperators(libraryCall(tracer, callee, next!, frame)),
    )
  );
}

/** In `stripe.refunds.create`, `refunds` is the package's too, and says what is created. */
function withGroup({ path }: External, method: string): string {
  const [group, last] = path.length > 2 ? path.slice(-2) : [];
  return group?.kind === "member" && !/^\d/.test(group.name) && last?.kind === "member" && last.name === method
    ? `${group.name}.${method}`
    : method;
}

/** The first does not hang on the package's types. The others only let options name the call. */
function ownersOf({ project }: Tracer, { path }: External, written: ts.Expression): string[] {
  const receiver = isAccess(written) ? unwrap(written.expression) : undefined;
  if (!receiver) return [];
  const [type, made] = path.slice(-3);
  const isInstance =
    made && (made.kind === "type" || made.kind === "heir" || (made.kind === "call" && ts.isNewExpression(made.node)));
  const own = isInstance && type?.kind === "member" ? type.name : undefined;
  const named = isInvocation(receiver) || isThis(receiver) ? undefined : writtenName(receiver);
  const member = (own ?? named) === undefined ? undefined : declarationOf(project, written);
  return [...new Set([own, named, member && nameOf(member)?.owner].filter((each) => each !== undefined))];
}
