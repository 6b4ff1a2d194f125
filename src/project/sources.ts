// Holds the code in one state of the disk, and the caches that all questions share.
import { once, remember } from "../base/collections.js";
import { hashOf } from "../base/files.js";
import type { Config } from "../config/config.js";
import { isNeededByTypes } from "./checker.js";
import { diskFor, type Disk } from "./disk.js";
import { explainUnresolved, type Unresolved } from "./gaps.js";
import { numbered } from "./graph.js";
import { findLayout, type Layout } from "./layout.js";
import type { Overlay } from "./overlay.js";
import { withEarlier, type Parts } from "./parts.js";
import { createProgram, type Program } from "./program.js";
import { createReach, type Reach } from "./reach.js";
import type { Lookup } from "./scan.js";
import { createScanner, type Scanner } from "./scanner.js";
import { type ImportKind } from "./imports.js";
import { partsIn, stateOf, type FollowedImport, type Snapshot } from "./snapshot.js";
import { divide, Usage } from "./usage.js";

/** Up to this many files, scanning only those is quicker than a cached scan of all files. */
const FEW_FILES = 100;

export class Sources {
  readonly disk: Disk;
  readonly layout: Layout;
  readonly program: Program;
  /** The project's own code: no declaration files, packages, or files that the config declares external. */
  readonly own: string[];
  /** See `Lookups.ofText`. */
  readonly textFacts = new Map<string, Map<unknown, unknown>>();
  /** Set only when answers are cached. */
  readonly usage: Usage | undefined;
  /** What the answers of earlier runs used of each file. */
  readonly #partsBefore = new Map<string, Parts>();
  readonly #own: Set<string>;
  readonly #targets = new Map<string, Map<string, string | undefined>>();
  readonly #followed: FollowedImport[] = [];
  /** The imports that the types of an earlier run needed. */
  readonly #neededBefore = new Set<string>();
  readonly #reach: Reach;
  readonly #scoped = new Map<string, [Lookup, string[]]>();
  /** A digest of what `textsAt` gave, by its patterns. */
  readonly #texts = new Map<string, [patterns: string[], digest: string]>();
  readonly #candidates = new Map<string, string[]>();
  readonly #states: Map<string, Snapshot["files"][string]>;
  readonly #scanner: Scanner;

  /**
   * @param isCached Whether to record which parts of each file are used.
   * @param before The same project before an edit that kept its layout, and the disk on which that was checked.
   * @param overlay The files of an earlier commit, to read in place of today's.
   */
  constructor(
    readonly config: Config,
    isCached = false,
    before?: { sources: Sources; now: Disk },
    overlay?: Overlay,
  ) {
    const earlier = before?.sources;
    this.usage = isCached ? new Usage() : undefined;
    this.disk = before ? before.sources.disk.withSourcesOf(before.now) : diskFor(config, overlay);
    this.layout = earlier?.layout ?? findLayout(this.disk, config);
    this.program = createProgram(this.disk, this.layout, this.follow.bind(this), (file) => this.usage?.addFile(file));
    const { files, paths } = this.layout;
    const globals = this.program.globals.map(({ fileName }) => fileName);
    // A `/// <reference>` may bring in a script that no tsconfig names.
    this.own =
      earlier?.own ??
      [...new Set([...files, ...globals])].filter(
        (file) => !/\.d\.([cm]?ts|\w+\.ts)$/.test(file) && paths.isOwn(file) && !paths.externalName(file),
      );
    this.#own = new Set(this.own);
    const textOf = (file: string): string => this.disk.source(file) ?? "";
    this.#scanner = earlier ? earlier.#scanner.after(textOf) : createScanner(this.own, textOf);
    this.#reach = earlier ? earlier.#reach : createReach(this.disk, this.layout, globals);
    this.#states = new Map(before ? [...before.sources.#states].filter(([file]) => !before.now.sources.has(file)) : []);
  }

  isOwn(file: string): boolean {
    return this.#own.has(file);
  }

  /** The own files in which a look-up may find something, or the names that `defaultNames` finds. */
  candidates(lookup: Lookup): string[] {
    const [kind, name, within] = lookup;
    if (!within) return remember(this.#candidates, String(lookup), () => this.#scanner.scan(lookup));
    return remember(this.#scoped, String(lookup), (): [Lookup, string[]] => {
      const file = this.disk.absolute(within[1]);
      if (kind === "defaultNames") return [lookup, this.#reach.defaultNames(file)];
      const reach = once(() => this.#reach[within[0]](file));
      // Values reach most files, so their reach is computed only if there is a match in another file.
      if (within[0] !== "values" && (reach()?.size ?? Infinity) <= FEW_FILES)
        return [lookup, this.#scanner.scan(lookup, reach())];
      return [lookup, this.candidates([kind, name]).filter((each) => each === file || (reach()?.has(each) ?? true))];
    })[1];
  }

  /** Orders files for a search that may stop early: those that are already parsed, and then the shortest. */
  cheapestFirst(files: string[]): string[] {
    const cost = (file: string): number => (this.program.isParsed(file) ? 0 : (this.disk.source(file)?.length ?? 0));
    return files.toSorted((a, b) => cost(a) - cost(b));
  }

  /** The texts of files other than code, such as schemas. Tests and ignored files are left out. */
  textsAt(patterns: string[]): string[] {
    const { disk } = this;
    const { paths } = this.layout;
    const texts = disk
      .glob(disk.root, patterns)
      .map((file) => disk.absolute(file))
      .flatMap((file) => (paths.isIgnored(file) || paths.isTest(file) ? [] : (disk.read(file) ?? [])));
    this.#texts.set(String(patterns), [patterns, hashOf(JSON.stringify(texts))]);
    return texts;
  }

  /** Resolves an import, and records it as a dependency. */
  follow(specifier: string, importer: string, kind: ImportKind = "static"): string | undefined {
    const byImport = remember(this.#targets, importer, () => new Map());
    return remember(byImport, `${kind} ${specifier}`, () => {
      const target = this.layout.modules.resolve(specifier, importer, kind);
      const found = target === undefined ? (this.explain(specifier, importer) ?? null) : this.disk.relative(target);
      this.#followed.push([this.disk.relative(importer), specifier, kind, found]);
      return target;
    });
  }

  explain(specifier: string, importer: string): Unresolved | undefined {
    return explainUnresolved(this.disk, this.layout, specifier, importer);
  }

  /** Repeats the reads of an earlier run, so that the next snapshot can be compared with the earlier one. */
  revisit(earlier: Snapshot): void {
    const { files, imports, onlyNamed, scoped } = earlier;
    const { disk } = this;
    for (const file of Object.keys(files)) disk.source(disk.absolute(file));
    for (const [patterns] of earlier.texts) this.textsAt(patterns);
    for (const [lookup] of scoped) this.candidates(lookup);
    for (const name of Object.keys(earlier.parts)) {
      const [file, before] = [disk.absolute(name), partsIn(earlier, name)];
      const text = disk.source(file);
      if (!before || text === undefined) continue;
      const now = this.#stateOf(file)![1] === before.content ? before : divide(file, text);
      if (now?.skeleton === before.skeleton)
        this.#partsBefore.set(file, withEarlier(withEarlier(now, before), this.#partsBefore.get(file)));
    }
    const unneeded = new Set(onlyNamed);
    for (const [place, [importer, specifier, kind]] of imports.entries()) {
      const file = disk.absolute(importer);
      if (this.#stateOf(file)?.[1] !== files[importer]?.[1] && !this.#partsBefore.has(file)) continue;
      this.follow(specifier, file, kind);
      if (!unneeded.has(place)) this.#neededBefore.add(`${importer} ${specifier}`);
    }
  }

  snapshot(): Snapshot {
    const { disk, layout, program } = this;
    const relative = (files: string[]): string[] => files.map((file) => disk.relative(file));
    const globals = relative(program.globals.map(({ fileName }) => fileName));
    const files = [...disk.sources.keys()].filter((file) => this.#stateOf(file));
    const parts = new Map(this.#partsBefore);
    for (const [file, used] of this.usage?.parts() ?? []) parts.set(file, withEarlier(used, parts.get(file)));
    return {
      setup: hashOf(JSON.stringify([program.options.lib, globals, relative(layout.units.map(({ folder }) => folder))])),
      warning: layout.warning,
      probes: [...disk.probes],
      files: Object.fromEntries(files.map((file) => [disk.relative(file), this.#stateOf(file)!])),
      parts: Object.fromEntries([...parts].map(([file, each]) => [disk.relative(file), each])),
      texts: [...this.#texts.values()],
      searched: relative(this.own),
      globals,
      imports: [...this.#followed],
      onlyNamed: this.#onlyNamed(),
      importers: numbered(layout.importers).map(([file, places]) => [disk.relative(file), places]),
      scoped: [...this.#scoped.values()].map(([lookup, found]) => [
        lookup,
        hashOf((lookup[0] === "defaultNames" ? found : relative(found)).join()),
      ]),
    };
  }

  #onlyNamed(): number[] {
    const { disk, program } = this;
    const tests = new Map<string, (specifier: string) => boolean>();
    const isNeeded = (file: string, specifier: string): boolean =>
      program.isParsed(file) && remember(tests, file, () => isNeededByTypes(program.parse(file)!))(specifier);
    return this.#followed.flatMap(([importer, specifier, , target], place) => {
      const isOwn = typeof target === "string" && this.isOwn(disk.absolute(target));
      return isOwn &&
        !this.#neededBefore.has(`${importer} ${specifier}`) &&
        !isNeeded(disk.absolute(importer), specifier)
        ? [place]
        : [];
    });
  }

  #stateOf(file: string): Snapshot["files"][string] | undefined {
    const source = this.disk.sources.get(file);
    return source && remember(this.#states, file, () => stateOf(file, source));
  }
}
