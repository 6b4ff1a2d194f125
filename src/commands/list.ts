import picomatch from "picomatch";
import type { SourceLocation } from "../base/error.js";
import type { Suggestion } from "../flow/analysis.js";
import { inProject, type ProjectOptions } from "./context.js";

export interface ListOptions extends ProjectOptions {
  /** Part of a symbol, a route or a path, in any case, or a glob for one. */
  pattern?: string;
}

export interface ListResult {
  flows: { id: string; title: string; symbol: string; site: SourceLocation }[];
  /** By kind, and within each the one that does most first. */
  entries: Suggestion[];
  warnings: string[];
}

/** The annotated flows, and the functions that would make good entries. */
export function list(options: ListOptions = {}): Promise<ListResult> {
  const pattern = options.pattern || "*";
  const isMatch = picomatch(pattern, { nocase: true, dot: true, bash: true });
  const matches = (...names: string[]): boolean =>
    names.some((name) => name.toLowerCase().includes(pattern.toLowerCase()) || isMatch(name));
  return inProject(options, async ({ cache }) => ({
    flows: (await cache.ask("annotations")).flows
      .filter(({ id, symbol, site }) => matches(id, symbol, site.file))
      .map(({ id, title, symbol, site }) => ({ id, title, symbol, site })),
    entries: (await cache.ask("suggestions")).filter(({ symbol, label = "", site }) =>
      matches(symbol, label, site.file),
    ),
    warnings: await cache.warnings(),
  }));
}
