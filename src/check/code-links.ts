// What a code link names today, and how that differs from what it named.
import type { SourceLocation } from "../base/error.js";
import type { Cache } from "../engine/cache.js";
import { describeProblem, type WrittenCall } from "../flow/analysis.js";
import { splitOrdinal } from "../flow/options.js";
import { NO_ADDRESS, type Linker } from "../links/linker.js";
import type { CodeLink, Page } from "../pages/page.js";
import { choose, type Problem } from "./choose-symbol.js";
import { callsNamed, findCall } from "./find-call.js";
import { stale, type Finding } from "./finding.js";
import { callMark, nameMark, namesakeAt, relocate, splitFingerprint, valueMark } from "./fingerprint.js";

export interface LinkTarget {
  site: SourceLocation;
  /** Where a constant, a type or an enum ends. */
  lastLine?: number;
  /** A symbol that names only the declaration, or the function that makes the call. */
  symbol: string;
  call?: WrittenCall & { index: number };
  /** The name of the call as the link must now write it. */
  spelling?: string;
  fingerprint: string;
  /** Why the link's fingerprint is out of date. */
  drift?: "missing" | "outdated" | "retitled" | "changed" | "renumbered";
}

export async function locate(cache: Cache, page: Page, link: CodeLink): Promise<LinkTarget | Problem> {
  const found = await cache.ask("find", link.symbol, "declaration");
  const match = choose(found, page, [link.url]);
  if (!match) return { problem: describeProblem(link.symbol, found) };
  const { site, symbol, value } = match;
  const name = nameMark(link.symbol, link.call);
  const own = link.fingerprint === undefined ? undefined : splitFingerprint(link.fingerprint);
  const drift = !own ? "missing" : own.name === name ? undefined : "retitled";
  if (link.call !== undefined) {
    const call = locateCall(await cache.ask("calls", symbol), link, drift ? undefined : own!.rest);
    return "problem" in call ? call : { ...call, symbol, drift: drift ?? call.drift };
  }
  const mark = valueMark(value?.digest);
  const mismatch = own?.rest === valueMark(value?.asWritten) ? "outdated" : "changed";
  const valueDrift = value && own?.rest !== mark ? mismatch : undefined;
  const fingerprint = name + mark;
  return { site, lastLine: value?.lastLine, symbol, fingerprint, drift: drift ?? valueDrift };
}

/** @param mark The call's part of the link's fingerprint, if that can be trusted. */
function locateCall(
  calls: WrittenCall[],
  link: CodeLink,
  mark: string | undefined,
): Omit<LinkTarget, "symbol"> | Problem {
  const { name, ordinal } = splitOrdinal(link.call!);
  const indexes = callsNamed(calls, name);
  const namesakes = indexes.map((index) => namesakeAt(calls, index));
  const written = findCall(calls, link.symbol, link.call!);
  const writtenAt = "problem" in written ? undefined : indexes.indexOf(written.index);
  const position = mark === undefined ? writtenAt : relocate(mark, (ordinal ?? 1) - 1, namesakes);
  const index = position === undefined ? undefined : indexes[position];
  if (position === undefined || index === undefined) {
    if ("problem" in written) return written;
    const lines = indexes.map((each, at) => `\`${name}@${at + 1}\` is on line ${calls[each]!.site.line}`).join(", ");
    return {
      problem: `The calls of \`${name}\` in \`${link.symbol}\` have changed, and seqdoc cannot tell which one this link meant: ${lines}. Write that one in its title, delete the \`~${link.fingerprint}\`, and run \`seqdoc build\`.`,
    };
  }
  const call = { ...calls[index]!, index };
  const spelling = position === writtenAt ? link.call! : indexes.length > 1 ? `${name}@${position + 1}` : name;
  const fingerprint = nameMark(link.symbol, spelling) + callMark(namesakes, position);
  return { site: call.site, call, spelling, fingerprint, drift: position === writtenAt ? undefined : "renumbered" };
}

/** What `build` would mend in a code link. */
export function staleLink(page: Page, link: CodeLink, target: LinkTarget, linker: Linker): Finding | undefined {
  const { site, drift, spelling } = target;
  const where = { file: page.file, line: link.line };
  const subject = `The link to \`${link.reference}\``;
  if (drift === "changed") {
    const what = `\`${link.reference}\` has changed since this paragraph linked it, so reread the paragraph`;
    return stale("link", { file: page.file, line: link.paragraphLine }, what, site);
  }
  if (drift === "retitled")
    return stale("link", where, `${subject} has an address that was made for something else`, site);
  if (drift === "renumbered")
    return stale(
      "link",
      where,
      `The call that this link names as \`${link.call}\` is now \`${spelling}\` in \`${link.symbol}\``,
      site,
    );
  if (linker.isCurrent(link.url, site, page.file))
    return (
      drift &&
      stale(
        "link",
        where,
        `${subject} has ${drift === "outdated" ? "a fingerprint of an earlier seqdoc" : "no fingerprint yet"}`,
        site,
      )
    );
  return stale(
    "link",
    where,
    `${subject} ${link.url === NO_ADDRESS ? "has no address yet" : "is not where the code now is"}`,
    site,
  );
}
