import type { Project } from "../../project/project.js";
import { ts } from "../../syntax/compiler.js";
import { isAccess } from "../../syntax/nodes.js";
import { sharedTracer } from "../symbols/lookup.js";
import { calleesOf } from "../values/callees.js";
import { frameAt } from "../values/frames.js";
import type { Value } from "../values/value.js";

/** Whether an access always resolves to something other than `member`, whoever calls its function. */
export function meansOtherMember(project: Project, access: ts.Node, member: ts.Node): boolean {
  const values = project.memo("accessed", access, () => {
    const tracer = sharedTracer(project);
    return isAccess(access) ? calleesOf(tracer, access, frameAt(tracer, access)) : [];
  });
  const isOther = (value: Value): boolean =>
    value.kind === "closure"
      ? ts.isMethodDeclaration(value.node) && value.node !== member
      : value.kind === "external" || value.kind === "builtin";
  return values.length > 0 && values.every(isOther);
}
