// Words what has changed among the effects and guards that a story leaves out.
import { shownText } from "../base/secrets.js";
import { plural } from "../base/words.js";
import type { Traced } from "../flow/analysis.js";
import { allCalls, ownCalls, type Call, type Flow, type Step } from "../flow/model.js";
import type { Omission } from "../flow/story/record.js";

/** How far below what is drawn a call is looked for, in case it has moved into a helper. */
const HELPER_LEVELS = 4;

/** Sentences without their subject, the entry. */
export async function wordOmissions(
  { omissions, flow }: Traced,
  uncut: (depth: number) => Promise<Flow>,
): Promise<string[]> {
  const hasFewer = omissions.some(({ before, now }) => now < before);
  const steps = hasFewer ? (await uncut(depthOf(flow.steps) + HELPER_LEVELS)).steps : [];
  return omissions.map((omission) => wordOmission(omission, helperFor(omission, steps)));
}

function depthOf(steps: Step[]): number {
  return Math.max(0, ...ownCalls(steps).map((call) => 1 + depthOf(call.steps)));
}

/** The function through which the caller still makes the call. */
function helperFor({ caller, name }: Omission, steps: Step[]): Call | undefined {
  const isNamed =
    (wanted: string) =>
    ({ callee, label }: Call) =>
      callee === wanted || label === wanted;
  const inside = caller
    ? allCalls(steps)
        .filter(isNamed(caller))
        .flatMap((call) => call.steps)
    : steps;
  return ownCalls(inside).find((call) => !isNamed(name)(call) && allCalls(call.steps).some(isNamed(name)));
}

function wordOmission({ caller, name, kind, isEarly, before, now }: Omission, helper: Call | undefined): string {
  const verb = kind === "guard" || kind === "around" ? "passes" : "calls";
  const where = (caller ? ` inside \`${shownText(caller)}\`` : "") + (isEarly ? " on a path that leaves early" : "");
  const what = `${verb} \`${shownText(name)}\`${helper ? " directly" : ""}${where}`;
  const change = now === 0 ? `no longer ${what}` : `now ${what} in ${plural(now, "place")}, not ${before}`;
  if (helper) return `${change}, ${now === 0 ? "but" : "and also"} does so through \`${helper.label}\``;
  return `${change}, which the diagram leaves out`;
}
