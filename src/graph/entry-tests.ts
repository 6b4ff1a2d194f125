// The tests that can stop an entry, at any depth.
import { remember } from "../base/collections.js";
import type { Entry } from "../flow/code.js";
import { CATCH, type StopTest } from "../flow/stop-tests.js";
import { earlierWrites } from "./earlier-writes.js";
import { trailOf, type Surveyed } from "./footprint.js";
import type { Visit } from "./graph.js";
import { guardLabel, nameOf } from "./guards.js";
import { stopOf, type Edge, type Node } from "./nodes.js";
import { stoppingIn } from "./stopping.js";

export interface EntryTest extends StopTest {
  /** The nearest named function that holds it, unless that is the entry. */
  holder?: string;
  /** Set if some run can succeed without passing it. */
  conditional?: true;
  /** The keys of the writes and sends that may come before it. Known only for a denial, or a test of the entry itself. */
  follows?: string[];
}

interface EntryTests {
  tests: EntryTest[];
  /** The calls whose result is tested to stop the entry, labelled as guards. */
  tested: string[];
  /** The functions whose refusal stops these calls, and the indexes of their tests. It may add to `tests`. */
  inside(visits: Visit[]): { nodes: Node[]; tests: number[] };
  /** The same for those of some functions that can stop the entry. */
  among(nodes: Node[]): { nodes: Node[]; tests: number[] };
  /** The index of the test that the caller applies to a call's result. */
  testOfResult(visit: Visit): number | undefined;
}

function calleesOf(visits: Visit[]): Node[] {
  return visits.flatMap(({ callee }) => callee ?? []);
}

export function testsOfEntry(surveyed: Surveyed, entry: Entry): EntryTests {
  const { reach, guards } = surveyed;
  const writesBefore = earlierWrites(surveyed);
  const isGuard = (edge: Edge): boolean => guards.has(edge.target);
  const handlers = calleesOf(reach.visits.filter(({ edge }) => entry.wrapped.includes(edge.target.id)));
  const guardNodes = new Set(calleesOf(reach.visits.filter(({ edge }) => isGuard(edge))));
  const firstVisits = new Map(reach.visits.toReversed().map((visit) => [visit.callee, visit]));

  /**
   * The functions whose refusal stops `roots`, breadth first. With `only`, it follows only the calls with that flag.
   */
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
  // A returned value stops the entry only if it becomes the result of the entry or of a guard.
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
      const isOrdered = test.how === "denial" || (test.how === "error" && roots.includes(node));
      const place = remember(places, test, () => {
        const follows = isOrdered ? writesBefore(test, node) : undefined;
        return tests.push({ ...test, holder, conditional: true, follows }) - 1;
      });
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
    const test = testOf(edge, caller);
    return test && places.get(test);
  };

  const withTests = (nodes: Node[]): ReturnType<EntryTests["inside"]> => ({
    nodes,
    tests: [...new Set(nodes.flatMap((node) => testsIn(node)))],
  });
  return {
    tests,
    tested: [...new Set(tested)],
    inside: (visits) => withTests([...below(calleesOf(visits))]),
    among: (nodes) => withTests(nodes.filter((node) => stopping.includes(node))),
    testOfResult,
  };
}

/**
 * The test of a call's result. It is the first test at or after the call's line, unless constants have ruled that out.
 */
function testOf(edge: Edge, caller: Node): StopTest | undefined {
  if (!stopOf(edge)) return undefined;
  const own = caller.routine.tests().filter(({ site }) => site.line >= edge.call.site.line);
  return own.find((each) => each.branch === own[0]!.branch && namesCall(each, edge)) ?? own[0];
}

/**
 * Whether the entry, or a wrapper in the project, denies by a test that no guard accounts for. Such a test is not a
 * call, so it is not a guard, but the entry must not be shown as unprotected.
 */
export function deniesByItself({ reach, footprint, guards, wrappers }: Surveyed, { wrapped }: Entry): boolean {
  const handlers = calleesOf(reach.visits.filter(({ edge }) => wrapped.includes(edge.target.id)));
  const looksOpen = footprint.guards.every(({ conditional }) => conditional);
  // A wrapper acts as middleware, so any refusal in it counts.
  if (looksOpen && handlers.length > 0 && reach.root.routine.tests().some(({ how }) => how !== "answer")) return true;
  return [reach.root, ...handlers].some((node) => {
    if (wrappers.some(({ nodes }) => nodes.includes(node))) return false;
    const { mayDeny, mayRefuseCaller } = node.routine.conduct();
    if (looksOpen || !mayDeny) return looksOpen && (mayDeny || mayRefuseCaller);
    const calls = node.edges.filter(({ call, target }) => guards.has(target) && call.via !== "around");
    const accountsFor = (test: StopTest, edge: Edge): boolean =>
      test.branch === CATCH || namesCall(test, edge) || testOf(edge, node)?.branch === test.branch;
    return node.routine.tests().some((test) => test.how === "denial" && !calls.some((edge) => accountsFor(test, edge)));
  });
}

/** Whether a test of its caller names the call, perhaps through a local that holds several. */
function isInStopTest(caller: Node, edge: Edge): boolean {
  const isNamed = stoppingIn(caller).tests.some(({ test }) => test.how !== "answer" && namesCall(test, edge));
  return isNamed && !edge.target.routine?.traits().givesConstant;
}

function namesCall({ atoms }: StopTest, { call }: Edge): boolean {
  return atoms.some(({ tokens }) => tokens.includes(`${call.name}(`));
}

export function isAnonymous({ target, call }: Edge): boolean {
  return target.isAnonymous === true && call.via !== "around";
}

function holderOf(visit: Visit): string | undefined {
  const named = trailOf(visit).findLast((edge) => !isAnonymous(edge));
  return named && nameOf(named);
}
