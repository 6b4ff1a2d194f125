import type { Project } from "../../project/project.js";
import type { ts } from "../../syntax/compiler.js";
import { isAccess } from "../../syntax/nodes.js";
import { sharedTracer } from "../symbols/lookup.js";
import { calleesOf } from "../values/callees.js";
import { frameAt } from "../values/frames.js";

/** Whether a property is traced to a package or to the language alone, whoever calls its function. */
export function isForeignAccess(project: Project, access: ts.Node): boolean {
  return project.memo("isForeignAccess", access, () => {
    const tracer = sharedTracer(project);
    const values = isAccess(access) ? calleesOf(tracer, access, frameAt(tracer, access)) : [];
    return values.length > 0 && values.every(({ kind }) => kind === "external" || kind === "builtin");
  });
}
