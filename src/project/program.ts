// Loads all sources as one program, so that a declaration is the same object from every package.
import { remember } from "../base/collections.js";
import { relativePath, toPosix } from "../base/files.js";
import type { Disk } from "./disk.js";
import type { Config } from "../config/load.js";
import { LIB_FOLDER, readLib, ts } from "../syntax/compiler.js";
import { SeqdocError } from "../base/error.js";
import { createResolver, LENIENT, type ImportKind } from "./modules.js";
import { createPaths, type Paths } from "./paths.js";
import type { Unit } from "./tsconfig.js";
import { findUnits } from "./units.js";
import { createIgnoreTest } from "./ignored.js";
import { findWorkspaces } from "./workspaces.js";

export interface Loaded {
  program: ts.Program;
  paths: Paths;
  /** Whether the import resolved to a file, with or without types. */
  resolves(specifier: string, importer: string): boolean;
}

/** Parsed files outlive a program, so that a process which loads again parses only what changed. */
let parsedBefore = new Map<string, ts.SourceFile>();

export function loadProgram(disk: Disk, config: Config): Loaded {
  const workspaces = findWorkspaces(disk);
  const isIgnored = createIgnoreTest(disk, config);
  const units = findUnits(disk, config, workspaces, isIgnored);
  const paths = createPaths(disk, config, units, isIgnored);
  const resolve = createResolver(disk, units, workspaces, isIgnored);
  const parsed = new Map<string, ts.SourceFile>();

  function getSourceFile(
    file: string,
    options: ts.ScriptTarget | ts.CreateSourceFileOptions,
  ): ts.SourceFile | undefined {
    const text = file.startsWith(`${LIB_FOLDER}/`) ? readLib(file) : disk.read(file);
    if (text === undefined) return undefined;
    return remember(parsed, file, () => {
      const before = parsedBefore.get(file);
      try {
        return before?.text === text ? before : ts.createSourceFile(file, text, options);
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        throw new SeqdocError("This file nests too deeply for the compiler.", {
          file: relativePath(config.root, file),
        });
      }
    });
  }

  const host: ts.CompilerHost = {
    jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
    getSourceFile,
    getDefaultLibLocation: () => LIB_FOLDER,
    getDefaultLibFileName: () => `${LIB_FOLDER}/lib.esnext.full.d.ts`,
    getCurrentDirectory: () => toPosix(config.root),
    getCanonicalFileName: (file) => file,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => "\n",
    writeFile: () => {},
    fileExists: (file) => disk.isFile(file),
    directoryExists: (folder) => disk.isFolder(folder),
    readFile: (file) => disk.read(file),
    realpath: (file) => disk.realPath(file),
    resolveModuleNameLiterals: (literals, importer) =>
      literals.map((literal) => {
        const file = resolve(literal.text, importer, kindOfImport(literal));
        const extension = /(\.d)?\.\w+$/.exec(file ?? "")?.[0] ?? "";
        return {
          resolvedModule:
            file === undefined
              ? undefined
              : { resolvedFileName: file, extension, isExternalLibraryImport: !paths.isOwn(file) },
        };
      }),
  };
  const rootNames = [...new Set(units.flatMap(({ files }) => files))].filter(
    (file) => !paths.isTest(file) && !paths.isIgnored(file),
  );
  const program = ts.createProgram({ rootNames, options: mergeOptions(units), host });
  parsedBefore = parsed;
  return { program, paths, resolves: (specifier, importer) => resolve(specifier, importer) !== undefined };
}

function kindOfImport({ parent }: ts.StringLiteralLike): ImportKind {
  if (parent && ts.isCallExpression(parent))
    return parent.expression.kind === ts.SyntaxKind.ImportKeyword ? "import" : "require";
  return parent && ts.isExternalModuleReference(parent) ? "require" : "static";
}

function mergeOptions(units: Unit[]): ts.CompilerOptions {
  const all = units.filter(({ files }) => files.length > 0).map(({ options }) => options);
  const libs = all.flatMap(({ lib }) => lib ?? ["lib.dom.d.ts"]).filter((lib) => !lib.startsWith("lib.es"));
  const typeRoots = units.flatMap(({ folder, options }) => options.typeRoots ?? [`${folder}/node_modules/@types`]);
  return {
    ...LENIENT,
    target: ts.ScriptTarget.ESNext,
    lib: ["lib.esnext.d.ts", ...new Set(libs)],
    types: [...new Set(all.flatMap(({ types }) => types ?? ["node"]))].filter((name) => name !== "*"),
    typeRoots: [...new Set(typeRoots)],
    jsx: ts.JsxEmit.Preserve,
    moduleDetection: ts.ModuleDetectionKind.Auto,
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    libReplacement: false,
    disableSizeLimit: true,
  };
}
