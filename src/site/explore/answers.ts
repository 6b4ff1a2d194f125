// What `serve` answers for an address, in one state of the project. A failure becomes a page in the site's layout.
import { htmlEscape } from "escape-goat";
import { remember } from "../../base/collections.js";
import { SeqdocError } from "../../base/error.js";
import type { Finding } from "../../check/finding.js";
import type { Site } from "../render.js";
import { STORY } from "./addresses.js";
import { contentOf } from "./explorer.js";

/** The result of a refresh. An error is shown on top of the last good site. */
export interface State {
  site?: Site;
  /** While an edited source has a syntax error, the site from before that edit. */
  sound?: Site;
  error?: string;
  findings: Finding[];
}

export interface Answer {
  status: number;
  content: string | Buffer;
  /** The error that keeps this page from reflecting the current code. */
  error?: string;
  /** Why a notice is shown instead of the page. */
  failure?: string;
}

const made = new WeakMap<State, Map<string, Promise<Answer>>>();

/** Memoises each answer, so that a slow one is ready when the browser asks again. */
export function answerFor(state: State, name: string, query: URLSearchParams): Promise<Answer> {
  // Only the browser uses filters and the trail, so they are not part of the key.
  const asked = new URLSearchParams(name === STORY ? [...query].filter(([key]) => key !== "from") : []);
  return remember(
    remember(made, state, () => new Map()),
    `${name}?${asked}`,
    () => make(state, name, asked),
  );
}

async function make({ site, sound, error }: State, name: string, query: URLSearchParams): Promise<Answer> {
  if (!site) return { status: 500, content: noticePage(site, name, "No site yet", "Mend the error below."), error };
  try {
    const content = await contentOf(site, name, query);
    if (content !== undefined) return { status: 200, content, error };
    const text = "There is no page at this address. It may have been deleted, renamed or made a draft.";
    return { status: 404, content: noticePage(site, name, "No such page", text), error };
  } catch (thrown) {
    const isExpected = thrown instanceof SeqdocError;
    const failure = isExpected ? thrown.message : String(thrown);
    const content = isExpected && thrown.file && sound && (await contentOf(sound, name, query).catch(() => undefined));
    if (content) return { status: 200, content, error: error ?? failure };
    const title = name === STORY ? "No story" : "This page cannot be made";
    return { status: isExpected ? 404 : 500, content: noticePage(site, name, title, failure), error, failure };
  }
}

/** A page with only a message. It has no layout if there is no site yet. */
export function noticePage(site: Site | undefined, name: string, title: string, text: string): string {
  const body = `<p>${htmlEscape(text).replace(/`(.+?)`/g, "<code>$1</code>")}</p>\n<p><a href="/">Go to the first page</a></p>`;
  if (site) return site.layout(name, { title, needsHeading: true, body });
  return `${htmlEscape`<!doctype html><html lang="en"><title>${title}</title><link rel="icon" href="data:,">
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<main style="font-family: system-ui; margin: 64px 24px"><h1>${title}</h1>`}${body}</main>`;
}
