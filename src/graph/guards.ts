// Decides whether a call is a guard, and names it.
import type { Routine } from "../flow/code.js";
import { isLogging, isNamedAsGuard } from "../flow/helpers.js";
import { effectOf, isChange, stopOf, type Edge, type Node } from "./nodes.js";
import type { Summary } from "./summary.js";

/** The names of functions that answer whether somebody may do something. */
const PERMISSION =
  /^(can|cannot|may|allows?)(?![a-z])|^(is|has|user(Is|Has|Can))\w*(Permi|Role|Access|Right|Scope|Admin|Owner|Member|Allowed|Auth|Signed|Logged)/;

/** The names of functions that say who is calling, such as `auth`, `getServerSession` and `currentUser`. */
const IDENTITY =
  /^(auth|getAuth|getUser|getToken|(get|use|read|load|resolve)\w*Session(User)?|(get)?([Cc]urrent|Auth\w*|(Logged|Signed)In)(User|Account|Actor)(Id)?)$/;

/**
 * The names of functions that require a signed-in user and return it, such as `requireAdmin` and `ensureAuthenticated`.
 */
const DEMAND =
  /^(require|ensure|assert)(Current|Valid|Is)?(Admin|Auth(?!or(?!i))|User(Id)?$|Login|Logged|Signed|Session|Role|Permission|Capabilit)/;

/** The names of look-ups. Stopping on a look-up's result makes it a guard only if the stop is a denial. */
const LOOKUP_VERB = /^(get|find|load|fetch|read|count|list|parse|decode|extract|resolve|env)(?![a-z])/;

/** What is named so is a step, even if it may refuse. */
const STEP_VERB =
  /^(create|add|update|change|delete|remove|wait|init|connect|log[iI]n|sign(In|Up)|register|refresh|reset)(?![a-z])/;

/** @param callee The summary of the function that it calls, if that is the project's. */
export function isGuard(edge: Edge, caller: Node, callee: Summary | undefined): boolean {
  const { call, target, isWaitedFor } = edge;
  const { routine } = target;
  if (!isWaitedFor || call.via === "hop" || call.via === "hook" || edge.isInCatch) return false;
  if (call.via === "around") return isAroundGuard(edge, callee);
  if (target.isAssertion) return caller.isEntry || target.isGuard === true;
  const isWrittenInPlace = target.isAnonymous && (call.isLiteral || !call.usage);
  if (target.form === "constructor" || target.form === "accessor" || isWrittenInPlace) return false;
  if (checksIdentity(edge)) return true;
  if (ignoresRefusal(edge, caller, callee) && !throwsDenial(routine!)) return false;
  if (target.effect || target.isNoise || isLogging(target)) return false;

  const stop = stopOf(edge);
  const isTested = isTestedToStop(edge, caller.isEntry);
  if (!routine || !callee) return isTested;
  if (DEMAND.test(nameOf(edge)) && callee.mayReturn && (callee.mayThrow || callee.callsGuard)) return true;
  const isNamedSo = isNamedAsGuard(nameOf(edge));
  if (!callee.mayReturn || (callee.writes && (!isNamedSo || isLastWork(edge, caller)))) return false;
  if (/^require[A-Z]/.test(nameOf(edge)) && callee.callsGuard) return true;
  // A tested result is not enough, since an action that reports its failure is tested too.
  if (isTested && (stop!.how === "denial" || isNamedSo || PERMISSION.test(nameOf(edge)) || !callee.changesState))
    return true;
  if (givesAnswer(edge, caller)) return false;
  if (STEP_VERB.test(nameOf(edge))) return false;
  if (routine.conduct().mayDeny && (callee.mayThrow || stop !== undefined)) return true;
  // `result.getValue()` throws only if it is misused.
  const isGetter = target.form === "method" && !call.hasArguments && !isNamedSo;
  const usesResult = call.usesResult && (isGetter || !routine.traits().returnsNothingNew);
  return !usesResult && (callee.mayThrow || callee.callsGuard) && (isNamedSo || !callee.changesState);
}

/** Whether the callee is a check that returns its denial, and the caller goes on with its work without reading that. */
export function ignoresRefusal(edge: Edge, caller: Node, callee: Summary | undefined): boolean {
  const { call, target } = edge;
  if (!callee?.returnsDenial || call.via || target.isAnonymous) return false;
  if (callee.writes && !isNamedAsGuard(nameOf(edge))) return false;
  if (call.usesResult && !call.leavesResultUnread?.()) return false;
  // A hook may stop the request just by sending, so below the entry only the caller's own write shows the fault.
  return caller.isEntry
    ? !isLastWork(edge, caller)
    : edgesAfter(edge, caller).some((later) => isChange(effectOf(later)));
}

export function throwsDenial(routine: Routine): boolean {
  return routine.tests().some(({ how, throws }) => how === "denial" && throws);
}

function edgesAfter({ call }: Edge, { edges }: Node): Edge[] {
  return edges.slice(edges.findIndex((each) => each.call === call) + 1);
}

/**
 * Whether the call identifies the user and its caller denies on the result, as in `const session = await auth(); if
 * (!session) return deny();`. The result may have other uses.
 */
function checksIdentity(edge: Edge): boolean {
  const name = nameOf(edge);
  return (IDENTITY.test(name) || (isNamedAsGuard(name) && !isChange(effectOf(edge)))) && stopOf(edge)?.how === "denial";
}

/** As in `return this.auth.signIn(body)`, where the call is the entry's work, even if it may refuse and writes nothing. */
function givesAnswer({ call, target }: Edge, { isEntry, edges }: Node): boolean {
  if (!isEntry || !call.usesResult || isNamedAsGuard(target.name)) return false;
  return edges.findLast((each) => each.call.via !== "around" && !each.isInCatch && !each.target.isNoise)?.call === call;
}

/** Whether it only finds something for its caller to test. Within a guard, that is how the guard works. */
export function isLookUp(edge: Edge): boolean {
  const name = nameOf(edge);
  const isOwnCall = edge.call.via === undefined && stopOf(edge) !== undefined;
  return isOwnCall && LOOKUP_VERB.test(name) && !IDENTITY.test(name) && !edge.target.routine?.conduct().mayDeny;
}

/**
 * Whether the entry only responds after this call. A write there, such as `verifyEmail`, is its purpose and not a
 * guard.
 */
function isLastWork(edge: Edge, caller: Node): boolean {
  const isWork = (later: Edge): boolean =>
    later.call.via !== "around" &&
    !later.isInCatch &&
    (effectOf(later) !== undefined || later.target.routine?.isAsync === true);
  return caller.isEntry && !edgesAfter(edge, caller).some(isWork);
}

/**
 * Whether the caller tests the call's result as it would a guard's. Below the entry, most tests that throw only check
 * data, so one counts there only if it is about access.
 */
export function isTestedToStop(edge: Edge, isInEntry: boolean): boolean {
  const [stop, name] = [stopOf(edge), nameOf(edge)];
  if (!stop?.isOnlyUse) return checksIdentity(edge);
  if (stop.how === "denial") return true;
  if (PERMISSION.test(name) || isNamedAsGuard(name)) return isInEntry || stop.throws;
  return isInEntry && stop.how === "error" && !LOOKUP_VERB.test(name);
}

function isAroundGuard({ call, target }: Edge, callee: Summary | undefined): boolean {
  if (call.isAfterEntry || target.isNoise) return false;
  if (!target.routine || !callee) return call.guard === true && !call.converts;
  return call.guard === true || (callee.callsGuard && !call.converts);
}

export function nameOf({ call, target }: Edge): string {
  if (call.via === "around") return call.name;
  return target.isAnonymous ? call.name : target.name;
}

/** Its name and its subject, which together identify it. */
export function guardLabel(edge: Edge): string {
  const { call, target } = edge;
  if (call.via === "around") return target.label ?? call.name;
  // The model's name for what a library runs says more than the method's, such as a strategy's `validate`.
  const name = edge.within && !call.usage ? call.name : nameOf(edge);
  return [name, call.guardSubject?.()].filter(Boolean).join(" ");
}
