// An entry's footprint with what a review needs beside it: the way to each part, and the tests that stop the entry. It is plain data.
import { groupBy, remember, uniqueBy } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import type { Entry } from "../flow/code.js";
import type { StopTest } from "../flow/stop-tests.js";
import type { Suggestion } from "../flow/suggestion.js";
import { footprintOf, labelOf, trailOf } from "./footprint.js";
import type { CallGraph, Visit } from "./graph.js";
import { nameOf } from "./guards.js";
import { effectKey, type FootprintEffect, type Guard, type UnknownCall } from "./model.js";
import { effectOf, type Edge, type Node } from "./nodes.js";
import { stoppingIn } from "./stopping.js";

export interface Profile extends Suggestion {
  /** The label of the lifeline that runs it. */
  owner: string;
  guards: ProfiledGuard[];
  effects: (FootprintEffect & Reached)[];
  unknown: UnknownCall[];
  /** The tests that can stop it, at any depth, and those by which its guards answer. */
  tests: EntryTest[];
  /** The names of all that it calls, and of what runs around it. */
  called: string[];
}

export interface Reached {
  /** One shortest way from the entry, with its own call last. */
  trail: TrailCall[];
}

export interface TrailCall {
  name: string;
  /** The label of the lifeline that it goes to. */
  to: string;
  site: SourceLocation;
  /** Its place among its caller's calls. */
  place: number;
  /** Set for a function that nothing names. */
  isAnonymous?: true;
}

export interface ProfiledGuard extends Guard, Reached {
  name: string;
  /** The tests inside it, as indexes into the entry's. */
  tests: number[];
  /** The labels of the guards inside it. */
  inside: string[];
}

export interface EntryTest extends StopTest {
  /** The nearest named function that holds it, unless that is the entry. */
  holder?: string;
  /** Set if some run can succeed without passing it. */
  conditional?: true;
}

export function profileOf(graph: CallGraph, suggestion: Suggestion, entry: Entry): Profile {
  const { reach, footprint, guards } = footprintOf(graph, entry);
  const isGuard = (edge: Edge): boolean => guards.has(edge.target);
  const guardVisits = groupBy(
    reach.visits.filter(({ edge }) => isGuard(edge)),
    ({ edge }) => guards.get(edge.target)!,
  );
  const calleesOf = (visits: Visit[] = []): Node[] => visits.flatMap(({ callee }) => callee ?? []);
  const handlers = calleesOf(reach.visits.filter(({ edge }) => entry.wrapped.includes(edge.target.id)));
  const guardNodes = new Set(calleesOf([...guardVisits.values()].flat()));
  const firstVisits = new Map(reach.visits.toReversed().map((visit) => [visit.callee, visit]));

  /** The functions whose refusal stops `roots`, breadth first. */
  function below(roots: Node[], onlyCertain = false): Set<Node> {
    const nodes = new Set(roots);
    for (const node of nodes)
      for (const { edge, isCertain, isCaught } of stoppingIn(node).calls) {
        const callee = reach.callees.get(edge);
        const stops = isGuard(edge) || (!isCaught && edge.call.via !== "around");
        if (callee && stops && (isCertain || !onlyCertain)) nodes.add(callee);
      }
    return nodes;
  }

  const roots = [reach.root, ...handlers];
  const certain = below(roots, true);
  const tests: EntryTest[] = [];
  const places = new Map<StopTest, number>();
  const testsIn = (node: Node): number[] =>
    stoppingIn(node).tests.flatMap(({ test, isCertain }) => {
      // What a function returns stops the entry only if it is the entry's own answer, or a guard's.
      if (!test.throws && !guardNodes.has(node) && (test.how === "answer" || !roots.includes(node))) return [];
      const holder = roots.includes(node) ? undefined : holderOf(firstVisits.get(node)!);
      const place = remember(places, test, () => tests.push({ ...test, holder, conditional: true }) - 1);
      if (isCertain && certain.has(node)) delete tests[place]!.conditional;
      return [place];
    });
  for (const node of below(roots)) testsIn(node);

  const effectVisits = groupBy(
    reach.visits.filter(({ edge }) => effectOf(edge)),
    ({ edge }) => effectKey(effectOf(edge)!, labelOf(edge)),
  );
  return {
    ...suggestion,
    owner: entry.target.lifeline.label,
    guards: footprint.guards.map((guard) => {
      const visits = guardVisits.get(guard);
      const inner = [...below(calleesOf(visits))];
      const inside = inner.flatMap(({ edges }) => edges.flatMap(({ target }) => guards.get(target)?.label ?? []));
      return {
        ...guard,
        name: visits ? nameOf(visits[0].edge) : guard.label,
        trail: visits ? trailTo(visits[0]) : [],
        tests: [...new Set(inner.flatMap(testsIn))],
        inside: [...new Set(inside)].filter((label) => label !== guard.label),
      };
    }),
    effects: footprint.effects.map((effect) => {
      const [visit] = effectVisits.get(effectKey(effect, effect.label)) ?? [];
      return { ...effect, trail: visit ? trailTo(visit) : [] };
    }),
    unknown: footprint.unknown,
    tests,
    called: uniqueBy(reach.visits, ({ edge }) => nameOf(edge)).map(({ edge }) => nameOf(edge)),
  };
}

function isAnonymous({ target, call }: Edge): boolean {
  return target.isAnonymous === true && call.via !== "around";
}

function holderOf(visit: Visit): string | undefined {
  const named = trailOf(visit).findLast((edge) => !isAnonymous(edge));
  return named && nameOf(named);
}

function trailTo(visit: Visit): TrailCall[] {
  const { edge, caller, from } = visit;
  const call: TrailCall = {
    name: nameOf(edge),
    to: effectOf(edge)?.system ?? edge.target.lifeline.label,
    site: edge.call.site,
    place: caller.edges.indexOf(edge),
    ...(isAnonymous(edge) && { isAnonymous: true }),
  };
  return [...(from ? trailTo(from) : []), call];
}
