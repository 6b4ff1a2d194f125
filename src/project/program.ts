// One type checker for all sources, so that a declaration is the same object from every package. It starts with the
// globals alone. Any other file is parsed when a look-up may match it or the checker follows an import to it.
import { remember } from "../base/collections.js";
import { SeqdocError } from "../base/error.js";
import { watching } from "../syntax/bodies.js";
import {
  addExports,
  bindFile,
  forProgram,
  isModuleFile,
  LIB_FOLDER,
  parseFile,
  readLib,
  resolveLazily,
  ts,
} from "../syntax/compiler.js";
import type { Disk } from "./disk.js";
import { isReadable, type Layout } from "./layout.js";
import type { Modules } from "./modules.js";
import { LENIENT } from "./resolution.js";
import { ES_MODULE, isCommonJs, type ImportKind } from "./imports.js";
import type { Unit } from "./tsconfig.js";

export interface Program {
  checker: ts.TypeChecker;
  options: ts.CompilerOptions;
  /** The global files, on which every answer of the checker may depend. The standard library is left out. */
  globals: ts.SourceFile[];
  /** The program's first file, which belongs to the standard library. */
  firstFile: ts.SourceFile;
  parse(file: string): ts.SourceFile | undefined;
  isParsed(file: string): boolean;
  /** Binds a file. This must be called before the checker is asked about any of its nodes. */
  bind(file: ts.SourceFile): void;
}

/** Parsed files outlive a program, so that a process which loads again parses only what changed. */
let parsedBefore = new Map<string, ts.SourceFile>();

/**
 * @param follow Resolves an import that the checker follows.
 * @param onParse Called with each file when it is first needed.
 */
export function createProgram(
  disk: Disk,
  layout: Layout,
  follow: Modules["resolve"],
  onParse: (file: ts.SourceFile) => void,
): Program {
  const options = mergeOptions(layout.units);
  const kept = new Set(layout.files);
  const parsed = new Map<string, ts.SourceFile | undefined>();
  const reusable = parsedBefore;
  parsedBefore = new Map([...reusable].filter(([file]) => kept.has(file) || file.startsWith(`${LIB_FOLDER}/`)));
  const forNext = parsedBefore;

  const parse = (file: string): ts.SourceFile | undefined =>
    remember(parsed, file, () => {
      const text = file.startsWith(`${LIB_FOLDER}/`) ? readLib(file) : disk.source(file);
      if (text === undefined) return undefined;
      const before = reusable.get(file);
      const source = before?.text === text ? before : parseWithinLimits(file, text);
      forNext.set(file, source);
      onParse(source);
      return source;
    });

  function parseWithinLimits(file: string, text: string): ts.SourceFile {
    try {
      // The compiler recognises CommonJS only in JavaScript, and would treat such TypeScript as a global script.
      const isModule = /\.tsx?$/.test(file) && !ES_MODULE.test(text) && isCommonJs(file, text);
      return parseFile(file, text, isModule ? { ...options, moduleDetection: ts.ModuleDetectionKind.Force } : options);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      throw new SeqdocError("This file nests too deeply for the compiler.", { file: disk.relative(file) });
    }
  }

  const host: ts.CompilerHost = {
    getSourceFile: (file) =>
      forProgram(file.startsWith(`${LIB_FOLDER}/`) || isReadable(layout.paths, file) ? parse(file) : undefined),
    getDefaultLibLocation: () => LIB_FOLDER,
    getDefaultLibFileName: () => `${LIB_FOLDER}/lib.esnext.full.d.ts`,
    getCurrentDirectory: () => disk.root,
    getCanonicalFileName: (file) => file,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => "\n",
    writeFile: () => {},
    ...layout.modules.host,
    resolveModuleNameLiterals: (literals) => literals.map(() => ({ resolvedModule: undefined })),
  };
  // With no root file, a program would load no libs.
  const rootNames = [`${LIB_FOLDER}/lib.es5.d.ts`, ...layout.globals];
  const program = ts.createProgram({ rootNames, options, host });
  const bound = new Set<ts.SourceFile>();
  const bind = (file: ts.SourceFile): void => {
    if (!bound.has(file)) watching(undefined, () => bindFile(file, options));
    bound.add(file);
  };
  const described = new Set<ts.SourceFile>();

  /**
   * Adds the types of a neighbouring `.d.ts` file to a JavaScript file's exports, since imports resolve to the latter.
   */
  function addTypesBeside(file: ts.SourceFile): void {
    if (!/\.[cm]?jsx?$/.test(file.fileName) || described.has(file)) return;
    described.add(file);
    const name = follow("", file.fileName, "types");
    const types = name && parse(name);
    if (!types) return;
    bind(types);
    forNext.delete(file.fileName);
    addExports(file, types);
  }

  resolveLazily(program, (specifier, importer, literal) => {
    const file = follow(specifier, importer.fileName, kindOfImport(literal));
    const source = file !== undefined && isReadable(layout.paths, file) ? parse(file) : undefined;
    if (!source) return undefined;
    bind(source);
    addTypesBeside(source);
    return source;
  });
  const checker = program.getTypeChecker();
  const files = program.getSourceFiles();
  const globals = files.filter((file) => !file.fileName.startsWith(`${LIB_FOLDER}/`) && !isModuleFile(file));
  return { checker, options, globals, firstFile: files[0]!, parse, isParsed: (file) => parsed.has(file), bind };
}

function kindOfImport(literal: ts.StringLiteralLike | undefined): ImportKind {
  const parent = literal?.parent;
  if (parent && ts.isCallExpression(parent))
    return parent.expression.kind === ts.SyntaxKind.ImportKeyword ? "import" : "require";
  return parent && ts.isExternalModuleReference(parent) ? "require" : "static";
}

function mergeOptions(units: Unit[]): ts.CompilerOptions {
  const all = units.filter(({ files }) => files.length > 0).map(({ options }) => options);
  const libs = all.flatMap(({ lib }) => lib ?? ["lib.dom.d.ts"]).filter((lib) => !lib.startsWith("lib.es"));
  const types = [...new Set(all.flatMap(({ types: named }) => named ?? ["node"]))];
  // The types of Node.js and other runtimes are packages, so they are not read. The web worker library supplies most of
  // their globals, such as `Response`.
  if (types.length > 0 && !libs.includes("lib.dom.d.ts")) libs.push("lib.webworker.d.ts");
  const typeRoots = units.flatMap(({ folder, options }) => options.typeRoots ?? [`${folder}/node_modules/@types`]);
  return {
    ...LENIENT,
    target: ts.ScriptTarget.ESNext,
    lib: ["lib.esnext.d.ts", ...new Set(libs)],
    types: types.filter((name) => name !== "*"),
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
