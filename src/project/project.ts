import { once, remember } from "../base/collections.js";
import { SeqdocError, type SourceLocation } from "../base/error.js";
import type { Disk } from "./disk.js";
import type { Config } from "../config/load.js";
import type { Annotation, Word } from "../syntax/annotations/comment.js";
import { readAnnotations, type FileAnnotations } from "../syntax/annotations/read.js";
import { LIB_FOLDER, syntaxErrorsOf, ts } from "../syntax/compiler.js";
import { holderOfValue } from "../syntax/names.js";
import { isFn, isFunctionLiteral } from "../syntax/nodes.js";
import { indexNames, type NameIndex } from "./name-index.js";
import type { Paths } from "./paths.js";
import { loadProgram, type Loaded } from "./program.js";

/** The sources, and what holds for them whichever flow is asked for. */
export class Project {
  readonly checker: ts.TypeChecker;
  readonly paths: Paths;
  readonly resolves: Loaded["resolves"];
  /** The project's own code: no declaration files, packages, or files that the config declares external. */
  readonly files: ts.SourceFile[];
  readonly index: () => NameIndex = once(() => indexNames(this.files));
  readonly annotations = new Map<ts.SourceFile, FileAnnotations>();
  readonly #own: Set<ts.SourceFile>;
  readonly #memos = new Map<string, Map<unknown, unknown>>();

  constructor(
    disk: Disk,
    readonly config: Config,
  ) {
    const { program, paths, resolves } = loadProgram(disk, config);
    this.paths = paths;
    this.resolves = resolves;
    this.checker = program.getTypeChecker();
    this.files = program
      .getSourceFiles()
      .filter(
        ({ isDeclarationFile, fileName }) =>
          !isDeclarationFile && paths.isOwn(fileName) && !paths.externalName(fileName),
      );
    this.#own = new Set(this.files);
    for (const file of this.files) {
      const found = readAnnotations(file, paths.shown(file.fileName));
      if (found.on.size + found.atEnd.size > 0) this.annotations.set(file, found);
    }
  }

  /** Works out a fact about `key` once. */
  memo<K, V>(topic: string, key: K, make: () => V): V {
    return remember(remember(this.#memos, topic, () => new Map()) as Map<K, V>, key, make);
  }

  /** The project's own files that import or require a package, or a path in it. */
  filesImporting(packageName: string): ts.SourceFile[] {
    return this.memo("importers", packageName, () =>
      this.files.filter(
        ({ text }) =>
          text.includes(packageName) &&
          ts
            .preProcessFile(text, true, true)
            .importedFiles.some(({ fileName }) => `${fileName}/`.startsWith(`${packageName}/`)),
      ),
    );
  }

  isOwn(node: ts.Node): boolean {
    return this.#own.has(node.getSourceFile());
  }

  /** Whether it is declared by the project, in code or in a declaration file that describes no module. */
  isOwnTypes(node: ts.Node): boolean {
    const { fileName } = node.getSourceFile();
    if (this.isOwn(node)) return true;
    if (!this.paths.isOwn(fileName) || this.paths.externalName(fileName)) return false;
    const isInModule = ts.findAncestor(
      node,
      (outer) => ts.isModuleDeclaration(outer) && ts.isStringLiteral(outer.name),
    );
    return !isInModule && !ts.isClassLike(node.parent ?? node);
  }

  isInTest(node: ts.Node): boolean {
    return this.paths.isTest(node.getSourceFile().fileName);
  }

  isLib(node: ts.Node): boolean {
    return node.getSourceFile().fileName.startsWith(`${LIB_FOLDER}/`);
  }

  siteOf(node: ts.Node): SourceLocation {
    const file = node.getSourceFile();
    return {
      file: this.paths.shown(file.fileName),
      line: file.getLineAndCharacterOfPosition(node.getStart(file)).line + 1,
    };
  }

  /** What the parser made of a broken file is a guess, and a guess must not be drawn. */
  requireValidSyntax(file: ts.SourceFile): void {
    const [error] = syntaxErrorsOf(file);
    if (!error) return;
    const line = file.getLineAndCharacterOfPosition(error.start).line + 1;
    const reason = `Syntax error: ${ts.flattenDiagnosticMessageText(error.messageText, " ")}`;
    throw new SeqdocError(reason, { file: this.paths.shown(file.fileName), line });
  }

  annotationsOn(node: ts.Node, where: keyof FileAnnotations = "on"): Annotation[] {
    return (this.annotations.size > 0 && this.annotations.get(node.getSourceFile())?.[where].get(node)) || [];
  }

  /** An annotation on a declaration, on what holds it, or on one of its overloads. */
  annotation(node: ts.Node, word: Word): Annotation | undefined {
    if (this.annotations.size === 0) return undefined;
    const holder =
      (isFunctionLiteral(node) || ts.isObjectLiteralExpression(node) || ts.isClassExpression(node)
        ? holderOfValue(node)
        : node) ?? node;
    const statement = ts.isVariableDeclaration(holder)
      ? holder.parent.parent
      : ts.isBinaryExpression(holder)
        ? holder.parent
        : holder;
    const name = isFn(node) && !ts.isAccessor(node) ? node.name : undefined;
    const overloads = (name && this.checker.getSymbolAtLocation(name)?.declarations) ?? [];
    return [node, holder, statement, ...overloads]
      .flatMap((each) => this.annotationsOn(each))
      .find((each) => each.word === word);
  }
}
