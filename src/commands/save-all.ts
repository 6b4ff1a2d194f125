// Saves the pages of a build together. If it fails, the error says which pages were already updated.
import { SeqdocError } from "../base/error.js";
import { surveyText, type SurveyedPage } from "../check/survey.js";
import { savePage, stagePage, type StagedPage } from "../pages/save.js";
import { pageSource } from "../pages/store.js";
import type { Context } from "./context.js";

export interface Change {
  file: string;
  /** Absent for a new page. */
  before?: string;
  after: string;
}

/** How many times a page is read again if it changes during the build. */
const ATTEMPTS = 5;

/**
 * Stages every page before replacing any, and returns those that were written. `around` writes the other output, and
 * calls `savePages` once that can no longer run out of disk space.
 */
export async function saveAll(
  context: Context,
  changes: Change[],
  refresh: (page: SurveyedPage) => Promise<string>,
  around: (savePages: () => Promise<void>) => Promise<void>,
): Promise<string[]> {
  const staged: StagedPage[] = [];
  const written: string[] = [];
  try {
    for (const { file, before, after } of changes) staged.push(stagePage(context.config.root, file, before, after));
    await around(async () => {
      for (const [index, { file }] of changes.entries())
        if (staged[index]!.commit() || (await refreshAgain(context, file, refresh))) written.push(file);
    });
    return written;
  } catch (error) {
    if (!(error instanceof SeqdocError) && !(error instanceof Error && "syscall" in error)) throw error;
    const state = written.length > 0 ? `Already updated: ${written.join(", ")}.` : "No page was changed.";
    if (error instanceof SeqdocError)
      throw new SeqdocError(
        `${error.reason} ${state}`,
        error.file ? { file: error.file, line: error.line } : undefined,
      );
    throw new SeqdocError(`Writing failed: ${error.message}. ${state}`);
  } finally {
    for (const each of staged) each.discard();
  }
}

/** Refreshes the new text of a page that its author saved during the build. */
async function refreshAgain(
  { config, cache }: Context,
  file: string,
  refresh: (page: SurveyedPage) => Promise<string>,
): Promise<boolean> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const saved = await surveyText(config, cache, file, pageSource(config.root, file));
    const after = await refresh(saved);
    if (after === saved.page.text) return false;
    if (savePage(config.root, file, saved.page.text, after)) return true;
  }
  throw new SeqdocError("This page keeps changing while seqdoc writes it. Run `seqdoc build` again.", { file });
}
