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
}

export const { matchFiles, getNodeId: idOf } = ts as unknown as Internals;

export function syntaxErrorsOf(file: ts.SourceFile): readonly ts.DiagnosticWithLocation[] {
  return (file as ts.SourceFile & { parseDiagnostics: ts.DiagnosticWithLocation[] }).parseDiagnostics;
}
