// Words what has changed among the effects and guards that a story leaves out.
import type { Omission } from "../flow/story/record.js";

/** A sentence without its subject, the entry. */
export function wordOmission({ caller, name, kind, before, now }: Omission): string {
  const inside = caller ? ` inside \`${caller}\`` : "";
  const what = `${kind === "guard" || kind === "around" ? "passes" : "calls"} \`${name}\`${inside}`;
  const change =
    now === 0 ? `no longer ${what}` : `now ${what} in ${now === 1 ? "one place" : `${now} places`}, not ${before}`;
  return `${change}, which the diagram leaves out`;
}
