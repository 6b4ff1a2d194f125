// Describes a route that never runs because an earlier one shadows it.
import type { SourceLocation } from "../../base/error.js";
import { shownText } from "../../base/secrets.js";
import type { Start } from "../../libraries/entries.js";
import { nameNode } from "../../syntax/names.js";
import { calleeOf } from "../../syntax/nodes.js";
import type { Tracer } from "../values/value.js";
import { writtenAt } from "./helped.js";

/** The route or middleware that answers instead, and where it is added. */
export function shadowOf(tracer: Tracer, start: Start | undefined): { by: string; site: SourceLocation } | undefined {
  const shadow = start?.shadow?.();
  if (!shadow) return undefined;
  const site = tracer.project.siteOf(nameNode(calleeOf(writtenAt(tracer, shadow.call))));
  return { by: shownText(shadow.label ?? "middleware"), site };
}

/** The sentence that an entry's diagram and `list` show. */
export function noteOn(tracer: Tracer, start: Start | undefined): string | undefined {
  const shadow = shadowOf(tracer, start);
  return shadow ? `this never runs, since an earlier ${shadow.by} answers its requests` : start?.note;
}
