// Implements the `LibraryCall` and `PackageValue` interfaces of `libraries/code.ts`, through which models see calls.
import { remember } from "../../base/collections.js";
import type { Expression, LibraryCall, PackageValue } from "../../libraries/code.js";
import { configuredFor } from "../../libraries/configured.js";
import { librariesOf } from "../../libraries/rows.js";
import { isAwaitedLater, isPromised } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import { argumentsOf, calleeOf, isReturned, methodCall, unwrap, wrapped, type Invocation } from "../../syntax/nodes.js";
import { argumentItems } from "../values/collections.js";
import { extend, pathText } from "../values/externals.js";
import { frameAt } from "../values/frames.js";
import { constant, NOTHING, placeKey, type External, type Frame, type Tracer, type Value } from "../values/value.js";
import { destinationOf } from "./destination.js";
import { callsEnclosing, mayBeStopped } from "./enclosing.js";
import { classesIn, expression, writtenExpression } from "./expression.js";
import { conditionBeside, heldAs, keyPathsOf, orderOf, startTogether, type Place } from "./places.js";

const packageValues = new WeakMap<External, PackageValue>();
const externals = new WeakMap<PackageValue, External>();

export function placeOf(call: LibraryCall): Place {
  return (call as TracedCall).place;
}

export function packageValue(tracer: Tracer, value: External): PackageValue {
  return remember(packageValues, value, () => {
    const shown: PackageValue = {
      package: value.origin.package,
      libraries: [...configuredFor(tracer.project.config, value.origin.package), ...librariesOf(value.origin.package)],
      isUnresolved: value.origin.unresolved !== undefined,
      path: pathText(value.path),
      calls: [],
      isModelled: librariesOf(value.origin.package).length > 0,
      isOfSameObject: (other) => startTogether(value, externals.get(other)!),
    };
    externals.set(shown, value);
    for (const [index, link] of value.path.entries()) {
      if (link.kind === "call")
        shown.calls.push(
          libraryCall(tracer, link.callee ?? { ...value, path: value.path.slice(0, index) }, link.node, link.frame),
        );
      else if (link.kind === "heir") shown.heir = expression(tracer, { values: () => [link.value], frame: tracer.top });
      else if (link.kind === "type" && link.declaration) {
        const declaration = expression(tracer, { values: () => [value], node: link.declaration, frame: tracer.top });
        shown.annotated = { declaration, typeArguments: classesIn(tracer, link.node?.typeArguments) };
      }
    }
    return shown;
  });
}

/** The call of a package's `callee` that `node` makes. `isHelped` says that a helper of the project awaits it. */
export function libraryCall(
  tracer: Tracer,
  callee: External,
  node: Invocation,
  frame: Frame,
  isHelped = false,
): LibraryCall {
  const byCallee = tracer.project.memo("libraryCalls", tracer, () => new WeakMap<External, Map<string, LibraryCall>>());
  const known = remember(byCallee, callee, () => new Map());
  return remember(
    known,
    `${placeKey(node, frame)} ${isHelped}`,
    () => new TracedCall(tracer, callee, node, frame, isHelped),
  );
}

/** This is a class for speed, as `TracedExpression` is. */
class TracedCall implements LibraryCall {
  name: string;
  receiver: PackageValue;
  readonly place: Place;
  readonly isNew: boolean;
  readonly isAwaited: boolean;
  readonly isPromised: boolean;
  readonly #tracer: Tracer;
  readonly #callee: External;
  readonly #isHelped: boolean;
  #arguments: Expression[] | undefined;
  /** Whether a model has replaced the name, receiver and arguments that are written. */
  #isStandIn = false;

  constructor(tracer: Tracer, callee: External, node: Invocation, frame: Frame, isHelped: boolean) {
    this.#tracer = tracer;
    this.#callee = callee;
    this.#isHelped = isHelped;
    const last = callee.path.at(-1);
    const isNamed = last?.kind === "member";
    this.name = isNamed ? last.name : "()";
    this.receiver = packageValue(tracer, isNamed ? { ...callee, path: callee.path.slice(0, -1) } : callee);
    this.place = { node, frame, maker: callee.path.find((link) => link.kind === "call")?.frame };
    this.isNew = ts.isNewExpression(node);
    this.isAwaited = isHelped || !isReturned(node);
    this.isPromised =
      isHelped || isPromised(node) || (isAwaitedLater(node) && librariesOf(callee.origin.package).length === 0);
  }

  #of(value: Value): Expression {
    return expression(this.#tracer, { values: () => [value], frame: this.place.frame });
  }

  get arguments(): Expression[] {
    const { node, frame } = this.place;
    return (this.#arguments ??= argumentItems(this.#tracer, argumentsOf(node), frame).map((item) =>
      expression(this.#tracer, { ...item, frame }),
    ));
  }

  get typeArguments(): Expression[] {
    return classesIn(this.#tracer, this.place.node.typeArguments);
  }

  argument(index: number): Expression {
    return this.arguments[index] ?? this.#of(NOTHING);
  }

  parameter(index: number): Expression {
    const { node, frame } = this.place;
    const called = extend(this.#callee, { kind: "call", node, frame, callee: this.#callee });
    return this.#of(extend(called, { kind: "parameter", index }));
  }

  destination(): ReturnType<LibraryCall["destination"]> {
    return destinationOf(this.place.node, this.place.frame);
  }

  file(): string {
    return this.#tracer.project.paths.shown(this.place.node.getSourceFile().fileName);
  }

  isWrittenAs(other: LibraryCall): boolean {
    return placeOf(other).node === this.place.node;
  }

  self(): Expression {
    return this.#of(externals.get(this.receiver)!);
  }

  writtenSelf(): Expression {
    const written = this.#isStandIn ? undefined : methodCall(this.place.node)?.receiver;
    return written ? writtenExpression(this.#tracer, unwrap(written), this.place.frame) : this.self();
  }

  writtenName(): string {
    return writtenName(calleeOf(this.place.node));
  }

  order(other: LibraryCall): ReturnType<LibraryCall["order"]> {
    return orderOf(this.#tracer, this.place, placeOf(other));
  }

  conditionBeside(other?: LibraryCall): ReturnType<LibraryCall["conditionBeside"]> {
    return conditionBeside(this.#tracer, this.place, other && placeOf(other));
  }

  heldAs(): string | undefined {
    return heldAs(this.place.node);
  }

  holder(): Expression | undefined {
    const { node, frame } = this.place;
    const { parent } = wrapped(node);
    return ts.isPropertyAssignment(parent) ? writtenExpression(this.#tracer, parent.parent, frame) : undefined;
  }

  keyPaths(): string[][] {
    return keyPathsOf(this.#tracer.project, this.place.node);
  }

  mayBeStopped(): boolean {
    return mayBeStopped(this.place.node);
  }

  givenTo(names: string): ReturnType<LibraryCall["givenTo"]> {
    const tracer = this.#tracer;
    const callsAt = (outer: Invocation): LibraryCall[] =>
      names.split(" ").includes(writtenName(calleeOf(outer)))
        ? libraryCallsAt(tracer, outer, frameAt(tracer, outer))
        : [];
    return callsEnclosing(tracer.project, this.place.node, (outer) => callsAt(outer).length > 0).flatMap((found) =>
      callsAt(found.node).map((outer) => ({ call: outer, mayBeStopped: found.mayBeStopped })),
    );
  }

  standingFor(name: string, others: (Expression | string)[], receiver = this.receiver): LibraryCall {
    const made = new TracedCall(this.#tracer, this.#callee, this.place.node, this.place.frame, this.#isHelped);
    made.#arguments = others.map((each) => (typeof each === "string" ? this.#of(constant(each)) : each));
    made.#isStandIn = true;
    return Object.assign(made, { name, receiver });
  }
}

/** The calls into packages that `node` may be. */
export function libraryCallsAt(tracer: Tracer, node: Invocation, frame: Frame): LibraryCall[] {
  return tracer
    .valuesOf(calleeOf(node), frame)
    .flatMap((callee) => (callee.kind === "external" ? [libraryCall(tracer, callee, node, frame)] : []));
}
