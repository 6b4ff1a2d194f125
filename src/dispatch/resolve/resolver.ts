import type { Routine, Target } from "../../flow/code.js";
import type { Project } from "../../project/project.js";
import type { ts } from "../../syntax/compiler.js";
import type { Invocation } from "../../syntax/nodes.js";
import type { Frame, Tracer } from "../values/value.js";

/** The state of resolving one flow's calls. */
export interface Resolver {
  project: Project;
  tracer: Tracer;
  /** @param enter Creates the frame. It is called when the frame is first needed. */
  routine(scope: ts.Node, enter: () => Frame): Routine;
  /** The frame in which one of the project's own targets runs. */
  frameOf(target: Pick<Target, "routine">): Frame;
  /** The possible targets of a call. */
  targetsAt(call: Invocation, frame: Frame): Target[];
  /** The function or class behind one of the project's own targets. */
  scopeOf(target: Target): ts.Node;
}
