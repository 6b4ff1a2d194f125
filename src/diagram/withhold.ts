// A page from an earlier seqdoc may hold strings that are now withheld. Findings about that page must not repeat them.
import { fillsIn, shownCode } from "../base/printed-code.js";
import { isSecretName } from "../base/secret-names.js";
import { shownText, WITHHELD } from "../base/secrets.js";
import { words, type Condition } from "../flow/conditions.js";
import { wholeText } from "./captions.js";
import { allItems, messagesOf, type Drawing, type Message } from "./drawing.js";

/** A part of a path that is not constant. */
const PARAMETER = /(?<=\/[^ ]*):[\w$]+/g;

/**
 * Removes withheld strings from a drawing that was read back from a page, except for texts that today's drawing also
 * has. Returns today's texts that replace one of the page's with a part withheld.
 */
export function withholdIn(earlier: Drawing, today: Drawing): string[] {
  const [before, now] = [new Set(textsOf(earlier)), new Set(textsOf(today))];
  const added = [...now].filter((text) => !before.has(text)).toSorted((a, b) => b.length - a.length);
  const successors = new Set<string>();

  function shown(text: string, show: (text: string) => string, successor?: string): string {
    if (now.has(text)) return text;
    // Prefer today's text, since the syntax tree tells more about what to withhold than the page does.
    const found = added.find((each) => fillsIn(text, each)) ?? successor;
    if (found !== undefined) successors.add(found);
    return found ?? show(text);
  }
  const shownTitle = (title: Condition): Condition => words(shown(wholeText(title), shownCode));
  const newEffects = messagesOf(today).filter(({ label, role }) => role && !before.has(label));
  /** The same call with less of a subject, as when that came from a file which git ignores. */
  const withLessSubject = ({ label, subject }: Message): string | undefined =>
    subject &&
    newEffects.find(
      (each) =>
        label.startsWith(`${each.label} `) ||
        (!each.subject && each.label.endsWith(` ${label.split(" ")[0]}`)) ||
        fillsIn(
          label,
          each.label.replace(PARAMETER, (name) => (/^:[A-Z]/.test(name) || isSecretName(name) ? WITHHELD : name)),
        ),
    )?.label;

  for (const lifeline of earlier.participants) lifeline.label = shown(lifeline.label, shownText);
  for (const item of allItems(earlier.items)) {
    if (item.kind === "message") {
      item.label = shown(item.label, shownText, withLessSubject(item));
      item.subject &&= / (.+)/.exec(item.label)?.[1];
    } else if (item.kind === "note")
      item.lines = [item.isSummary ? shownCode(item.lines.join(" ")) : shown(item.lines.join(" "), shownCode)];
    else if (item.kind === "stop") {
      item.when &&= shownTitle(item.when);
      item.what &&= shown(item.what, shownText);
    } else {
      for (const section of item.sections) {
        const title = shownTitle(section.title);
        if (wholeText(title) !== wholeText(section.title)) Object.assign(section, { title, short: undefined });
      }
    }
  }
  return [...successors];
}

function textsOf({ participants, items }: Drawing): string[] {
  const texts = allItems(items).flatMap((item) => {
    if (item.kind === "message") return [item.label];
    if (item.kind === "note") return item.isSummary ? [] : [item.lines.join(" ")];
    if (item.kind === "box") return item.sections.map(({ title }) => wholeText(title));
    // A page has a stop's loop as a part of its condition.
    const when = item.when && wholeText(item.when) + (item.loop ? ` (${wholeText(item.loop)})` : "");
    return [item.what ?? [], when ?? []].flat();
  });
  return [...participants.map(({ label }) => label), ...texts];
}
