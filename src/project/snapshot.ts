// Records the dependencies of cached answers as plain data, and finds the answers that a change invalidates. It needs
// no compiler.
import { groupBy, once, remember } from "../base/collections.js";
import { hashOf } from "../base/files.js";
import { signatureOf, statOf, type Disk, type Probe, type SourceText } from "./disk.js";
import type { Unresolved } from "./gaps.js";
import { closure, createGraph, type Importers } from "./graph.js";
import { linkageOf, mayDeclareGlobals, type ImportKind } from "./imports.js";
import { unusedChanges, withEarlier, type Parts } from "./parts.js";
import { matcherFor, type Lookup, type Within } from "./scan.js";

/** `outline` is a digest of the parts of a file's text that affect the layout. */
type FileState = [signature: string, content: string, outline: string];

export type FollowedImport = [
  importer: string,
  specifier: string,
  kind: ImportKind,
  target: string | Unresolved | null,
];

/** All paths are relative to the root. */
export interface Snapshot {
  /** A digest of the settings that affect every file: the compiler's libraries, the units and the global files. */
  setup: string;
  warning: string | undefined;
  probes: Probe[];
  files: Record<string, FileState>;
  /** The parts of each parsed file that can be split into function bodies. */
  parts: Record<string, Parts>;
  /** Digests of the files other than code that were read, such as schemas. */
  texts: [patterns: string[], digest: string][];
  /** The files in which look-ups search. */
  searched: string[];
  globals: string[];
  /** The imports that the checker followed. */
  imports: FollowedImport[];
  /** The indexes in `imports` of those that were needed only to resolve a name, and not for a type. */
  onlyNamed: number[];
  /** A digest of the result of each look-up that is limited by the import graph. */
  scoped: [Lookup, string][];
  importers: Importers;
}

/** What one answer read. */
export interface Reads {
  files: string[];
  /** The files whose comments and line numbers matter too. */
  whole: string[];
  /** The files about which the checker was asked for types or exports. The answer depends on their imports too. */
  typed: string[];
  /** The look-ups, including those that found nothing, since a new match in any file would change the answer. */
  lookups: Lookup[];
  /** The look-ups that stopped early at a match. Only a change of imports can put that match out of reach. */
  settled: Lookup[];
  /** Whether the answer depends on the paths of all files, or on their content too. */
  scope: "paths" | "everything" | undefined;
}

export function stateOf(file: string, { text, signature }: SourceText): FileState {
  const content = hashOf(text);
  return [signature, content, mayDeclareGlobals(file, text) ? content : hashOf(linkageOf(text))];
}

/** Updates a snapshot from the disk. It returns undefined if the layout may have changed, which needs the compiler. */
export function refresh(before: Snapshot, disk: Disk): Snapshot | undefined {
  if (!disk.agreesWith(before.probes)) return undefined;
  const changed: Snapshot["files"] = {};
  for (const [name, state] of Object.entries(before.files)) {
    const file = disk.absolute(name);
    if (state[0] !== "" && state[0] === signatureOf(statOf(file))) continue;
    if (disk.source(file) === undefined) return undefined;
    const source = disk.sources.get(file)!;
    const now: FileState =
      hashOf(source.text) === state[1] ? [source.signature, state[1], state[2]] : stateOf(file, source);
    if (now[2] !== state[2]) return undefined;
    if (now.join() !== state.join()) changed[name] = now;
  }
  return Object.keys(changed).length === 0 ? before : { ...before, files: { ...before.files, ...changed } };
}

/** The files that exist and were read, as code or as settings. */
export function filesRead(sources: string[], probes: Probe[]): string[] {
  return [...sources, ...probes.flatMap(([method, file, answer]) => (method === "read" && answer ? [file] : []))];
}

export function changedFiles(before: Snapshot, now: Snapshot): string[] {
  return Object.keys(before.files).filter((file) => before.files[file]![1] !== now.files[file]?.[1]);
}

/** Returns `now`, updated with the parts of the files that were edited since `before`. */
export function withParts(before: Snapshot, now: Snapshot, edited: Snapshot["parts"]): Snapshot {
  const parts = Object.entries(edited).map(([file, each]) => [file, withEarlier(each, partsIn(before, file))]);
  return { ...now, parts: { ...now.parts, ...Object.fromEntries(parts) } };
}

export function partsIn({ parts, files }: Snapshot, file: string): Parts | undefined {
  return parts[file]?.content === files[file]?.[1] ? parts[file] : undefined;
}

/** Returns a test of whether an answer from `before` may be different in `now`. */
export function createStaleTest(before: Snapshot, now: Snapshot, disk: Disk): (reads: Reads) => boolean {
  const digests = new Set(now.texts.map(String));
  if (before.setup !== now.setup || before.texts.some((each) => !digests.has(String(each)))) return () => true;
  const [wasSearched, isSearched] = [new Set(before.searched), new Set(now.searched)];
  const followed = new Set(now.imports.map((each) => JSON.stringify(each)));
  const movedFiles = [
    ...before.searched.filter((file) => !isSearched.has(file)),
    ...now.searched.filter((file) => !wasSearched.has(file)),
  ];
  const edited = new Set([...changedFiles(before, now), ...movedFiles]);
  const results = new Set(now.scoped.map(String));
  const rescoped = new Set(
    before.scoped.filter((each) => !results.has(String(each))).map(([lookup]) => String(lookup)),
  );
  const changed = new Set(
    before.imports.filter((each) => !followed.has(JSON.stringify(each))).map(([importer]) => importer),
  );
  if (edited.size + changed.size + rescoped.size === 0) return () => false;

  /** The changed text of each file, in which a look-up may find new matches. */
  const texts = new Map<string, string>();
  for (const file of edited) {
    const text = isSearched.has(file) ? disk.source(disk.absolute(file)) : "";
    // The file has changed again since `now` was taken, so treat everything as stale.
    if (text === undefined || (isSearched.has(file) && hashOf(text) !== now.files[file]?.[1])) return () => true;
    const unused =
      wasSearched.has(file) && isSearched.has(file)
        ? unusedChanges(partsIn(before, file), partsIn(now, file), text)
        : undefined;
    if (unused === undefined) changed.add(file);
    if (isSearched.has(file)) texts.set(file, unused ?? text);
  }

  const onlyNamed = new Set(before.onlyNamed);
  const importsOf = groupBy(
    before.imports.filter((_, place) => !onlyNamed.has(place)),
    ([, , , target]) => target,
  );
  const retyped = closure(changed, (file) => importsOf.get(file)?.map(([importer]) => importer));
  if (before.globals.some((file) => retyped.has(file))) return () => true;

  const graph = once(() => createGraph(now.importers, now.globals));
  // The reach of types includes the reach of names, so it serves for both.
  const isInReach = (file: string, [reach, declaring]: Within): boolean =>
    graph()[reach === "values" ? reach : "types"](declaring)?.has(file) ?? true;
  const holding = new Map<string, string[]>();
  const mayFindMore = ([kind, name, within]: Lookup): boolean =>
    remember(holding, `${kind} ${name}`, () => {
      const matches = matcherFor([kind, name]);
      return [...texts].flatMap(([file, text]) => (matches(text) ? [file] : []));
    }).some((file) => !within || isInReach(file, within));
  return ({ files, whole, typed, lookups, settled, scope }) =>
    scope === "everything" ||
    (scope === "paths" && movedFiles.length > 0) ||
    files.some((file) => changed.has(file)) ||
    whole.some((file) => edited.has(file) || changed.has(file)) ||
    typed.some((file) => retyped.has(file)) ||
    settled.some((lookup) => rescoped.has(String(lookup))) ||
    lookups.some((lookup) => rescoped.has(String(lookup)) || mayFindMore(lookup));
}
