// Annotations on statements.
import { ts } from "../compiler.js";
import type { FileAnnotations } from "../annotations.js";
import type { Lowered, Lowering, Tagged } from "./lowered.js";

/** The notes on a statement, or at the end of a block with the hops there. */
export function notesOn(state: Lowering, node: ts.Node, where: keyof FileAnnotations): Lowered[] {
  return state.project.annotationsOn(node, where).flatMap(({ word, text, site }): Lowered[] => {
    if (word === "call" && where === "atEnd") return [{ kind: "hop", symbol: text, site }];
    if (word !== "note") return [];
    const [, names, rest] = /^over ([^:]+): ?(.+)$/.exec(text) ?? [];
    return [{ kind: "note", text: rest ?? text, over: names?.split(",").map((name) => name.trim()) ?? [], site }];
  });
}

export function annotate(state: Lowering, node: ts.Statement, lowered: Lowered[]): Lowered[] {
  const annotations = state.project.annotationsOn(node);
  if (annotations.length === 0) return lowered;
  const tags: Tagged["tags"] = {};
  for (const { word, text } of annotations) {
    if (word === "hide" || word === "leaf") tags[word] = true;
    else if (word === "label" || word === "reply" || (word === "when" && !ts.isBlock(node))) tags[word] = text;
  }
  const hops = annotations
    .filter(({ word }) => word === "call")
    .map(({ text, site }): Lowered => ({ kind: "hop", symbol: text, site }));
  // The statement's own exit comes last, and stays even if the statement is hidden.
  const end = lowered.at(-1)?.kind === "exit" ? -1 : lowered.length;
  return [
    ...notesOn(state, node, "on"),
    { kind: "tagged", tags, steps: lowered.slice(0, end) },
    ...hops,
    ...lowered.slice(end),
  ];
}
