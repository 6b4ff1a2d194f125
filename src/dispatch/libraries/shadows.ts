// A route that an earlier one keeps from ever running.
import type { SourceLocation } from "../../base/error.js";
import { shownText } from "../../base/secrets.js";
import type { Start } from "../../libraries/entries.js";
import { nameNode } from "../../syntax/names.js";
import { calleeOf } from "../../syntax/nodes.js";
import type { Tracer } from "../values/value.js";
import { writtenAt } from "./helped.js";

/** What answers in its place, and where that is added. */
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
