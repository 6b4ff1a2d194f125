import { SeqdocError } from "../base/error.js";
import type { Analysis, Annotations } from "../flow/analysis.js";
import { splitComment } from "../syntax/annotations/comment.js";
import { ts } from "../syntax/compiler.js";
import type { Project } from "../project/project.js";
import { anonymousKey } from "../dispatch/symbols/anonymous.js";
import { writtenCalls } from "../dispatch/symbols/call-list.js";
import { valueDigest } from "../dispatch/symbols/digests.js";
import { anchorOf, callingCode, isEntry } from "../dispatch/symbols/entries.js";
import { annotatedFlows, findSymbol, namedFunctions, suggestSymbols } from "../dispatch/symbols/lookup.js";
import { suggestEntries } from "../dispatch/symbols/suggestions.js";
import { joinName, nameOf } from "../syntax/names.js";
import { flowOf } from "./flow-of.js";
import { account, catalogue } from "./footprints.js";
import { review } from "./review.js";

/** Implements `Analysis` on a loaded project. */
export function analyse(project: Project, onProgress?: (doing: string) => void): Analysis {
  return {
    find(symbol, kind) {
      const accept = (node: ts.Node): boolean => kind === "declaration" || isEntry(project, node);
      const matches = findSymbol(project, symbol, accept);
      for (const { node } of matches) project.requireValidSyntax(node.getSourceFile());
      return {
        matches: matches.map((match) => ({
          symbol: match.symbol,
          site: project.siteOf(anchorOf(match.node)),
          flowId: flowIdOf(project, match.node),
          value: kind === "declaration" ? valueDigest(project, match.node) : undefined,
        })),
        near: matches.length === 0 ? suggestSymbols(project, symbol, accept) : [],
      };
    },
    flow: (...args) => flowOf(project, ...args),
    calls: (symbol) =>
      findSymbol(project, symbol, () => true)
        .flatMap((match) => callingCode(project, match))
        .flatMap((node) => writtenCalls(project, node)),
    annotations: () => listAnnotations(project),
    functions: () => namedFunctions(project),
    anonymousKey: (declaration) => anonymousKey(project, declaration),
    requireValidSyntax(files) {
      for (const file of project.filesAt((path) => files.includes(path))) project.requireValidSyntax(file);
      return true;
    },
    suggestions: () => suggestEntries(project),
    account: (...args) => account(project, ...args),
    catalogue: (followed) => catalogue(project, followed, onProgress),
    review: (base) => review(project, base, onProgress),
  };
}

/** The `@seq flow` id on a node. It reads only that file, so edits to other annotations keep the answer cached. */
function flowIdOf(project: Project, node: ts.Node): string | undefined {
  const onStatement = ts.isExpression(node) ? project.annotationsOn(node.parent) : [];
  const tag = project.annotation(node, "flow") ?? onStatement.find(({ word }) => word === "flow");
  return tag?.text.split(" ")[0];
}

function listAnnotations(project: Project): Annotations {
  const flows = [...annotatedFlows(project).values()].map(({ node, name: id, title, file, line }) => {
    if (!isEntry(project, node))
      throw new SeqdocError("`@seq flow` must stand on a function, or on something that holds one.", { file, line });
    const name = nameOf(node);
    return { id, title, symbol: name ? joinName(name) : id, description: descriptionOf(node), site: { file, line } };
  });
  const all = project.annotationsMentioning("").flatMap(({ on, atEnd }) => [...on.values(), ...atEnd.values()].flat());
  const texts = all.flatMap(({ word, text, site }) =>
    word === "call" ? [] : [{ text: word === "flow" ? text.replace(/^\S+ ?/, "") : text, site }],
  );
  return { flows, texts };
}

/** The prose of the JSDoc comment on a node or its statement, without tags. */
function descriptionOf(node: ts.Node): string {
  const { text } = node.getSourceFile();
  const commented = ts.findAncestor(node, (outer) => text.slice(outer.pos, outer.getStart()).includes("@seq")) ?? node;
  const comments = (ts.getLeadingCommentRanges(text, commented.pos) ?? []).map(({ pos, end }) => text.slice(pos, end));
  const bare = splitComment(comments.findLast((comment) => comment.startsWith("/**")) ?? "").prose;
  const firstTag = bare.findIndex((line) => line.startsWith("@"));
  return bare
    .slice(0, firstTag < 0 ? undefined : firstTag)
    .join("\n")
    .trim();
}
