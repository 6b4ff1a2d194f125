// Objects that get their members from a prototype or a proxy's handler, and not from a class.
import { HOOKS } from "../../libraries/language/objects.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { ts } from "../../syntax/compiler.js";
import { argumentsOf, isFn, isInvocation, unwrap } from "../../syntax/nodes.js";
import { addedTo, valuesUnder } from "./collections.js";
import { extend } from "./externals.js";
import { frameAt, frameFor } from "./frames.js";
import { mayBeSame } from "./identity.js";
import { ABSENT, isPastLimit } from "./unknowns.js";
import {
  constant,
  isNothing,
  NOTHING,
  placeKey,
  primitive,
  UNSEEN,
  type Arguments,
  type Closure,
  type Derived,
  type Frame,
  type ProxyValue,
  type Tracer,
  type Value,
  type Values,
} from "./value.js";
import { boundTo, callsChanging, unbound, writtenTo, type WriteFilter } from "./writes.js";

/** What `new fn(…)` makes. */
export function builtBy(tracer: Tracer, fn: Closure, node: ts.Node, frame: Frame, args: Arguments): Derived {
  const key = `built ${placeKey(node, frame)} ${placeKey(fn.node, fn.frame)}`;
  return { kind: "derived", key, node, frame, builder: { fn, args }, prototypes: () => tracer.read([fn], "prototype") };
}

function setsPrototype(call: ts.Node): boolean {
  return ["inherits", "setsPrototype"].includes(builtinAsWritten(call).changes ?? "");
}

/** The `prototype` that a function starts with. */
export function prototypeOf(tracer: Tracer, fn: Closure): Derived {
  const own: Derived = {
    kind: "derived",
    key: `prototype ${placeKey(fn.node, fn.frame)}`,
    node: fn.node,
    frame: fn.frame,
    prototypes: () =>
      callsChanging(tracer.project, setsPrototype).flatMap((call) => {
        const [heirs = [], bases = []] = argumentsOf(call).map((node) =>
          tracer.valuesOf(node, frameAt(tracer, call, fn.frame)),
        );
        const isOfFunctions = builtinAsWritten(call).changes === "inherits";
        if (!heirs.some((heir) => mayBeSame(heir, isOfFunctions ? fn : own))) return [];
        return isOfFunctions ? bases.flatMap((base) => instancesOf(tracer, base)) : bases;
      }),
  };
  return own;
}

function instancesOf(tracer: Tracer, base: Value): Values {
  return base.kind === "external" ? [extend(base, { kind: "type" })] : tracer.read([base], "prototype");
}

export function derivedMember(tracer: Tracer, object: Derived, name: string, counts: WriteFilter): Values {
  const own = boundTo(writtenTo(tracer, object, name, counts), object);
  if (name === "constructor" && object.builder) return [object.builder.fn];
  // A member of a prototype is set before any use, so it hides inherited ones. An instance's own property may be set
  // later, so it does not.
  const hides = own.length > 0 && !object.builder;
  const inherited = hides ? [] : tracer.read(object.prototypes(), name).filter((value) => !isNothing(value));
  const methods = boundTo(inherited.map(unbound), object);
  if (own.length + methods.length > 0) return [...own, ...methods];
  if (!ts.isCallExpression(object.node) || !object.prototypes().every(isNothing)) return [NOTHING];
  // `Object.create(null)` makes a dictionary, which is filled under computed keys.
  const added = boundTo(valuesUnder(addedTo(tracer, object), [constant(name)]), object);
  return added.length > 0 ? added : [ABSENT];
}

export function trapsOf(tracer: Tracer, { handler }: ProxyValue, name: string): Values {
  return tracer.read(handler, name).filter((value) => !isNothing(value));
}

/** The arguments of the trap that reading `name` runs. */
export function trapArguments(proxy: ProxyValue, name: string): Arguments {
  return () => [
    { values: () => proxy.target },
    { values: () => [constant(name)], certain: () => primitive(name) },
    { values: () => [proxy] },
  ];
}

export function proxyMember(tracer: Tracer, proxy: ProxyValue, name: string): Values {
  const traps = trapsOf(tracer, proxy, HOOKS.get);
  if (traps.length === 0) return tracer.read(proxy.target, name);
  const caller = frameFor(tracer, { scope: proxy.node, parent: proxy.frame, caller: proxy.frame }, name);
  const members = traps
    .flatMap((trap) =>
      trap.kind === "closure" ? tracer.returned(trap, proxy.node, caller, trapArguments(proxy, name)) : [UNSEEN],
    )
    .map((value) => (value.kind === "unknown" && !isPastLimit(value) ? UNSEEN : value));
  // If a trap wraps a package's functions only to forward the calls, the wrappers are ignored.
  const isOfPackage = members.some(({ kind }) => kind === "external");
  return isOfPackage ? members.filter((value) => value.kind !== "closure" || !onlyForwards(value)) : members;
}

/** Whether a function only forwards its arguments, as `(...args) => method.apply(client, args)` does. */
function onlyForwards({ node }: Closure): boolean {
  const [only, other] = ts.isBlock(node.body) ? node.body.statements : [];
  const result = only && !other && ts.isReturnStatement(only) ? only.expression : node.body;
  const takesAll = node.parameters.length === 1 && node.parameters[0]!.dotDotDotToken !== undefined;
  const call = result && unwrap(result as ts.Expression);
  return takesAll && call !== undefined && isInvocation(call) && !argumentsOf(call).some(isFn);
}

/** What calling a proxy runs. */
export function proxyCallees(tracer: Tracer, proxy: ProxyValue): Values {
  return trapsOf(tracer, proxy, HOOKS.apply).length > 0 ? [UNSEEN] : proxy.target;
}
