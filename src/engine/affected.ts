// The entries that some edited nodes can affect. This adapts the entries and the tracer for `project/impact.ts`.
import { once, remember } from "../base/collections.js";
import { splitLines } from "../base/files.js";
import { meansOtherMember } from "../dispatch/facts/other-member.js";
import { isEntry } from "../dispatch/symbols/entries.js";
import { findSymbol } from "../dispatch/symbols/lookup.js";
import type { Suggestion } from "../flow/suggestion.js";
import { affectedBy } from "../project/impact.js";
import type { Project } from "../project/project.js";
import type { ts } from "../syntax/compiler.js";

export function affectedEntries(project: Project, entries: Suggestion[], edited: ts.Node[]): Suggestion[] {
  const { own, disk } = project.sources;
  const files = new Map(own.map((file) => [project.paths.shown(file), file]));
  const lines = new Map<string, string[]>();
  const located = entries.map((entry) => {
    const file = files.get(entry.site.file) ?? disk.absolute(entry.site.file);
    const line = remember(lines, file, () => splitLines(disk.source(file) ?? ""))[entry.site.line - 1] ?? "";
    return {
      entry,
      file,
      isRoute: entry.kind === "route",
      isExported: /^\s*export\b/.test(line),
      isInFront: /^ALL |\*/.test(entry.label ?? ""),
      nodes: once(() => findSymbol(project, entry.symbol, (node) => isEntry(project, node)).map(({ node }) => node)),
    };
  });
  const affected = affectedBy(project, edited, located, (...args) => meansOtherMember(project, ...args));
  return [...affected].map(({ entry }) => entry);
}
