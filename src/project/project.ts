// Adds to `Lookups` the facts about a node: whose code it is, its location, and its annotations.
import { SeqdocError, type SourceLocation } from "../base/error.js";
import type { Annotation, Word } from "../syntax/annotations/comment.js";
import { readAnnotations, type FileAnnotations } from "../syntax/annotations/read.js";
import { watching } from "../syntax/bodies.js";
import { LIB_FOLDER, syntaxErrorsOf, ts } from "../syntax/compiler.js";
import { holderOfValue } from "../syntax/names.js";
import { contains, isFn, isFunctionLiteral } from "../syntax/nodes.js";
import type { Reads } from "./snapshot.js";
import type { Manifest } from "./workspaces.js";
import { Lookups } from "./lookups.js";

export class Project extends Lookups {
  /** The files for which a line number has been computed. */
  readonly #located = new Set<string>();

  /** Computes the answer to one question, and returns it with its dependencies. */
  answer<Answer>(work: () => Answer): { answer: Answer; reads: Reads } {
    const { usage } = this.sources;
    const answer = watching((body) => usage?.addNode(body), work);
    if (usage && this.reads().scope !== "everything") {
      const json = JSON.stringify(answer);
      for (const file of this.#located)
        if (json.includes(JSON.stringify(this.paths.shown(file)).slice(1, -1))) this.readWhole(file);
      usage.keep();
    }
    return { answer, reads: this.reads() };
  }

  /** The files that are read as far as the parser recovers, in spite of their syntax errors. */
  tolerated: ReadonlySet<string> = new Set();

  get hasAnnotations(): boolean {
    return this.memo("hasAnnotations", "", () => this.isAnnotated());
  }

  /** The annotations of the files that contain `text`. */
  annotationsMentioning(text: string): FileAnnotations[] {
    return this.annotatedFiles(text).map((file) => this.#annotationsOf(file));
  }

  #annotationsOf(file: ts.SourceFile): FileAnnotations {
    return this.ofText("annotationsOf", file, () => readAnnotations(file, this.paths.shown(file.fileName)));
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

  textsAt(patterns: string[]): string[] {
    return this.sources.textsAt(patterns);
  }

  /** The shown paths of the project's code, except tests. */
  ownPaths(): Set<string> {
    return this.memo("ownPaths", "", () => {
      const found = new Set<string>();
      this.filesAt((file) => !found.add(file));
      for (const file of found) if (this.paths.isTest(this.#absolute(file))) found.delete(file);
      return found;
    });
  }

  /** One of `ownPaths`, parsed. */
  fileAt(shown: string): ts.SourceFile | undefined {
    this.readWhole(this.#absolute(shown));
    return this.sources.program.parse(this.#absolute(shown));
  }

  /** The text of one of `ownPaths`, read without parsing it. */
  textOf(shown: string): string {
    this.readWhole(this.#absolute(shown));
    return this.sources.disk.source(this.#absolute(shown)) ?? "";
  }

  /** The text of a file that is not code, such as a config, unless git ignores it. */
  settingsAt(shown: string): string | undefined {
    const file = this.#absolute(shown);
    return this.sources.disk.isFile(file) && !this.paths.isIgnored(file) ? this.sources.disk.read(file) : undefined;
  }

  namesIn(folder: string): string[] {
    return this.sources.disk.list(this.#absolute(folder)).files;
  }

  folderOfPackage(name: string): string | undefined {
    const folder = this.sources.layout.workspaces.get(name)?.folder;
    return folder && this.paths.shown(`${folder}/package.json`).replace(/package\.json$/, "");
  }

  manifestFor(folder: string): Manifest {
    return this.sources.layout.modules.manifestFor(this.#absolute(folder));
  }

  #absolute(shown: string): string {
    const { disk } = this.sources;
    const file = disk.absolute(shown.replace(/\/$/, ""));
    // A source's `root` may be a link.
    return this.config.sources ? disk.realPath(file) : file;
  }

  isInTest(node: ts.Node): boolean {
    return this.paths.isTest(node.getSourceFile().fileName);
  }

  isLib(node: ts.Node): boolean {
    return node.getSourceFile().fileName.startsWith(`${LIB_FOLDER}/`);
  }

  siteOf(node: ts.Node): SourceLocation {
    const file = node.getSourceFile();
    this.#located.add(file.fileName);
    return {
      file: this.paths.shown(file.fileName),
      line: file.getLineAndCharacterOfPosition(node.getStart(file)).line + 1,
    };
  }

  /** Throws if a file has a syntax error or a bad encoding, since the parser's recovery could give a wrong diagram. */
  requireValidSyntax(file: ts.SourceFile): void {
    const [error] = syntaxErrorsOf(file);
    if (this.ofText("isGarbled", file, () => isGarbled(file)))
      this.sources.disk.requireUnicode(file.fileName, this.paths.shown(file.fileName));
    if (!error || this.tolerated.has(this.paths.shown(file.fileName))) return;
    const line = file.getLineAndCharacterOfPosition(error.start).line + 1;
    const reason = `Syntax error: ${ts.flattenDiagnosticMessageText(error.messageText, " ")}`;
    throw new SeqdocError(reason, { file: this.paths.shown(file.fileName), line });
  }

  annotationsOn(node: ts.Node, where: keyof FileAnnotations = "on"): Annotation[] {
    return (
      (this.hasAnnotations && this.isOwn(node) && this.#annotationsOf(node.getSourceFile())[where].get(node)) || []
    );
  }

  /** An annotation on a declaration, on what holds it, or on one of its overloads. */
  annotation(node: ts.Node, word: Word): Annotation | undefined {
    if (!this.hasAnnotations) return undefined;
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

/** Whether invalid UTF-8 may affect a file's code or annotations. It does no harm in other comments. */
function isGarbled(file: ts.SourceFile): boolean {
  if (!file.text.includes("\uFFFD")) return false;
  const isGarbledLiteral = (node: ts.Node): boolean =>
    (ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node)) && node.text.includes("\uFFFD");
  return syntaxErrorsOf(file).length > 0 || contains(file, isGarbledLiteral) || /@seq.*\uFFFD/.test(file.text);
}
