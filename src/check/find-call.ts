import { didYouMean, nearMatches } from "../base/words.js";
import type { WrittenCall } from "../flow/analysis.js";
import { splitOrdinal } from "../flow/options.js";

/** The indexes of the calls that `save` or `store.save` may mean. */
export function callsNamed(calls: WrittenCall[], name: string): number[] {
  return calls.flatMap((call, index) => (call.name === name || `.${call.path}`.endsWith(`.${name}`) ? [index] : []));
}

/** The call that `save`, `save@2` or `store.save` means among those that `caller` makes. */
export function findCall(
  calls: WrittenCall[],
  caller: string,
  wanted: string,
): (WrittenCall & { index: number }) | { problem: string } {
  const { name, ordinal } = splitOrdinal(wanted);
  const matches = callsNamed(calls, name).map((index) => ({ ...calls[index]!, index }));
  if (matches.length === 0) {
    return {
      problem: `\`${caller}\` does not call \`${name}\`.${didYouMean(
        nearMatches(
          name,
          calls.map((call) => call.name),
        ),
      )}`,
    };
  }
  const match = ordinal === undefined ? (matches.length === 1 ? matches[0] : undefined) : matches[ordinal - 1];
  if (match) return match;
  const forms = matches.map(
    ({ site }, index) => `\`${name}${matches.length > 1 ? `@${index + 1}` : ""}\` (line ${site.line})`,
  );
  return {
    problem: `\`${caller}\` calls \`${name}\` ${matches.length === 1 ? "once" : `${matches.length} times`}. Write ${forms.join(" or ")}.`,
  };
}
