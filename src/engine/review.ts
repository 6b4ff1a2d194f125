// Profiles the entries that a change can affect, as they were at the merge base and as they are today.
import path from "node:path";
import { SeqdocError } from "../base/error.js";
import { hashOf } from "../base/files.js";
import type { Config } from "../config/config.js";
import type { Suggestion } from "../flow/suggestion.js";
import type { Profile } from "../graph/profile.js";
import { editsBetween, namesDeclaredMore } from "../project/edits.js";
import { numbered } from "../project/graph.js";
import { Overlay, type Blobs } from "../project/overlay.js";
import { Project } from "../project/project.js";
import { Sources } from "../project/sources.js";
import { causesIn } from "../review/causes.js";
import type { Base, Comparison, Review, Pair } from "../review/model.js";
import { pairEntries, pairProfiles, twinKey } from "../review/pair-entries.js";
import { code } from "../review/words.js";
import { affectedEntries } from "./affected.js";
import { profile, startedEntries, SymbolProblem } from "./footprints.js";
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

/**
 * Compares the working tree with the merge base. A file that was already unreadable at the base is left out with a
 * note, so that the rest is still compared.
 */
export function review(project: Project, base: Base, onProgress?: OnProgress): Review {
  project.readEverything();
  const blobs = { ...base.blobs };
  const leftOut: Blobs = {};
  const notes = new Set<string>();
  const broken = new Set<string>();
  for (let today = project; ;) {
    try {
      const comparison = compare(today, { ...base, blobs: { ...blobs, ...leftOut } }, broken, notes, onProgress);
      // What the parser did not find in a broken file may have been there, so it is not new.
      const causes = (comparison ? causesIn(comparison) : []).filter(
        ({ change, site }) => change !== "added" || !broken.has(site.file),
      );
      const partly = [...broken]
        .filter((file) => file in blobs)
        .map((file) => `${code(file)} had a syntax error at the merge base, so what it has gained is not told.`);
      return { causes, notes: [...partly, ...notes] };
    } catch (error) {
      const file = error instanceof SeqdocError ? error.file : undefined;
      if (file === undefined || file in leftOut || (file in blobs && !(error instanceof MergeBaseError))) throw error;
      if (file in blobs && !broken.has(file) && isValid(project, file)) {
        broken.add(file);
        continue;
      }
      if (file in blobs) delete blobs[file];
      else if (!project.sources.isOwn(project.sources.disk.absolute(file))) throw error;
      else today = projectUnder(project, Object.assign(leftOut, { [file]: null }), project.config.sources);
      notes.add(`${code(file)} could not be read at the merge base, so its changes are not told.`);
    }
  }
}

function isValid(project: Project, file: string): boolean {
  try {
    requireValid(project, [project.sources.disk.absolute(file)]);
    return true;
  } catch (error) {
    if (error instanceof SeqdocError) return false;
    throw error;
  }
}

function projectUnder({ config, sources, checkpoint }: Project, blobs: Blobs, roots: Config["sources"]): Project {
  const overlay = new Overlay(sources.disk.root, blobs);
  return Object.assign(new Project(new Sources({ ...config, sources: roots }, false, undefined, overlay)), {
    checkpoint,
  });
}

class MergeBaseError extends SeqdocError {}

/** Runs `work`, and marks any error in a file as belonging to the merge base. */
function atBase<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof SeqdocError) || error.file === undefined) throw error;
    throw new MergeBaseError(error.reason, { file: error.file, line: error.line });
  }
}

function compare(
  today: Project,
  base: Base,
  broken: Set<string>,
  notes: Set<string>,
  onProgress?: OnProgress,
): Comparison | undefined {
  const { config, sources } = today;
  const files = Object.keys(base.blobs).map((file) => sources.disk.absolute(file));
  const then = atBase(() => projectUnder(today, base.blobs, base.sources));
  then.tolerated = broken;
  atBase(() => requireValid(then, files));
  const { removed, added } = editsBetween(then.sources, sources, files);
  const settings = files.filter((file) => mayBeSettings(today, file) && !then.sources.isOwn(file));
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
  const affected = new Set([
    ...affectedEntries(today, after.entries, added),
    ...atBase(() => affectedEntries(then, before.entries, removed)),
  ]);
  const all = pairEntries(before.entries, after.entries);
  const changed = all.filter(
    (pair) => isWhole || !pair.before || !pair.after || affected.has(pair.before) || affected.has(pair.after),
  );
  const keysOf = (pair: Pair<Suggestion>): string[] => [pair.before ?? [], pair.after ?? []].flat().map(twinKey);
  const twins = new Set(changed.flatMap(keysOf));
  const pairs = all.filter((pair) => keysOf(pair).some((key) => twins.has(key)));

  // Changed files must parse only if the change affects some entry.
  if (pairs.length > 0) requireValid(today, files);

  /** Skips an entry with a note if its symbol is ambiguous or matches nothing, since it then has no footprint. */
  function unlessAmbiguous<Result>({ label, symbol }: Suggestion, work: () => Result): Result[] {
    try {
      return [work()];
    } catch (error) {
      if (!(error instanceof SymbolProblem)) throw error;
      notes.add(`${code(label ?? symbol)} could not be compared.`);
      return [];
    }
  }

  const profiles = pairs.flatMap((pair, index) => {
    onProgress?.(`entry ${index + 1} of ${pairs.length}`);
    return unlessAmbiguous((pair.after ?? pair.before)!, () => ({
      after: pair.after && profileIn(after, pair.after),
      before: pair.before && atBase(() => profileIn(before, pair.before!)),
    }));
  });
  const withNew = new Set(pairs.flatMap((pair) => (pair.before ? [] : pair.after!.site.file)));
  const peers = all.flatMap(({ before: old, after: entry }) => (old && entry ? [entry] : []));
  void store?.write(known);
  return {
    pairs: pairProfiles(profiles),
    peers: peers
      .filter(({ kind, site }) => kind === "route" && withNew.has(site.file))
      .flatMap((entry) => unlessAmbiguous(entry, () => profileIn(after, entry))),
    lostWords: namesDeclaredMore(then.sources, sources, files),
    newWords: namesDeclaredMore(sources, then.sources, files),
    texts: Object.fromEntries(
      files.map((file) => [today.paths.shown(file), [textIn(then, file), textIn(today, file)]]),
    ),
  };
}

/**
 * Whether a file may be a framework's config, which can name routes. It must be at a package's root and not a source.
 */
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

/**
 * The cache key for the merge base. The commit alone is not enough, since it covers neither ignored sources nor how
 * installed tsconfigs resolve imports.
 */
function stampOfBase({ config, sources: { disk, layout } }: Project, { commit }: Base): string {
  const files = numbered(layout.importers).map(([file, importers]) => [hashOf(disk.source(file) ?? ""), importers]);
  return hashOf(JSON.stringify([commit, stampOf(config), files]));
}
