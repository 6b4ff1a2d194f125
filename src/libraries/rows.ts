// Finds the model and the row that match a call.
import { remember } from "../base/collections.js";
import { isAmong } from "../base/library-names.js";
import type { LibraryCall, PackageValue } from "./code.js";
import { LIBRARIES } from "./index.js";
import type { Library, Row } from "./model.js";

const byPackage = new Map<string, Library[]>();
const methodSets = new Map<Row, Set<string>>();
const rowsOfCalls = new WeakMap<LibraryCall, Modelled | undefined>();

export interface Modelled {
  library: Library;
  row: Row;
}

/** The built-in models of a package. */
export function librariesOf(name: string): Library[] {
  return remember(byPackage, name, () => LIBRARIES.filter(({ packages }) => isAmong(name, packages)));
}

export function methodsOf(row: Row): Set<string> {
  return remember(methodSets, row, () => new Set(row.methods.trim().split(/\s+/)));
}

export function rowFor(call: LibraryCall): Modelled | undefined {
  return remember(rowsOfCalls, call, () => {
    if (isData(call.receiver)) return undefined;
    const fits = (row: Row): boolean =>
      fitsPath(row, call.receiver.path, call.name) &&
      Boolean(row.onResult) === isResult(call.receiver) &&
      (row.when?.(call) ?? true);
    for (const library of call.receiver.libraries) {
      const row = library.rows.find(fits);
      if (row && !wouldHideEffect(library, row, call)) return { library, row };
    }
    return undefined;
  });
}

/**
 * Whether a client's catch-all noise row would hide an effect. That row is meant for calls such as a builder's links,
 * but an awaited call that continues no query may be an effect that the model does not know.
 */
function wouldHideEffect({ family, isConfigured }: Library, row: Row, call: LibraryCall): boolean {
  const isForTheRest = row.methods === "*" && row.noise && !row.on && !row.when;
  if (!isForTheRest || isConfigured || (family !== "Databases" && family !== "Outgoing")) return false;
  return call.isPromised && !call.receiver.calls.some(isEffect);
}

function isEffect(call: LibraryCall): boolean {
  const row = rowFor(call)?.row;
  return Boolean(row?.effect ?? row?.executes);
}

/** The row for the member at this path, if that member is a container's look-up. */
export function lookUpAt(name: string, path: string): Row | undefined {
  const [, receiver = "", method = ""] = /^(?:(.*)\.)?(\w+)$/.exec(path) ?? [];
  const fits = (row: Row): boolean => row.looksUp === true && fitsPath(row, receiver, method);
  return librariesOf(name)
    .map(({ rows }) => rows.find(fits))
    .find(Boolean);
}

function fitsPath(row: Row, receiver: string, method: string): boolean {
  return (methodsOf(row).has(method) || row.methods === "*") && (row.on?.test(receiver) ?? true);
}

export function isData(value: PackageValue): boolean {
  return value.libraries.some(({ data }) => data?.test(value.path));
}

/** Whether a value is, or is part of, what a finished effect gave back, or other data. */
export function isResult(value: PackageValue): boolean {
  const { calls, path } = value;
  if (isData(value)) return true;
  if (/#\d+(\.[^.()]+)*$/.test(path)) return false;
  const last = calls.findLastIndex(isEffect);
  return last >= 0 && calls.slice(last).some((call) => call.isPromised || rowFor(call)?.row.isSync);
}
