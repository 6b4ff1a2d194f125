// Which entries reach the function whose story is drawn.
import type { SourceLocation } from "../../base/error.js";
import type { NamedEntry } from "../../catalogue/entries.js";
import { encodePath } from "../../links/hosts.js";
import { symbolAt } from "../names.js";
import type { Templates } from "../templates.js";
import { REACH } from "./addresses.js";
import { entryLink, type Place, type Published } from "./published.js";

export interface Story {
  /** The function's name. */
  entry: string;
  site: SourceLocation;
  /** The entry, on its own page. It is needed because one line may register several entries. */
  self?: NamedEntry;
}

/** `own` are the entries whose function this is. `callers` call it at some depth, or send it a job or a request. */
export function reachOf(
  { inventory, named }: Published,
  { entry, site, self }: Story,
): { own: NamedEntry[]; callers: NamedEntry[] } {
  const word = entry.replace(/.*\./, "");
  const around = inventory.catalogue.functions.flatMap(({ span, names }, index) => {
    const holds = span?.file === site.file && span.line <= site.line && site.line <= span.lastLine;
    return holds ? [{ index, line: span.line, isNamed: names.some((name) => name.replace(/.*\./, "") === word) }] : [];
  });
  // Several functions may start on one line, and a decorator may stand above the name.
  const fitting = around.some(({ isNamed }) => isNamed)
    ? around.filter(({ isNamed }) => isNamed)
    : around.filter(({ line }) => line === site.line);
  const innermost = Math.max(...fitting.map(({ line }) => line));
  const wanted = fitting.filter(({ line }) => line === innermost).map(({ index }) => index);
  const isIt = (each: NamedEntry): boolean =>
    symbolAt(each.site) === symbolAt(site) || wanted.includes(each.functions[0]!);
  const own = self ? [self] : inventory.entries.filter(isIt);
  const senders = new Set(own.flatMap(({ received }) => received.map(({ sender }) => sender)));
  const calls = (each: NamedEntry): boolean =>
    senders.has(each) || each.functions.some((index) => wanted.includes(index));
  return {
    own: own.filter((each) => named.has(each)),
    callers: [...named].filter((each) => !isIt(each) && calls(each)),
  };
}

/** The line under a story that says what reaches it. It says "nothing" only if the site shows every entry. */
export function reachHtml(place: Place, story: Story): string {
  const { published, templates } = place;
  const { own, callers } = reachOf(published, story);
  const isWhole = published.named.size === published.inventory.entries.length;
  return templates.fill("catalogue-reach", {
    own: story.self ? [] : own.map((each) => entryLink(place, each)),
    callers: callers.map((each) => entryLink(place, each)),
    isUnreached: isWhole && own.length + callers.length === 0,
  });
}

/** A link that replaces `reachHtml` when computing the answer would delay the story. */
export function reachLink(templates: Templates, { entry, site }: Story): string {
  const file = `${REACH}${Buffer.from(JSON.stringify([entry, site.file, site.line])).toString("base64url")}.html`;
  return templates.fill("catalogue-reach", { own: [], callers: [], href: `/${encodePath(file)}` });
}

export function storyAt(file: string): Story | undefined {
  try {
    const [entry, source, line] = JSON.parse(
      String(Buffer.from(file.slice(REACH.length, -".html".length), "base64url")),
    );
    return { entry: String(entry), site: { file: String(source), line: Number(line) } };
  } catch {
    return undefined;
  }
}
