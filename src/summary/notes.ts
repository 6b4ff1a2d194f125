// Lowers the annotations on statements and expressions.
import type { Annotation } from "../syntax/annotations/comment.js";
import type { FileAnnotations } from "../syntax/annotations/read.js";
import { ts } from "../syntax/compiler.js";
import type { Lowered, Lowering, Tagged } from "./lowered.js";

/** The note steps on a statement or at the end of a block. At the end of a block, `call` annotations give hops too. */
export function notesOn(state: Lowering, node: ts.Node, where: keyof FileAnnotations): Lowered[] {
  return state.project.annotationsOn(node, where).flatMap(({ word, text, site }): Lowered[] => {
    if (word === "call" && where === "atEnd") return [{ kind: "hop", symbol: text, site }];
    if (word !== "note") return [];
    const [, names, rest] = /^over ([^:]+): ?(.+)$/.exec(text) ?? [];
    return [{ kind: "note", text: rest ?? text, over: names?.split(",").map((name) => name.trim()) ?? [], site }];
  });
}

/** Lowers a block or a case. A note at its end goes before its last exit, or it would never be reached. */
export function lowerBody(state: Lowering, node: ts.Block | ts.CaseOrDefaultClause): Lowered[] {
  const steps = state.statements(node.statements);
  const end = steps.length - Number(steps.at(-1)?.kind === "exit");
  return steps.toSpliced(end, 0, ...notesOn(state, node, "atEnd"));
}

/** The text of a `when` annotation, which replaces a branch's condition. */
export function wordsFor(state: Lowering, node: ts.Node): string | undefined {
  return state.project.annotationsOn(node).find(({ word }) => word === "when")?.text;
}

export function annotate(state: Lowering, node: ts.Statement, lowered: Lowered[]): Lowered[] {
  const annotations = state.project.annotationsOn(node);
  if (annotations.length === 0) return lowered;
  // A `when` on a block, or on a plain branch of an `if`, labels that branch of the choice, so it is not a tag here.
  const isBranch = ts.isIfStatement(node.parent) && !ts.isIfStatement(node) && !ts.isIterationStatement(node, false);
  const tags = tagsIn(annotations.filter(({ word }) => word !== "when" || !(isBranch || ts.isBlock(node))));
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

/**
 * Applies the tags on a part of a statement: an argument, an element, a property's value, or a call's name in a chain.
 */
export function annotatePart({ project }: Lowering, node: ts.Node, steps: Lowered[]): Lowered[] {
  if (steps.length === 0 || !project.hasAnnotations) return steps;
  const annotations = [node, ...(ts.isPropertyAssignment(node.parent) ? [node.parent] : [])].flatMap((each) =>
    project.annotationsOn(each),
  );
  return annotations.length === 0 ? steps : [{ kind: "tagged", tags: tagsIn(annotations), steps }];
}

function tagsIn(annotations: Annotation[]): Tagged["tags"] {
  const tags: Tagged["tags"] = {};
  for (const { word, text } of annotations) {
    if (word === "hide" || word === "leaf") tags[word] = true;
    else if (word === "label" || word === "reply" || word === "when") tags[word] = text;
  }
  return tags;
}
