// An entry's footprint with what a review needs beside it: the way to each part, and the tests that stop the entry. It is plain data.
import { groupBy, remember } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import type { Entry } from "../flow/code.js";
import type { StopTest } from "../flow/stop-tests.js";
import type { Suggestion } from "../flow/suggestion.js";
import { footprintOf, labelOf, trailOf } from "./footprint.js";
import type { CallGraph, Visit } from "./graph.js";
import { guardLabel, nameOf } from "./guards.js";
import { effectKey, type FootprintEffect, type Guard, type UnknownCall } from "./model.js";
import { effectOf, stopOf, type Edge, type Node } from "./nodes.js";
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
  /** The calls whose result is tested to stop it, labelled as guards. Whether they are guards may depend on where they stand. */
  tested: string[];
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
  /** The innermost condition around it. */
  when?: string;
  /** Set for a function that nothing names. */
  isAnonymous?: true;
}

export interface ProfiledGuard extends Guard, Reached {
  name: string;
  /** The tests inside it, as indexes into the entry's. */
  tests: number[];
  /** The labels of the guards inside it. */
  inside: string[];
  /** Its caller's test of its result, as an index into the entry's. */
  testedBy?: number;
  /** Set for a package's guard. */
  package?: string;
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

  /** The functions whose refusal stops `roots`, breadth first. With `only`, through such calls alone. */
  function below(roots: Node[], only?: "isCertain" | "isLast"): Set<Node> {
    const nodes = new Set(roots);
    for (const node of nodes)
      for (const { edge, ...place } of stoppingIn(node).calls) {
        const callee = reach.callees.get(edge);
        const stops = isGuard(edge) || (!place.isCaught && edge.call.via !== "around");
        if (callee && stops && (!only || place[only])) nodes.add(callee);
      }
    return nodes;
  }

  const roots = [reach.root, ...handlers];
  const certain = below(roots, "isCertain");
  // What a function returns stops the entry only if it is the entry's own answer, or a guard's.
  const [answering, deciding] = [below(roots, "isLast"), below([...guardNodes], "isLast")];
  for (const node of answering) {
    for (const { edge, isCertain } of stoppingIn(node).callbacks) {
      const callback = reach.callees.get(edge);
      if (callback) answering.add(callback);
      if (callback && isCertain && certain.has(node)) certain.add(callback);
    }
  }
  const tests: EntryTest[] = [];
  const places = new Map<StopTest, number>();
  const testsIn = (node: Node, isWaitedFor = true): number[] =>
    stoppingIn(node).tests.flatMap(({ test, isCertain }) => {
      if (test.throws && !isWaitedFor) return [];
      if (!test.throws && !deciding.has(node) && (test.how === "answer" || !answering.has(node))) return [];
      const holder = roots.includes(node) ? undefined : holderOf(firstVisits.get(node)!);
      const place = remember(places, test, () => tests.push({ ...test, holder, conditional: true }) - 1);
      if (isCertain && certain.has(node)) delete tests[place]!.conditional;
      return [place];
    });
  const stopping = [...below(roots)];
  for (const node of stopping) testsIn(node);
  for (const node of answering) testsIn(node, false);
  const tested = stopping.flatMap((node) =>
    stoppingIn(node).calls.flatMap(({ edge, isCaught }) => {
      const stop = stopOf(edge);
      const throws = edge.target.isAssertion === true || stop?.throws === true;
      const stops = throws ? !isCaught : stop !== undefined && (answering.has(node) || deciding.has(node));
      return stops || isInStopTest(node, edge) ? guardLabel(edge) : [];
    }),
  );
  const testOfResult = ({ edge, caller }: Visit): number | undefined => {
    // The first test from the call's line on is that one, unless constants have ruled it out.
    const { line } = edge.call.site;
    const own = caller.routine.tests().filter(({ site }) => site.line >= line);
    return stopOf(edge) && own[0] && places.get(own[0]);
  };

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
        tests: [...new Set(inner.flatMap((node) => testsIn(node)))],
        inside: [...new Set(inside)].filter((label) => label !== guard.label),
        testedBy: visits && testOfResult(visits[0]),
        package: visits?.[0].edge.target.form === "external" ? visits[0].edge.target.owners[0] : undefined,
      };
    }),
    effects: footprint.effects.map((effect) => {
      const [visit] = effectVisits.get(effectKey(effect, effect.label)) ?? [];
      return { ...effect, trail: visit ? trailTo(visit) : [] };
    }),
    unknown: footprint.unknown,
    tests,
    tested: [...new Set(tested)],
    called: [...new Set(reach.visits.map(({ edge }) => nameOf(edge)))],
  };
}

/** Whether a test of its caller names the call, perhaps through a local that holds several. */
function isInStopTest(caller: Node, edge: Edge): boolean {
  const token = `${edge.call.name}(`;
  return (
    !edge.target.routine?.traits().givesConstant &&
    stoppingIn(caller).tests.some(
      ({ test }) => test.how !== "answer" && test.atoms.some(({ tokens }) => tokens.includes(token)),
    )
  );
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
    when: edge.when,
    ...(isAnonymous(edge) && { isAnonymous: true }),
  };
  return [...(from ? trailTo(from) : []), call];
}
