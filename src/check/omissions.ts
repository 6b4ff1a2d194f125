// Words what has changed among the effects and guards that a story leaves out.
import { plural } from "../base/words.js";
import type { Omission } from "../flow/story/record.js";

/** A sentence without its subject, the entry. */
export function wordOmission({ caller, name, kind, isEarly, before, now }: Omission): string {
  const verb = kind === "guard" || kind === "around" ? "passes" : "calls";
  const where = (caller ? ` inside \`${caller}\`` : "") + (isEarly ? " on a path that leaves early" : "");
  const what = `${verb} \`${name}\`${where}`;
  const change = now === 0 ? `no longer ${what}` : `now ${what} in ${plural(now, "place")}, not ${before}`;
  return `${change}, which the diagram leaves out`;
}
