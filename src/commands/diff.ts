import { Git } from "../base/git.js";
import { survey } from "../check/survey.js";
import { baseAt } from "../review/base.js";
import { commentOn } from "../review/comment.js";
import { changedFlows } from "../review/documented.js";
import { linksFor } from "../review/links.js";
import type { Cause, Change, Review } from "../review/model.js";
import { asMarkdown } from "../review/words.js";
import { inProject, type ProjectOptions } from "./context.js";

export interface DiffOptions extends ProjectOptions {
  /** @internal Whether to compare every entry, and not only those that the edits can affect. */
  isWhole?: boolean;
}

export interface DiffResult {
  /** The changes, most important first. It is empty if there are none to report. */
  changes: Change[];
  /** The changes as a comment for a pull request. */
  markdown: string;
  /** How many documented flows were changed, added or removed. */
  changed: number;
  /** What could not be compared. */
  warnings: string[];
}

/** Reports how the entries and the documented flows have changed since the merge base of a git ref. */
export function diff(ref: string, options: DiffOptions = {}): Promise<DiffResult> {
  return inProject(options, async ({ config, cache, onProgress }) => {
    const commit = new Git(config.root).requireMergeBase(ref);
    const base = await baseAt(config, commit);
    const review: Review =
      Object.keys(base.blobs).length > 0
        ? await cache.ask("review", { ...base, isWhole: options.isWhole })
        : { causes: [], notes: [] };
    const today = await survey(config, cache, onProgress, { listings: [] });
    const flows = await changedFlows(today, cache, base, review.causes);
    const sections = flows.filter(({ markdown }) => markdown);
    return {
      changes: [
        ...review.causes.map(changeOf),
        ...flows.map(({ markdown: _markdown, pictured: _pictured, ...change }) => change),
      ],
      markdown: commentOn(review, sections, asMarkdown(ref), linksFor(today.linker, base)),
      changed: flows.length,
      warnings: review.notes,
    };
  });
}

function changeOf({ kind, change, action, text, words, entries, site }: Cause): Change {
  const named = entries.map(({ symbol, label }) => ({ symbol, ...(label && { label }) }));
  return { kind, change, ...(action && { action }), text: text ?? words[0], entries: named, site };
}
