// How a story draws the ways in which an entry ends: an error by its code, and a redirect with its destination.
import { writerOf } from "../callbacks.js";
import { words } from "../conditions.js";
import { isNamedAsChange } from "../helpers.js";
import {
  allCalls,
  allSteps,
  CLIENT,
  endsInThrow,
  isThrow,
  leavesOf,
  mapBranches,
  ownCalls,
  type Block,
  type Branch,
  type Call,
  type Exit,
  type Step,
} from "../model.js";
import { completes, ownExits } from "../simplify.js";
import { hasWords, type Facts } from "./facts.js";
import { isThrownRedirect } from "./refusals.js";

const INTERNAL = /^(500|internal(_?server)?(_?error)?)$/i;
const CONFLICT = /409|conflict|exist|duplicate|unique/i;

/** An answer's status or destination, or else that it is an error. */
function detailOf({ call, target }: Facts): string | undefined {
  if (target.effect?.system !== CLIENT || target.effect.subject) return undefined;
  return target.detail?.() ?? (!/redirect/i.test(target.name) && call.isInRefusal?.() ? "error" : undefined);
}

/** For the function that a wrapper such as `cached(findUser)` made, the name by which it is called. */
function writtenName({ call, target, frame }: Facts): string | undefined {
  const isMade = target.form === "function" && target.writer !== undefined && !writerOf(target, frame.outer);
  return isMade && !call.via && call.name !== target.name && /^\w*[a-z][A-Z]\w*$/.test(call.name)
    ? call.name
    : undefined;
}

/** Rewrites the outcomes in the steps, changing calls in place. `isChanged` says whether there were any. */
export function withOutcomes(steps: Step[], facts: Map<Call, Facts>): { steps: Step[]; isChanged: boolean } {
  let isChanged = false;

  /** @param isOwn Whether a throw here goes straight to the framework. */
  function within(inner: Step[], isOwn: boolean): Step[] {
    return inner.flatMap((step, at): Step[] => {
      const told =
        wordsRefusal(step, inner.slice(at + 1)) || endsProcess(step, inner[at + 1])
          ? undefined
          : tell(step, inner[at - 1], isOwn);
      isChanged ||= told !== step;
      if (told?.kind === "call") told.steps = within(told.steps, false);
      if (!told || !("branches" in told)) return told ? [told] : [];
      const isCaught = told.form !== "around" && told.branches.some(({ role }) => role === "catch");
      const leadsOut = (each: Step[]): boolean =>
        told.kind !== "callback" && !(isCaught && each === told.branches[0]!.steps);
      return [mapBranches(told, (each) => within(each, isOwn && leadsOut(each)))];
    });
  }

  function tell(step: Step, before: Step | undefined, isOwn: boolean): Step | undefined {
    if (isOwn && isThrownRedirect(step, before)) return { kind: "exit", how: "return" };
    if (step.kind === "exit") {
      const answer = isThrownRedirect(step, before) ? "the redirect" : step.code;
      return answer && !step.answer ? { ...step, answer } : step;
    }
    if (step.kind === "try" && onlyTranslates(step, isOwn))
      return { ...step, branches: step.branches.filter(({ role }) => role !== "catch") };
    if (step.kind === "try") return withNamedFailure(step);
    if (step.kind !== "call") return isCheckOfWrite(step, before) ? undefined : step;
    const own = facts.get(step)!;
    const written = step.label === own.target.name && !hasWords(own) ? writtenName(own) : undefined;
    if (written) [step.label, isChanged] = [written, true];
    const detail = step.label === own.target.label && !hasWords(own) ? detailOf(own) : undefined;
    if (detail) [step.label, isChanged] = [`${step.label} ${detail}`, true];
    return step;
  }

  /**
   * Whether its `catch` only rethrows, perhaps as another error. A `try` around one step of the entry is excluded,
   * since a note covers it.
   */
  function onlyTranslates({ form, branches: [tried, caught] }: Block, isOwn: boolean): boolean {
    if (form || caught?.role !== "catch" || caught.condition || completes(caught.steps)) return false;
    const exits = ownExits(caught.steps);
    const steps = leavesOf(tried!.steps).filter((step) => step.kind !== "call" || matters(step));
    // An error that is drawn in the `try` would seem to reach the caller as it is.
    const keepsErrors = exits.some(({ thrown }) => !thrown) || !allSteps(tried!.steps).some(isThrow);
    const onlyThrows = exits.every((exit) => isThrow(exit) && !exit.target) && !ownCalls(caught.steps).some(matters);
    const isInternal = exits.every(({ code }) => INTERNAL.test(code ?? ""));
    return (steps.length > 1 || !isOwn || isInternal) && keepsErrors && onlyThrows;
  }

  /** If a `try` holds only a noise step, such as `parse`, names that step in the note of its `catch`. */
  function withNamedFailure(block: Block): Block {
    const [tried, caught] = block.branches as [Branch, Branch?];
    const [only, other] = tried.steps;
    const isHidden = only?.kind === "call" && !other && facts.get(only)!.target.isNoise && !matters(only);
    if (!isHidden || caught?.role !== "catch" || caught.condition) return block;
    return { ...block, branches: block.branches.with(1, { ...caught, condition: words(`${only.label} fails`) }) };
  }

  /** Whether it only builds the response that the next `return`'s note already shows, as `errorResponse(404)` does. */
  function wordsRefusal(step: Step, later: Step[]): boolean {
    const [next, ...rest] = later;
    if (step.kind !== "call" || step.via || !next || hasWords(facts.get(step)!)) return false;
    const isTold =
      next.kind === "exit"
        ? next.how === "return" && (next.answer ?? next.code) !== undefined
        : wordsRefusal(next, rest);
    const isMore = (each: Call): boolean =>
      facts.get(each)!.isNamed ||
      (each.effect
        ? each.effect.system !== CLIENT || each.effect.subject !== undefined
        : facts.get(each)!.target.returnsPromise());
    return isTold && facts.get(step)!.call.usesResult && !allCalls([step]).some(isMore);
  }

  /** The note "exits" says all that its arrow would. */
  function endsProcess(step: Step, next: Step | undefined): boolean {
    const isExit = next?.kind === "exit" && next.written === "exit";
    return isExit && step.kind === "call" && step.external === true && !matters(step) && !hasWords(facts.get(step)!);
  }

  function matters(step: Call): boolean {
    const { target, isNamed } = facts.get(step)!;
    return isNamed || step.effect !== undefined || target.returnsPromise() || ownCalls(step.steps).some(matters);
  }

  /**
   * Whether a step only throws because the write before it returned nothing. That is just another way for the write to
   * fail.
   */
  function isCheckOfWrite(step: Step, before: Step | undefined): boolean {
    if (step.kind !== "choice" || before?.kind !== "call" || before.async) return false;
    const { call, target } = facts.get(before)!;
    const isWrite = before.effect ? before.effect.action === "write" : isNamedAsChange(target.name);
    const [taken, other] = step.branches.filter((branch) => branch.steps.length > 0);
    if (!isWrite || !call.usesResult || !taken || other || !endsInThrow(taken.steps)) return false;
    const { code, thrown } = taken.steps.at(-1) as Exit;
    // An update may find no row, which is worth showing. An insert returns one unless there is a conflict.
    const isInsert = before.effect?.change === "create";
    const isInternal = isInsert ? !CONFLICT.test(code ?? thrown ?? "") : INTERNAL.test(code ?? "");
    return isInternal && call.stopOnResult?.() !== undefined && !ownCalls(taken.steps).some(matters);
  }

  const told = within(steps, true);
  return { steps: told, isChanged };
}
