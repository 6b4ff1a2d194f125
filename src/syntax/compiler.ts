import { Project, ts } from "#compiler";
import { once } from "../base/collections.js";

export { ts };

/** Where ts-morph keeps the compiler's own `lib.*.d.ts`, which are not on disk. */
export const LIB_FOLDER = "/node_modules/typescript/lib";

const libHost = once(() => new Project({ useInMemoryFileSystem: true }).getModuleResolutionHost());

export function readLib(file: string): string | undefined {
  return libHost().readFile(file);
}

interface Internals {
  /** The compiler's own reading of `include` and `exclude`, over a file system that it is given. */
  matchFiles(
    folder: string,
    extensions: readonly string[] | undefined,
    excludes: readonly string[] | undefined,
    includes: readonly string[] | undefined,
    isCaseSensitive: boolean,
    currentFolder: string,
    depth: number | undefined,
    list: (folder: string) => { files: string[]; directories: string[] },
    realPath: (file: string) => string,
  ): string[];
  getNodeId(node: ts.Node): number;
  bindSourceFile(file: ts.SourceFile, options: ts.CompilerOptions): void;
  getSetExternalModuleIndicator(options: ts.CompilerOptions): (file: ts.SourceFile) => void;
}

const internals = ts as unknown as Internals;

export const { matchFiles, getNodeId: idOf } = internals;

export function syntaxErrorsOf(file: ts.SourceFile): readonly ts.DiagnosticWithLocation[] {
  return (file as ts.SourceFile & { parseDiagnostics: ts.DiagnosticWithLocation[] }).parseDiagnostics;
}

interface InternalFile extends ts.SourceFile {
  path: string;
  resolvedPath: string;
  commonJsModuleIndicator?: ts.Node;
  jsGlobalAugmentations?: unknown;
  moduleAugmentations?: ts.Node[];
  imports?: ts.Node[];
  symbol?: ts.Symbol;
  locals?: ts.SymbolTable;
}

/** Parses a file as a program would. Nodes of a file with code know their parents. */
export function parseFile(file: string, text: string, options: ts.CompilerOptions): ts.SourceFile {
  const how = {
    languageVersion: ts.ScriptTarget.ESNext,
    jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
    setExternalModuleIndicator: internals.getSetExternalModuleIndicator(options),
  };
  const source = ts.createSourceFile(file, text, how, !/\.d\.[cm]?ts$/.test(file)) as InternalFile;
  source.path = source.resolvedPath = file;
  return source;
}

/** Binds a file for the checker. It also sets `imports`, which the checker reads and a program normally sets. */
export function bindFile(file: ts.SourceFile, options: ts.CompilerOptions): void {
  (file as InternalFile).imports ??= [];
  internals.bindSourceFile(file, options);
}

/** Clears `imports`, since a program skips collecting the augmentations of a file that already has that list. */
export function forProgram(file: ts.SourceFile | undefined): ts.SourceFile | undefined {
  return file && Object.assign(file, { imports: undefined });
}

/** Copies the type exports of `other` to a bound module, except for names that the module already exports. */
export function addExports(file: ts.SourceFile, other: ts.SourceFile): void {
  const exports = (file as InternalFile).symbol?.exports;
  (other as InternalFile).symbol?.exports?.forEach((symbol, name) => {
    if (!(symbol.flags & (ts.SymbolFlags.Value | ts.SymbolFlags.Alias)) && !exports?.has(name))
      exports?.set(name, symbol);
  });
}

/** Whether a bound file matters only to those that import it. */
export function isModuleFile(file: ts.SourceFile): boolean {
  const { commonJsModuleIndicator, jsGlobalAugmentations, moduleAugmentations, symbol } = file as InternalFile;
  const addsToOthers = jsGlobalAugmentations ?? symbol?.globalExports ?? moduleAugmentations?.[0];
  return (ts.isExternalModule(file) || commonJsModuleIndicator !== undefined) && !addsToOthers;
}

/**
 * Makes the checker call `load` when it follows an import, where a program would load every module beforehand. `load`
 * must return a bound file. This relies on how the checker uses its host, which is not public.
 */
export function resolveLazily(
  program: ts.Program,
  load: (specifier: string, importer: ts.SourceFile, literal?: ts.StringLiteralLike) => ts.SourceFile | undefined,
): void {
  const loaded = new Map<string, ts.SourceFile>();
  const { getModeForUsageLocation } = program;
  // The checker asks for the mode of an import just before it asks for its module.
  let usage: ts.StringLiteralLike | undefined;
  Object.assign(program, {
    getModeForUsageLocation: (file: ts.SourceFile, literal: ts.StringLiteralLike) =>
      getModeForUsageLocation(file, (usage = literal)),
    getResolvedModule(importer: ts.SourceFile, specifier: string) {
      const file = load(specifier, importer, usage?.text === specifier ? usage : undefined);
      if (!file) return undefined;
      loaded.set(file.fileName, file);
      return { resolvedModule: { resolvedFileName: file.fileName, extension: ts.Extension.Ts } };
    },
    getSourceFile: (file: string) => loaded.get(file),
  });
}

/** The checker marks a symbol whenever it finds it by name. */
type Marked = ts.Symbol & { isReferenced?: ts.SymbolFlags };

/** What a bound module declares or imports under a name. */
export function localNamed(file: ts.SourceFile, name: ts.Identifier): Marked | undefined {
  return (file as InternalFile).locals?.get(name.escapedText);
}

/** Whether a symbol is a member that several parts of a union have in common. */
export function isOfUnion(symbol: ts.Symbol): boolean {
  return (
    (symbol.declarations?.length ?? 0) > 1 &&
    ((symbol as { links?: { containingType?: ts.Type } }).links?.containingType?.isUnion() ?? false)
  );
}
