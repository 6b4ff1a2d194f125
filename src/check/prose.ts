// Checks what the author wrote: the order of numbered lists, and terms.
import { groupBy } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import { lineAt } from "../base/files.js";
import type { WrittenCall } from "../flow/analysis.js";
import type { Page } from "../pages/page.js";
import { broken, type Finding } from "./finding.js";
import type { SurveyedPage } from "./survey.js";

function haveNoOrder(a: WrittenCall, b: WrittenCall): boolean {
  return Object.entries(a.branches).some(([choice, branch]) => (b.branches[choice] ?? branch) !== branch);
}

/**
 * Reports the numbered lists whose order differs from the code's. Only an item's first link into each function counts,
 * since it may mention other calls in passing.
 */
export function misorderedLists({ page, targets }: SurveyedPage): Finding[] {
  return page.numberedLists.flatMap((items) => {
    const linked = items.flatMap((indexes) => {
      const calls = indexes
        .map((index) => targets[index]!)
        .flatMap((target) => ("call" in target && target.call ? [{ ...target, call: target.call }] : []));
      return [...groupBy(calls, ({ symbol }) => symbol).values()].map(([first]) => first);
    });
    return [...groupBy(linked, ({ symbol }) => symbol).values()].flatMap((steps) => {
      for (const [position, { call, link }] of steps.entries()) {
        const passed = steps
          .slice(0, position)
          .find((above) => above.call.order > call.order && !haveNoOrder(above.call, call));
        if (!passed) continue;
        const { symbol: caller, call: name } = link;
        const above = passed.link.call;
        const message = `This list has \`${above}\` before \`${name}\`, but \`${caller}\` calls \`${name}\` first (${call.site.file}:${call.site.line}). Reorder the list.`;
        return [broken("order", { file: page.file, line: link.line }, message, call.site)];
      }
      return [];
    });
  });
}

/** The author's words on a page, with those that its options put in diagrams. */
export function wordsOf({ file, prose, regions }: Page): { text: string; site: SourceLocation }[] {
  const inOptions = regions.flatMap(({ view, line }) => {
    const words = [view.labels, view.replies, view.notes, view.when].flatMap((byKey) => Object.values(byKey ?? {}));
    const labels = (view.participants ?? []).flatMap((entry) =>
      typeof entry === "string" || !entry.of ? [] : [entry.label],
    );
    return [...words, ...labels, view.actor ?? ""].map((text) => ({ text, line }));
  });
  return [...prose, ...inOptions].map(({ text, line }) => ({ text, site: { file, line } }));
}

function wholeWords(phrase: string): RegExp {
  const words = phrase
    .trim()
    .replace(/[.*+?^${}()|[\]\\]/g, "\\$&")
    .replace(/\s+/g, "\\s+");
  // A word that is part of `a.b`, `a/b` or `a()` is a symbol or a path.
  return new RegExp(`(?<![\\p{L}\\p{N}_]|\\w[./#])${words}(?![\\p{L}\\p{N}_(]|[./]#?\\w)`, "gu");
}

export function wrongTerms(terms: Record<string, string>, texts: { text: string; site: SourceLocation }[]): Finding[] {
  return Object.entries(terms).flatMap(([wrong, right]) => {
    const [wrongPattern, rightPattern] = [wholeWords(wrong), wholeWords(right)];
    return texts.flatMap(({ text, site }) => {
      if (!wrong.trim() || text.search(wrongPattern) < 0) return [];
      const blank = (part: string): string => part.replace(/[^\n]/g, "_");
      const withoutCode = text.replace(/`[^`]*`/g, blank);
      const open = right.includes(wrong) ? withoutCode.replace(rightPattern, blank) : withoutCode;
      return [...open.matchAll(wrongPattern)].map(({ index }) =>
        broken(
          "term",
          { file: site.file, line: site.line + lineAt(text, index) - 1 },
          `Write "${right}", not "${wrong}".`,
        ),
      );
    });
  });
}
