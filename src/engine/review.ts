// Profiles the entries that a change can affect, as they were at the merge base and as they are today.
import path from "node:path";
import { once, remember } from "../base/collections.js";
import { SeqdocError } from "../base/error.js";
import { hashOf, splitLines } from "../base/files.js";
import { quote } from "../diagram/sentences.js";
import { isForeignAccess } from "../dispatch/facts/foreign-access.js";
import { isEntry } from "../dispatch/symbols/entries.js";
import { findSymbol } from "../dispatch/symbols/lookup.js";
import type { Suggestion } from "../flow/suggestion.js";
import type { Profile } from "../graph/profile.js";
import { editsBetween, namesDeclaredMore } from "../project/edits.js";
import { numbered } from "../project/graph.js";
import { affectedBy } from "../project/impact.js";
import { Overlay } from "../project/overlay.js";
import { Project } from "../project/project.js";
import { Sources } from "../project/sources.js";
import { causesIn } from "../review/causes.js";
import type { Base, Comparison, Review } from "../review/model.js";
import { pairEntries } from "../review/pair-entries.js";
import type { ts } from "../syntax/compiler.js";
import { profile, startedEntries } from "./footprints.js";
import { stampOf } from "./stamp.js";
import { storeFor } from "./store.js";

/** What is known of one state of the sources. */
interface Known {
  entries: Suggestion[];
  profiles: Record<string, Profile>;
}

interface Side extends Known {
  project: Project;
}

type OnProgress = (doing: string) => void;

export function review(today: Project, base: Base, onProgress?: OnProgress): Review {
  today.readEverything();
  const blobs = { ...base.blobs };
  const notes: string[] = [];
  for (;;) {
    try {
      const comparison = compare(today, { ...base, blobs }, notes, onProgress);
      return { causes: comparison ? causesIn(comparison) : [], notes: [...new Set(notes)] };
    } catch (error) {
      if (!(error instanceof BrokenThen && error.file && error.file in blobs)) throw error;
      // What was broken then is no fault of this change, so today's file stands in for it.
      delete blobs[error.file];
      notes.push(`${quote(error.file)} could not be read at the merge base, so its changes are not told.`);
    }
  }
}

class BrokenThen extends SeqdocError {}

/** Marks an error as one in the sources of the merge base. */
function atBase<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof SeqdocError) || error.file === undefined) throw error;
    throw new BrokenThen(error.reason, { file: error.file, line: error.line });
  }
}

function compare(today: Project, base: Base, notes: string[], onProgress?: OnProgress): Comparison | undefined {
  const { config, sources } = today;
  const overlay = new Overlay(sources.disk.root, base.blobs);
  const then = atBase(() => new Project(new Sources({ ...config, sources: base.sources }, false, undefined, overlay)));
  then.checkpoint = today.checkpoint;
  atBase(() => requireValid(then, overlay.files));
  const { removed, added } = editsBetween(then.sources, sources, overlay.files);
  const settings = overlay.files.filter((file) => mayBeSettings(today, file) && !then.sources.isOwn(file));
  if (removed.length + added.length + settings.length === 0) return undefined;

  onProgress?.("finding the entries");
  const store = sources.usage && storeFor<Known>(config.root, "base", stampOfBase(then, base));
  const after: Side = { project: today, entries: startedEntries(today), profiles: {} };
  const read = new Set(
    sources.disk.probes.flatMap(([method, file]) => (method === "read" ? sources.disk.absolute(file) : [])),
  );
  const isWhole = base.isWhole || settings.some((file) => read.has(file));
  if (!isWhole && removed.length + added.length === 0) return undefined;
  const known = store?.read() ?? { entries: atBase(() => startedEntries(then)), profiles: {} };
  const before: Side = { project: then, ...known };
  const affected = new Set([...affectedIn(after, added), ...atBase(() => affectedIn(before, removed))]);
  const all = pairEntries(before.entries, after.entries);
  const pairs = all.filter(
    (pair) => isWhole || !pair.before || !pair.after || affected.has(pair.before) || affected.has(pair.after),
  );

  // A broken file that no entry can reach is no concern of a review.
  if (pairs.length > 0) requireValid(today, overlay.files);

  /** A file that this change has not touched may be broken too. */
  function unlessBroken<Result>({ label, symbol }: Suggestion, work: () => Result): Result[] {
    try {
      return [work()];
    } catch (error) {
      if (!(error instanceof SeqdocError) || (error.file !== undefined && error.file in base.blobs)) throw error;
      const why = error.file ? `, since ${quote(error.file)} cannot be read` : "";
      notes.push(`${quote(label ?? symbol)} is not compared${why}.`);
      return [];
    }
  }

  const profiles = pairs.flatMap((pair, index) => {
    onProgress?.(`entry ${index + 1} of ${pairs.length}`);
    return unlessBroken((pair.after ?? pair.before)!, () => ({
      after: pair.after && profileIn(after, pair.after),
      before: pair.before && atBase(() => profileIn(before, pair.before!)),
    }));
  });
  const withNew = new Set(pairs.flatMap((pair) => (pair.before ? [] : pair.after!.site.file)));
  const peers = all.flatMap(({ before: old, after: entry }) => (old && entry ? [entry] : []));
  void store?.write(known);
  return {
    pairs: profiles,
    peers: peers
      .filter(({ kind, site }) => kind === "route" && withNew.has(site.file))
      .flatMap((entry) => unlessBroken(entry, () => profileIn(after, entry))),
    lostWords: namesDeclaredMore(then.sources, sources, overlay.files),
    newWords: namesDeclaredMore(sources, then.sources, overlay.files),
    texts: Object.fromEntries(
      overlay.files.map((file) => [today.paths.shown(file), [textIn(then, file), textIn(today, file)]]),
    ),
  };
}

/** A framework's settings may name routes. They lie at the top of a package, and are no source. */
function mayBeSettings({ sources }: Project, file: string): boolean {
  const { dir, base: name } = path.posix.parse(file);
  const isSettings =
    /\.(ya?ml|toml|jsonc?|[cm]?[jt]s)$/.test(name) && !/^(\.|package\.json$|[jt]sconfig)|lock|workspace/.test(name);
  return (
    isSettings && !sources.isOwn(file) && (dir === sources.disk.root || sources.disk.isFile(`${dir}/package.json`))
  );
}

function profileIn({ project, profiles }: Side, entry: Suggestion): Profile {
  if (!Object.hasOwn(profiles, entry.symbol)) profiles[entry.symbol] = profile(project, entry);
  return profiles[entry.symbol]!;
}

function textIn({ sources }: Project, file: string): string {
  return (sources.isOwn(file) && sources.disk.source(file)) || "";
}

function requireValid(project: Project, files: string[]): void {
  const { sources } = project;
  for (const file of files) if (sources.isOwn(file)) project.requireValidSyntax(sources.program.parse(file)!);
}

/** A commit does not settle the sources that git ignores, nor where installed tsconfigs lead its imports. */
function stampOfBase({ config, sources: { disk, layout } }: Project, { commit }: Base): string {
  const files = numbered(layout.importers).map(([file, importers]) => [hashOf(disk.source(file) ?? ""), importers]);
  return hashOf(JSON.stringify([commit, stampOf(config), files]));
}

function affectedIn({ project, entries }: Side, edited: ts.Node[]): Suggestion[] {
  const { own } = project.sources;
  const files = new Map(own.map((file) => [project.paths.shown(file), file]));
  const lines = new Map<string, string[]>();
  const linesOf = (file: string): string[] => remember(lines, file, () => splitLines(textIn(project, file)));
  const located = entries.map((entry) => ({
    entry,
    file: files.get(entry.site.file) ?? "",
    isRoute: entry.kind === "route",
    isExported: /^\s*export\b/.test(linesOf(files.get(entry.site.file) ?? "")[entry.site.line - 1] ?? ""),
    isInFront: /^ALL |\*/.test(entry.label ?? ""),
    nodes: once(() => findSymbol(project, entry.symbol, (node) => isEntry(project, node)).map(({ node }) => node)),
  }));
  return [...affectedBy(project, edited, located, (access) => isForeignAccess(project, access))].map(
    ({ entry }) => entry,
  );
}
