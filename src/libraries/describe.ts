// Describes a chain of calls into a package as one arrow, with a verb and a subject.
import { takesSecret } from "../base/secret-names.js";
import { shownSubject } from "../base/secrets.js";
import type { Effect } from "../flow/model.js";
import type { LibraryCall, Search } from "./code.js";
import type { Action, Change, Row } from "./model.js";
import { isData, isResult, methodsOf, rowFor } from "./rows.js";
import { describeUnmodelled } from "./unmodelled.js";
import { actionOf, changeOf } from "./verbs.js";

export interface Description {
  /** The call of the chain that names the arrow. */
  call: LibraryCall;
  /** The word before the subject, where that is not the call's name. */
  label?: string;
  subject?: string;
  action?: Action;
  change?: Change;
  method?: string;
  system?: Effect["system"];
  isSync?: boolean;
  isLazy?: boolean;
  isNoise?: boolean;
  /** Whether it is an effect only because it is awaited. */
  isPresumed?: boolean;
}

/** @param chain The calls that are written in a row on one value. The last is the outermost. */
export function describeChain(chain: LibraryCall[], search: Search): Description {
  const described = describeAsWritten(chain, search);
  const { call, label, subject } = described;
  // A model's subject is known not to be a secret, whatever the method is called.
  const isGuess = !rowFor(call);
  return {
    ...described,
    label: shownSubject(label),
    subject: isGuess && takesSecret(call.name) ? undefined : shownSubject(subject, isGuess ? call.name : undefined),
  };
}

function describeAsWritten(chain: LibraryCall[], search: Search): Description {
  const last = chain.at(-1)!;
  const executes = chain.some((call) => rowFor(call)?.row.executes);
  // A query may be built over several statements, so search the whole access path for its verb.
  const candidates = (executes ? [...last.receiver.calls, last] : chain).flatMap((call) => {
    const { library, row } = rowFor(call) ?? {};
    const action = (typeof row?.effect === "function" ? row.effect(call) : row?.effect) ?? (executes && row?.verb);
    return library && row && action ? [{ call, library, row, action }] : [];
  });
  const main = candidates.findLast(({ action }) => action !== "read") ?? candidates.at(-1);
  if (main) {
    const { call, library, row, action } = main;
    const table = row.table?.(call, search);
    const subjects = [call, ...chain.toReversed()].map((each) => rowFor(each)?.row.subject?.(each));
    return {
      // If the model supplies the verb, as for `createQueryBuilder`, the last call names the arrow.
      call: row.verb && row.label ? last : call,
      action,
      change: action === "write" ? (table?.change ?? changeMade(call, row, [...last.receiver.calls, last])) : undefined,
      method: row.method?.(call),
      label: row.label?.(call),
      subject: table?.subject ?? subjects.find(Boolean),
      system: row.system?.(call) ?? library.system,
      isSync: row.isSync,
      isLazy: row.isLazy && !isLeftToPlatform(last),
    };
  }
  const row = rowFor(last)?.row;
  if (row?.noise || row?.verb || (!row && isOnData(last))) return { call: last, isNoise: true };
  if (row && !executes) return { call: last, label: row.label?.(last), subject: row.subject?.(last) };
  return { ...describeUnmodelled(chain), system: last.receiver.libraries[0]?.system };
}

/** Whether it is passed to `waitUntil`, so that the platform starts it while the caller continues. */
function isLeftToPlatform(call: LibraryCall): boolean {
  return call.destination().passedTo === "waitUntil";
}

/**
 * Whether the call is on an effect's result, which is mostly data. An awaited write is excluded, since a row or a
 * document can write itself.
 */
function isOnData(call: LibraryCall): boolean {
  const mayWrite = call.isPromised && !isData(call.receiver) && /^(write|send)$/.test(actionOf(call.name));
  return isResult(call.receiver) && !mayWrite;
}

function changeMade(call: LibraryCall, row: Row, query: LibraryCall[]): Change | undefined {
  if (query.some((link) => rowFor(link)?.row.upserts)) return undefined;
  return row.change ? row.change(call) : changeOf(row.label?.(call) ?? call.name);
}

/** Whether a model lists this method by name. Otherwise a name such as `find` may be a method of a list. */
export function isModelledMethod(call: LibraryCall): boolean {
  const row = rowFor(call)?.row;
  return row !== undefined && methodsOf(row).has(call.name);
}
