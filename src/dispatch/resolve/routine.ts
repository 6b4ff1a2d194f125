// One of the project's functions in one frame.
import type { CallOp, Conduct, Op, Routine, Traits } from "../../flow/code.js";
import type { StopTest } from "../../flow/stop-tests.js";
import type { Project } from "../../project/project.js";
import { lowerFunction } from "../../summary/functions.js";
import type { Lowered } from "../../summary/lowered.js";
import { ts } from "../../syntax/compiler.js";
import { isAsync, isFn } from "../../syntax/nodes.js";
import { stopTestsOf } from "../facts/stop-tests.js";
import { conductOf } from "../facts/stops.js";
import { traitsOf } from "../facts/traits.js";
import { liveSteps, prune } from "../values/reachable.js";
import type { Frame, Tracer } from "../values/value.js";
import { mergedFrame, sharedFrame } from "./contexts.js";
import { defaultsOf } from "./defaults.js";
import { callEnding } from "./call-endings.js";
import { repeats } from "./recursion.js";
import type { Resolver } from "./resolver.js";

/** What all the routines of one resolver share. */
export interface Resolving {
  resolver: Resolver;
  resolveAll(steps: Lowered[], frame: () => Frame): Op[];
  callsIn(steps: Iterable<Lowered>, frame: () => Frame): Iterable<CallOp>;
  /** The one routine of a shared frame. */
  inContext(context: Frame): Routine;
}

/** This is a class to save memory, since every target of every call has one. */
export class ResolvedRoutine implements Routine {
  readonly isGenerator: boolean;
  readonly isAsync: boolean;
  readonly isExpression: boolean;
  readonly #resolving: Resolving;
  #shared?: Routine;
  #withoutData?: Routine;
  #body?: Op[];
  #tests?: StopTest[];

  constructor(
    resolving: Resolving,
    readonly scope: ts.Node,
    readonly frame: () => Frame,
  ) {
    this.#resolving = resolving;
    this.isGenerator = isFn(scope) && scope.asteriskToken !== undefined;
    this.isAsync = isAsync(scope);
    this.isExpression =
      isFn(scope) &&
      (!ts.isBlock(scope.body) ||
        (scope.body.statements.length === 1 && ts.isReturnStatement(scope.body.statements[0]!)));
  }

  get #project(): Project {
    return this.#resolving.resolver.project;
  }

  get #tracer(): Tracer {
    return this.#resolving.resolver.tracer;
  }

  #resolveLive(steps: Lowered[]): Op[] {
    return this.#resolving.resolveAll(prune(this.#tracer, steps, this.frame), this.frame);
  }

  shared(): Routine {
    return (this.#shared ??= this.#resolving.inContext(sharedFrame(this.#tracer, this.frame())));
  }

  withoutData(): Routine {
    return (this.#withoutData ??= this.#resolving.inContext(sharedFrame(this.#tracer, this.frame(), false)));
  }

  merged(keepsMaker: boolean): Routine {
    return this.#resolving.inContext(mergedFrame(this.#tracer, this.frame(), keepsMaker));
  }

  defaults(): Op[] {
    const { scope, frame } = this;
    return isFn(scope) && scope.parameters.length > 0 ? this.#resolveLive(defaultsOf(this.#project, scope, frame)) : [];
  }

  body(): Op[] {
    return (this.#body ??= this.#resolveLive(lowerFunction(this.#project, this.scope).body));
  }

  calls(): Iterable<CallOp> {
    const steps = liveSteps(this.#tracer, lowerFunction(this.#project, this.scope).body, this.frame);
    return this.#resolving.callsIn(steps, this.frame);
  }

  repeats(outer: Routine): boolean {
    return repeats(this.#resolving.resolver, this, outer);
  }

  traits(): Traits {
    return traitsOf(this.#project, this.scope);
  }

  conduct(): Conduct {
    return conductOf(this.#project, this.scope);
  }

  tests(): StopTest[] {
    return (this.#tests ??= stopTestsOf(this.#project, this.scope, (call) =>
      callEnding(this.#tracer, call, this.frame()),
    ));
  }

  span(): ReturnType<Routine["span"]> {
    const { scope } = this;
    const lastLine = scope.getSourceFile().getLineAndCharacterOfPosition(scope.end).line + 1;
    return { ...this.#project.siteOf(scope), lastLine };
  }
}
