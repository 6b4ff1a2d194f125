import { remember } from "../../base/collections.js";
import { ancestorsOf, declaredHeirs, isConcrete } from "../../project/heritage.js";
import { declarationOf } from "../../project/references.js";
import { idOf, ts } from "../../syntax/compiler.js";
import {
  isAccess,
  isAssignment,
  isStatic,
  isWithin,
  parametersOf,
  rootOf,
  scopeOf,
  wrapped,
} from "../../syntax/nodes.js";
import { isPrimitive } from "./data.js";
import {
  anyInstance,
  classValue,
  keyOf,
  objectValue,
  UNKNOWN,
  type Arguments,
  type Closure,
  type Frame,
  type Tracer,
  type Values,
} from "./value.js";

/** How often one call may recur in a chain of callers before the chain is cut. */
const MOST_REPEATS = 12;
const MOST_CALLERS_IN_WALK = 100;

export function frameFor(tracer: Tracer, parts: Omit<Frame, "id">, tag = ""): Frame {
  const { scope, parent, self, args, call, caller } = parts;
  const key = `${idOf(scope)} ${parent?.id} ${call && idOf(call)} ${caller?.id} ${args && "args"} ${keyOf(self)} ${tag}`;
  return remember(tracer.frames, key, () => ({ ...parts, id: tracer.frames.size + 1 }));
}

/** The frame of `fn` when `call` runs it. */
export function enter(tracer: Tracer, fn: Closure, call: ts.Node, caller: Frame, given: Arguments): Frame {
  const { node: scope, frame: parent, self, bound } = fn;
  const args = bound ? () => [...bound(), ...given()] : given;
  const chain: Frame[] = [];
  for (let above: Frame | undefined = caller; above; above = above.caller) chain.push(above);
  const isTooOften = (runs: Frame[]): boolean =>
    runs
      .filter((run) => run.call === call && run.scope === scope)
      .reduce((sum, run) => sum + (run.parent === parent ? MOST_REPEATS / 3 : 1), 0) >= MOST_REPEATS;
  if (isTooOften(chain)) {
    // A walk down a known list ends by itself, so only the repeats since its last step count.
    const step = chain.length < MOST_CALLERS_IN_WALK ? chain.findIndex((run) => tracer.isWalking(run)) : -1;
    if (step < 0 || isTooOften(chain.slice(0, step)))
      return frameFor(tracer, { scope, parent: frameAt(tracer, scope) });
  }
  return frameFor(tracer, { scope, parent, self, args, call, caller }, bound && fn.key);
}

/** The frame that holds a declaration, seen from `frame`. */
export function frameOf(tracer: Tracer, declaration: ts.Node, frame: Frame): Frame {
  const scope = scopeOf(declaration);
  for (let outer: Frame | undefined = frame; outer; outer = outer.parent) {
    const isInRound = outer.loop?.variable && scopeOf(outer.scope) === scope && isWithin(declaration, outer.scope);
    if (isInRound || (outer.scope === scope && !ts.isSourceFile(scope))) return outer;
  }
  return frameAt(tracer, declaration, frame);
}

/** The frame of one round of a loop over a known list. */
export function roundOf(tracer: Tracer, scope: ts.Node, frame: Frame, index: number, loop: Frame["loop"]): Frame {
  return frameFor(tracer, { scope, parent: frame, caller: frame, loop }, `round ${index}`);
}

/** A frame in which `node` may run. It is found among the callers and parents of `near`, or else stands for any caller. */
export function frameAt(
  tracer: Tracer,
  node: ts.Node,
  near?: Frame,
  self: Values | undefined = near && selfOf(near),
): Frame {
  const scope = scopeOf(node);
  if (ts.isSourceFile(scope)) return tracer.top;
  const starts = [near, ...(self ?? []).map((value) => ("frame" in value ? value.frame : undefined))];
  for (let caller of starts) {
    for (; caller; caller = caller.caller) {
      for (let outer: Frame | undefined = caller; outer; outer = outer.parent) if (outer.scope === scope) return outer;
    }
  }
  const owner = ts.isClassLike(scope) ? scope : scope.parent;
  const fitting = self?.filter((value) =>
    value.kind === "instance"
      ? !isStatic(scope) && ancestorsOf(tracer.project, value.of.node).includes(owner)
      : value.kind === "object" && value.node === owner,
  );
  return frameFor(tracer, {
    scope,
    parent: frameAt(tracer, scope, near, self),
    self: fitting?.length ? fitting : undefined,
  });
}

/** The frames in which `node` may run, one for each caller where the callers are known. */
export function framesAt(tracer: Tracer, node: ts.Node, near?: Frame, self?: Values): readonly Frame[] {
  const frame = frameAt(tracer, node, near, self);
  const takesArguments = ts.isFunctionLike(frame.scope) && frame.scope.parameters.length > 0;
  return frame.args || !takesArguments ? [frame] : tracer.runsOf(frame, storesObjects(tracer, node, frame.scope));
}

/** Whether `target` outlives a call of `fn`, and `fn` has a parameter that may hold an object to store there. */
function storesObjects({ project }: Tracer, target: ts.Node, fn: ts.Node): boolean {
  if (!ts.isIdentifier(target) && !isAccess(target) && target.kind !== ts.SyntaxKind.ThisKeyword) return false;
  const root = rootOf(target as ts.Expression);
  const variable = ts.isIdentifier(root) ? declarationOf(project, root) : undefined;
  return !(variable && isWithin(variable, fn)) && parametersOf(fn).some((each) => !isPrimitive(project, each));
}

/** The frame that binds `this` and `arguments`, skipping arrow functions and loops. */
export function withThis(frame: Frame): Frame {
  while ((frame.loop || ts.isArrowFunction(frame.scope)) && frame.parent) frame = frame.parent;
  return frame;
}

function selfOf(frame: Frame): Values | undefined {
  return withThis(frame).self;
}

/** What `this` may be. */
export function thisIn(tracer: Tracer, frame: Frame): Values {
  const { self, scope, parent = tracer.top } = withThis(frame);
  if (self) return self;
  const owner = ts.isClassLike(scope) ? scope : scope.parent;
  if (owner && ts.isObjectLiteralExpression(owner)) return [objectValue(owner, parent)];
  if (!owner || !ts.isClassLike(owner)) return objectsGiven(tracer, scope, parent);
  if (isStatic(scope)) return [classValue(owner, parent)];
  const classes = declaredHeirs(tracer.project, owner).filter((heir) => isConcrete(tracer.project, heir));
  const heirs = classes.filter((heir) => heir === owner || extendsClass(tracer, heir, owner));
  return (heirs.length > 0 ? heirs : [owner]).map((heir) =>
    anyInstance(classValue(heir, heir === owner ? parent : frameAt(tracer, heir))),
  );
}

/** The `this` of a function expression. One that is assigned to `object.name` is assumed to be called on that object. */
function objectsGiven(tracer: Tracer, fn: ts.Node, frame: Frame): Values {
  const { parent } = ts.isFunctionExpression(fn) ? wrapped(fn) : { parent: undefined };
  if (!parent || !isAssignment(parent) || !isAccess(parent.left)) return [UNKNOWN];
  const holders = tracer.valuesOf(parent.left.expression, frame);
  const objects = holders.filter(({ kind }) => ["object", "derived", "module", "instance"].includes(kind));
  return objects.length > 0 ? objects : [UNKNOWN];
}

/** Whether `heir` inherits from `base`. A class that only has an `implements` clause inherits no methods. */
function extendsClass({ project }: Tracer, heir: ts.ClassLikeDeclaration, base: ts.Node): boolean {
  const implemented = heir.heritageClauses?.every(({ token }) => token === ts.SyntaxKind.ImplementsKeyword);
  return !implemented && ancestorsOf(project, heir).includes(base);
}
