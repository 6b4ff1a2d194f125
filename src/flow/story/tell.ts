// Builds a story, which is the diagram that the code's author would draw on a whiteboard.
import { uniqueBy } from "../../base/collections.js";
import type { View } from "../../config/view.js";
import type { Expanded } from "../expand.js";
import { allCalls, type Flow, type Step, type LeftOut } from "../model.js";
import { withoutFailures } from "../success.js";
import { ledByUser } from "../user.js";
import { inView, isWithin, type Choice, type Size } from "./choice.js";
import { chooseByRank } from "./choose.js";
import { condense } from "./condense.js";
import type { Explored } from "./explore.js";
import { lifelinesOf, mergeLifelines, withLifelines, type Lifelines } from "./lifelines.js";
import { showNamed } from "./named.js";
import { nameListeners, nameReceivers } from "./receivers.js";
import { withOutcomes } from "./outcomes.js";
import { leavesOut, prune } from "./prune.js";
import { withRefusals } from "./refusals.js";
import {
  drawnIn,
  followRecord,
  parseRecord,
  printRecord,
  recordOf,
  type RecordedChoice,
  type StoryRecord,
} from "./record.js";
import { hasEffects, treeOf, type StoryNode, type Tree } from "./tree.js";
import { chooseWhole, drawnNoise, readsWhole } from "./whole.js";

const BUDGET: Size = { messages: 25, lifelines: 10, boxes: 15, tries: 2, height: 2100 };

/** A flow of more messages is cut, unless the author gives a `budget` that it fits. */
const WHOLE = 15;

export interface Story extends Expanded {
  isCut: boolean;
  /** Whether it has grown to twice its budget since it was chosen. */
  isOvergrown: boolean;
}

export interface StoryOptions {
  /** What the page holds already. With none, the story is chosen afresh. */
  stored?: StoryRecord;
  explain: boolean;
  sizeOf(flow: Flow): Size;
}

/** One arrangement of the explored steps, and the flow that each choice makes of it. */
interface Draft {
  tree: Tree;
  lifelines: Lifelines;
  flowOf(choice: Choice): Flow;
  /** Like `flowOf`, but it first merges lifelines in the choice until at most `most` are left. */
  fitted(choice: Choice, most: number): Flow;
}

interface Chosen {
  draft: Draft;
  choice: Choice;
  record: RecordedChoice;
  tooLarge?: Set<string>;
}

export function tellStory(
  { facts, reached, ...explored }: Explored,
  view: View,
  { stored, explain, sizeOf }: StoryOptions,
): Story {
  const budget = budgetOf(view);
  const held = stored && parseRecord(stored.record);
  const isFresh = held ? !isFor(held, view) : !stored || stored.hasFolded || view.budget !== undefined;
  const rewords = isFresh || held?.isReworded === true;
  nameReceivers(facts);
  nameListeners(facts, explored.flow.participants);
  const succeeding = (flow: Flow): Flow => (view.errors === false ? withoutFailures(flow) : flow);
  const draftOf = (flow: Flow): Draft => {
    const tree = treeOf(flow.steps, facts);
    const lifelines = lifelinesOf(flow, tree, view, rewords);
    const ownCalls = tree.top.filter(({ step }) => !step.via);
    const flowWith = (steps: Step[], choice: Choice, merged = choice.merged): Flow => ({
      ...ledByUser(succeeding(withLifelines(flow, steps, lifelines, merged))),
      ...(leavesOut(ownCalls, choice) && { folded: true }),
      ...(choice.mergesGuards && { mergesGuards: true }),
    });
    return {
      tree,
      lifelines,
      flowOf: (choice) => flowWith(prune(flow.steps, tree, choice), choice),
      fitted(choice, most) {
        const steps = prune(flow.steps, tree, choice);
        const apart = flowWith(steps, choice, new Map());
        choice.merged = mergeLifelines(apart, lifelines, most);
        return choice.merged.size > 0 ? flowWith(steps, choice) : apart;
      },
    };
  };
  const refusals = isFresh || held?.notesRefusals ? withRefusals(explored.flow.steps, facts) : undefined;
  const told = refusals?.steps ?? explored.flow.steps;
  const outcomes = rewords ? withOutcomes(told, facts) : undefined;
  const source = succeeding({ ...explored.flow, steps: outcomes?.steps ?? told });
  const plain = draftOf(source);
  const condensed = (): Draft => {
    const participants = [...source.participants];
    return draftOf({ ...source, participants, steps: condense(source.steps, plain.tree, facts, participants) });
  };
  const wasDrawn = drawnIn(stored?.labels ?? []);
  const formerSteps = drawnNoise(plain.tree, isFresh ? [] : stored!.labels, source);

  function whole(extent: "whole" | "all", merged: Choice["merged"] = new Map()): Chosen {
    const record = {
      extent,
      within: view.budget,
      mergesGuards: false,
      opened: new Map(),
      omitted: new Set<string>(),
      merged,
    };
    return {
      draft: plain,
      record,
      choice: { ...chooseWhole(plain.tree, extent === "all", wasDrawn, formerSteps), merged },
    };
  }

  function recorded(): Chosen | undefined {
    if (isFresh) return undefined;
    if (held && typeof held.extent !== "number") return whole(held.extent, held.merged);
    if (held) {
      const draft = condensed();
      const choice = followRecord(draft.tree, held, wasDrawn);
      return { draft, choice, record: cutRecord(draft, choice) };
    }
    // With no record, a diagram was drawn whole, unless it was drawn with options that are now gone.
    const chosen = whole("all");
    return inView(chosen.choice, plain.tree.top).length <= 2 * stored!.labels.length + budget.messages
      ? chosen
      : undefined;
  }

  function cutRecord(draft: Draft, choice: Choice): RecordedChoice {
    const shown = draft.flowOf(showNamed(draft.tree, choice, view.to !== undefined));
    const labels = [shown.label, ...allCalls(shown.steps).flatMap(({ label, reply }) => [label, reply ?? label])];
    return recordOf(draft.tree, choice, budget.messages, drawnIn(labels));
  }

  function afresh(): Chosen {
    const chosen = whole(hasEffects(plain.tree) ? "whole" : "all");
    const shown = inView(chosen.choice, plain.tree.top).filter(({ kind }) => kind !== "noise");
    const mayFit = shown.length <= 3 * budget.messages && readsWhole(shown);
    const size = mayFit ? sizeOf(plain.flowOf(chosen.choice)) : undefined;
    const isShort = size && (view.budget !== undefined || (size.messages <= WHOLE && size.tries <= budget.tries));
    if (isShort && isWithin(size, budget)) return chosen;
    const draft = condensed();
    const measure = (choice: Choice): Size => sizeOf(draft.fitted(choice, budget.lifelines));
    const { choice, tooLarge } = chooseByRank(draft.tree, `${source.label} ${source.entry}`, {
      budget,
      isAskedFor: view.budget !== undefined,
      measure,
    });
    return { draft, choice, tooLarge, record: cutRecord(draft, choice) };
  }

  const kept = recorded();
  const { draft, choice, record, tooLarge } = kept ?? afresh();
  const named = showNamed(draft.tree, choice, view.to !== undefined);
  const drawn = draft.flowOf(named);
  const isReworded =
    outcomes?.isChanged ||
    [...drawn.participants.map(({ id }) => id), ...choice.merged.keys()].some((id) => draft.lifelines.reworded.has(id));
  const flow: Flow = {
    ...drawn,
    record: printRecord({ ...record, reached, notesRefusals: refusals?.isChanged, isReworded: rewords && isReworded }),
  };
  if (explain) flow.leftOut = leftOut(draft.tree, named, tooLarge);
  const sites = new Set(allCalls(flow.steps).map(({ site }) => site));
  return {
    ...explored,
    flow,
    hitLimit: false,
    unresolvedImports: uniqueBy(
      draft.tree.all
        .filter(({ step }) => sites.has(step.site))
        .flatMap(({ facts: own }) => own.target.unresolvedImport ?? []),
      ({ specifier }) => specifier,
    ),
    isCut: typeof record.extent === "number",
    isOvergrown: kept !== undefined && sizeOf(draft.flowOf(choice)).messages >= 2 * budget.messages,
  };
}

/** Whether a record was made under the view's budget. */
function isFor({ extent, within }: RecordedChoice, view: View): boolean {
  return typeof extent === "number" ? extent === budgetOf(view).messages : within === view.budget;
}

function budgetOf({ budget: messages = BUDGET.messages }: View): Size {
  const scaled = (count: number): number => Math.max(count, Math.round((count * messages) / BUDGET.messages));
  return {
    messages,
    lifelines: scaled(BUDGET.lifelines),
    boxes: scaled(BUDGET.boxes),
    tries: scaled(BUDGET.tries),
    height: scaled(BUDGET.height),
  };
}

function leftOut({ top }: Tree, choice: Choice, tooLarge: Set<string> | undefined): LeftOut[] {
  const reasonFor = ({ key, kind }: StoryNode): string => {
    if (choice.calls.has(key)) return "it only passes a call on";
    if (kind === "noise") return "it is noise, such as logging, an accessor or an error to throw";
    if (kind === "around") return "what runs around a route has three arrows, for guards and writes";
    if (tooLarge?.has(key)) return "the story is long enough without it";
    return kind === "computes" ? "it only computes" : "it lies too far from the entry's main steps";
  };
  return inView(choice, top)
    .filter(({ key, kind }) => kind !== "inline" && (choice.calls.get(key) ?? "through") === "through")
    .map((node) => ({ label: node.step.label, site: node.step.site, why: reasonFor(node) }));
}
