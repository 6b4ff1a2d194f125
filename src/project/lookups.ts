import { once, remember } from "../base/collections.js";
import type { Config } from "../config/config.js";
import type { ts } from "../syntax/compiler.js";
import { watchChecker } from "./checker.js";
import type { Unresolved } from "./gaps.js";
import { indexOf, KINDS, type FileIndex, type Found, type NameIndex } from "./name-index.js";
import type { Paths } from "./paths.js";
import type { ImportKind } from "./imports.js";
import { matcherFor, mayRoute, type Lookup, type Within } from "./scan.js";
import type { Reads } from "./snapshot.js";
import type { Sources } from "./sources.js";

/**
 * One question's view of the sources. Every node comes from a look-up here or from the checker, so recording those
 * gives all the dependencies of the answer.
 */
export class Lookups {
  readonly config: Config;
  readonly checker: ts.TypeChecker;
  readonly paths: Paths;
  /** Stands for code that runs outside any function of the project. */
  readonly globalScope: ts.SourceFile;
  /** Called often, so that a question can be cancelled by throwing. The sources stay usable afterwards. */
  checkpoint: (() => void) | undefined;
  readonly #memos = new Map<string, Map<unknown, unknown>>();
  readonly #read = new Set<string>();
  readonly #typed = new Set<string>();
  readonly #whole = new Set<string>();
  readonly #lookups = new Map<string, Lookup>();
  readonly #settled = new Map<string, Lookup>();
  #readsPaths = false;
  #readsEverything = false;

  constructor(readonly sources: Sources) {
    this.config = sources.config;
    this.paths = sources.layout.paths;
    this.globalScope = sources.program.firstFile;
    const { checker, bind } = sources.program;
    const bindInto = (files: Set<string>) => (file: ts.SourceFile) => {
      this.checkpoint?.();
      files.add(file.fileName);
      bind(file);
    };
    this.checker = watchChecker(checker, {
      onName: bindInto(this.#read),
      onType: bindInto(this.#typed),
      onImport: (specifier, { fileName }) => void this.#typed.add(sources.follow(specifier, fileName) ?? fileName),
    });
  }

  reads(): Reads {
    const relative = (file: string): string => this.sources.disk.relative(file);
    if (this.#readsEverything)
      return { files: [], whole: [], typed: [], lookups: [], settled: [], scope: "everything" };
    return {
      files: [...this.#read].map(relative),
      whole: [...this.#whole].map(relative),
      typed: [...this.#typed].map(relative),
      lookups: [...this.#lookups.values()],
      settled: [...this.#settled.values()],
      scope: this.#readsPaths ? "paths" : undefined,
    };
  }

  /** Makes the answer depend on every file, so that any edit invalidates it. */
  readEverything(): void {
    this.#readsEverything = true;
  }

  /** All of the project's own code. This parses every file, so no flow should need it. */
  get files(): ts.SourceFile[] {
    this.readEverything();
    return this.memo("files", "", () => this.#parse(this.sources.own));
  }

  readonly index: () => NameIndex = once(() => {
    const entries = KINDS.map((kind) => {
      const has = `has ${kind}`;
      return [
        kind,
        {
          get: (name: string) => this.#find(kind, name),
          has: (name: string) => this.memo(has, name, () => this.#some([kind, name], () => true)),
          keys: () => this.#everywhere(kind).keys(),
        },
      ];
    });
    return Object.fromEntries(entries);
  });

  /** What a look-up finds in one file. */
  findIn<Kind extends keyof Found>(file: ts.SourceFile, kind: Kind, name: string): Found[Kind][] {
    if (!this.isOwn(file)) return [];
    this.sources.usage?.addLookup(file, kind, name);
    return (indexOf(file) as FileIndex)[kind].get(name) ?? [];
  }

  /** The identifiers of a name in one function. */
  identifiersIn(scope: ts.Node, name: string): ts.Identifier[] {
    const all = this.isOwn(scope) ? indexOf(scope.getSourceFile()).identifiers.get(name) : undefined;
    this.sources.usage?.addNode(scope);
    return all?.filter(({ pos, end }) => pos >= scope.pos && end <= scope.end) ?? [];
  }

  /** Makes the answer depend on the whole text of a file, including its comments and line numbers. */
  readWhole(file: string): void {
    this.#whole.add(file);
  }

  /** The project's own files whose shown path passes `fits`. */
  filesAt(fits: (path: string) => boolean): ts.SourceFile[] {
    this.#readsPaths = true;
    const files = this.sources.own.filter((file) => fits(this.paths.shown(file)));
    for (const file of files) this.readWhole(file);
    return this.#parse(files);
  }

  /** A look-up in the files that contain all of `words`, or in every file if the list is empty. */
  findWith<Kind extends keyof Found>(words: string[], kind: Kind, name: string): Found[Kind][] {
    if (words.length === 0) return this.#find(kind, name) ?? [];
    const count = (word: string): number => this.sources.candidates(["text", word]).length;
    const rarest = words.reduce((a, b) => (count(b) < count(a) ? b : a));
    const matches = matcherFor([kind, name]);
    return this.#candidates(["text", rarest]).flatMap((file) => {
      const text = this.sources.disk.source(file) ?? "";
      this.readWhole(file);
      return words.every((word) => text.includes(word)) && matches(text) ? this.#foundIn(file, kind, name) : [];
    });
  }

  /**
   * A look-up limited to the files that the name, type or values of `declaration` can reach. It parses fewer files than
   * `index()`, but may still return matches that have nothing to do with the declaration.
   */
  findNear<Kind extends keyof Found>(declaration: ts.Node, reach: Within[0], kind: Kind, name: string): Found[Kind][] {
    return this.#find(kind, name, this.#within(declaration.getSourceFile(), reach)) ?? [];
  }

  /** Whether any match of `findNear` passes `fits`. It stops at the first, and tries them in no fixed order. */
  someNear<Kind extends keyof Found>(
    declaration: ts.Node,
    reach: Within[0],
    kind: Kind,
    name: string,
    fits: (found: Found[Kind]) => boolean,
  ): boolean {
    return this.#some([kind, name, this.#within(declaration.getSourceFile(), reach)], fits);
  }

  /** A look-up in the project's files that augment the globals or a package's types. Every answer depends on those. */
  findInGlobals<Kind extends keyof Found>(kind: Kind, name: string): Found[Kind][] {
    return this.#globals().flatMap((file) => indexOf(file)[kind].get(name) ?? []);
  }

  #globals(): ts.SourceFile[] {
    return this.memo("globals", "", () =>
      this.sources.program.globals.filter(({ fileName }) => this.paths.isOwn(fileName)),
    );
  }

  /** The project's code files and global declarations that contain any of these words. */
  filesHolding(words: string[]): ts.SourceFile[] {
    const code = words.flatMap((word) => this.#candidates(["text", word]));
    for (const file of code) this.readWhole(file);
    const globals = this.#globals().filter(({ text }) => words.some((word) => text.includes(word)));
    return [...new Set([...globals, ...this.#parse(code)])];
  }

  /** The calls of a package's method in the files that import one of `packages`. */
  callsBesideImport(packages: string[], method: string): ts.CallExpression[] {
    const imports = (file: string, name: string): boolean =>
      matcherFor(["imports", name])(this.sources.disk.source(file) ?? "") &&
      this.#foundIn(file, "imports", name).length > 0;
    return this.#candidates(["routes", method])
      .filter((file) => packages.some((name) => imports(file, name)))
      .flatMap((file) => this.#foundIn(file, "calls", method));
  }

  /** The calls of a router's method, such as `post`, less those whose written path clearly does not match `path`. */
  routeCalls(method: string, path: string): ts.CallExpression[] {
    const calls = this.#readsEverything
      ? (this.#find("calls", method) ?? [])
      : this.#candidates(["routes", `${method} ${path}`]).flatMap((file) => this.#foundIn(file, "calls", method));
    return calls.filter((call) => {
      const { end } = call.expression;
      return mayRoute(call.getSourceFile().text, end - method.length, end, path);
    });
  }

  /** What other files may call the default export of a file. */
  defaultNamesOf(file: ts.SourceFile): string[] {
    return this.#candidates(["defaultNames", "", this.#within(file, "names")]);
  }

  #within({ fileName }: ts.SourceFile, reach: Within[0]): Within {
    return [reach, this.sources.disk.relative(fileName)];
  }

  /** Why an import does not resolve, or undefined if it does. */
  whyUnresolved(specifier: string, importer: string): Unresolved | undefined {
    return this.memo("whyUnresolved", `${specifier} ${importer}`, () =>
      this.targetOf(specifier, importer) === undefined ? this.sources.explain(specifier, importer) : undefined,
    );
  }

  /** The project's own file that `require(specifier)` loads. The checker does not follow that in TypeScript. */
  requiredFile(specifier: ts.StringLiteralLike): ts.SourceFile | undefined {
    const file = this.targetOf(specifier.text, specifier.getSourceFile().fileName, "require");
    if (file === undefined) return undefined;
    this.#read.add(file);
    return this.sources.isOwn(file) ? this.#parse([file])[0] : undefined;
  }

  /** The file that an import leads to, with or without types. */
  targetOf(specifier: string, importer: string, kind?: ImportKind): string | undefined {
    this.#read.add(importer);
    return this.sources.follow(specifier, importer, kind);
  }

  /** Whether any file has an annotation. It parses no file. */
  protected isAnnotated(): boolean {
    return this.sources.candidates(["annotations", ""]).length > 0 || this.#candidates(["annotations", ""]).length > 0;
  }

  /** The files that have an annotation and contain `text`. */
  protected annotatedFiles(text: string): ts.SourceFile[] {
    const files = this.#candidates(["annotations", text]);
    for (const file of files) this.#read.add(file);
    return this.#parse(files);
  }

  #find<Kind extends keyof Found>(kind: Kind, name: string, within?: Within): Found[Kind][] | undefined {
    if (this.#readsEverything && !within) return this.#everywhere(kind).get(name);
    return this.memo("found", `${kind} ${within ?? ""} ${name}`, () => {
      const found = this.#candidates(within ? [kind, name, within] : [kind, name]).flatMap((file) =>
        this.#foundIn(file, kind, name),
      );
      return found.length > 0 ? found : undefined;
    });
  }

  /** Whether any match passes `fits`. One match settles it, so the answer then does not depend on the other files. */
  #some<Kind extends keyof Found>(lookup: [Kind, string, Within?], fits: (found: Found[Kind]) => boolean): boolean {
    const [kind, name, within] = lookup;
    const files = this.sources.cheapestFirst(this.sources.candidates(lookup));
    const isFound = files.some((file) => this.#foundIn(file, kind, name).some(fits));
    if (!isFound) this.#candidates(lookup);
    else if (within) this.#settled.set(String(lookup), lookup);
    return isFound;
  }

  #foundIn<Kind extends keyof Found>(file: string, kind: Kind, name: string): Found[Kind][] {
    const found = this.#parse([file]).flatMap((source) => this.findIn(source, kind, name));
    if (found.length > 0) this.#read.add(file);
    return found;
  }

  #everywhere<Kind extends keyof Found>(kind: Kind): Map<string, Found[Kind][]> {
    return this.memo("everywhere", kind, () => {
      const all = new Map<string, Found[Kind][]>();
      for (const file of this.files) {
        for (const [name, found] of indexOf(file)[kind]) {
          const list = remember(all, name, () => []);
          for (const each of found) list.push(each);
        }
      }
      return all;
    });
  }

  #candidates(lookup: Lookup): string[] {
    this.#lookups.set(String(lookup), lookup);
    return this.sources.candidates(lookup);
  }

  #parse(files: string[]): ts.SourceFile[] {
    return files.flatMap((file) => this.sources.program.parse(file) ?? []);
  }

  /** Computes a fact about `key` once for this question. */
  memo<K, V>(topic: string, key: K, make: () => V): V {
    return remember(remember(this.#memos, topic, () => new Map()) as Map<K, V>, key, make);
  }

  /** Like `memo`, for a fact that depends only on a node's text. It is shared by all questions. */
  ofText<V>(topic: string, node: ts.Node, make: () => V): V {
    return remember(remember(this.sources.textFacts, topic, () => new Map()) as Map<ts.Node, V>, node, make);
  }

  isOwn(node: ts.Node): boolean {
    return this.sources.isOwn(node.getSourceFile().fileName);
  }
}
