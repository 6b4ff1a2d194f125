// An entry's footprint, plus what a review needs: the path to each item, and the tests that stop the entry. It is plain
// data.
import { groupBy } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import type { Entry } from "../flow/code.js";
import { AROUND } from "../flow/participants.js";
import type { Suggestion } from "../flow/suggestion.js";
import { isAnonymous, testsOfEntry, type EntryTest } from "./entry-tests.js";
import { footprintOf, labelOf, trailOf } from "./footprint.js";
import type { CallGraph, Visit } from "./graph.js";
import { guardLabel, nameOf } from "./guards.js";
import { effectKey, type FootprintEffect, type Guard, type UnknownCall } from "./model.js";
import { effectOf, type Edge } from "./nodes.js";

export interface Profile extends Suggestion {
  /** The label of the lifeline that runs it. */
  owner: string;
  guards: ProfiledGuard[];
  effects: ProfiledEffect[];
  unknown: UnknownCall[];
  /** The tests that can stop it, at any depth, and those that decide its guards' results. */
  tests: EntryTest[];
  /** The names of all that it calls, and of what runs around it. */
  called: string[];
  /**
   * The calls whose result is tested to stop it, labelled as guards. Whether they are guards may depend on where they
   * are.
   */
  tested: string[];
}

interface Reached {
  /** One shortest path from the entry, ending with its own call. */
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
  /** Set for an anonymous function. */
  isAnonymous?: true;
}

export interface ProfiledEffect extends FootprintEffect, Reached {
  /** Set if it is reached only through guards or middleware. */
  isAround?: true;
  /** The names of its table, in the code and in the database. */
  names: string[];
}

export interface ProfiledGuard extends Guard, Reached {
  name: string;
  /** The tests inside it, as indexes into the entry's. */
  tests: number[];
  /** The labels of the guards inside it. */
  inside: string[];
  /** The labels of a package's assertions inside it. Those are guards only in the entry itself. */
  assertions: string[];
  /** Its caller's test of its result, as an index into the entry's. */
  testedBy?: number;
  isAround: boolean;
  /** Set for a package's guard. */
  package?: string;
}

export function profileOf(graph: CallGraph, suggestion: Suggestion, entry: Entry): Profile {
  const surveyed = footprintOf(graph, entry);
  const { reach, footprint, guards, wrappers } = surveyed;
  const { tests, tested, inside, among, testOfResult } = testsOfEntry(surveyed, entry);
  const guardVisits = groupBy(reach.visits, ({ edge }) => guards.get(edge.target));
  const isAround = ({ call, target }: Edge): boolean => call.via === "around" || guards.has(target);
  const effectVisits = groupBy(
    reach.visits.filter(({ edge }) => effectOf(edge)),
    ({ edge }) => effectKey(effectOf(edge)!, labelOf(edge)),
  );
  return {
    ...suggestion,
    owner: entry.target.lifeline.label,
    guards: footprint.guards.map((guard) => {
      const visits = guardVisits.get(guard);
      const wrapper = wrappers.find((each) => each.guard === guard);
      const inner = wrapper ? among(wrapper.nodes) : inside(visits ?? []);
      const labels = inner.nodes
        .flatMap(({ edges }) => edges.filter(({ call }) => !wrapper || call.via !== "around"))
        .flatMap(({ target }) => guards.get(target)?.label ?? []);
      const name = visits ? nameOf(visits[0].edge) : (wrapper?.name ?? guard.label);
      return {
        ...guard,
        name,
        trail: visits ? trailTo(visits[0]) : [{ name, to: AROUND.label, site: guard.site, place: -1 }],
        tests: inner.tests,
        inside: [...new Set(labels)].filter((label) => label !== guard.label),
        assertions: inner.nodes.flatMap(({ edges }) =>
          edges.filter(({ target }) => target.isAssertion).map(guardLabel),
        ),
        isAround: visits?.[0].edge.call.via === "around",
        testedBy: visits && testOfResult(visits[0]),
        package: visits?.[0].edge.target.form === "external" ? visits[0].edge.target.owners[0] : undefined,
      };
    }),
    effects: footprint.effects.map((effect) => {
      const visits = effectVisits.get(effectKey(effect, effect.label)) ?? [];
      const own = visits.find((visit) => !trailOf(visit).some(isAround));
      const visit = own ?? visits[0];
      const names = (effect.subject && visit?.edge.target.subjectNames?.()) || [];
      return { ...effect, names, trail: visit ? trailTo(visit) : [], ...(!own && { isAround: true }) };
    }),
    unknown: footprint.unknown,
    tests,
    tested,
    called: [
      ...new Set([...reach.visits.map(({ edge }) => nameOf(edge)), ...entry.wrappers().map(({ name }) => name)]),
    ],
  };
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
