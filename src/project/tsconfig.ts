// Reads a tsconfig as the compiler does, even if its bases are not installed or generated yet.
import path from "node:path";
import { SeqdocError } from "../base/error.js";
import { relativePath } from "../base/files.js";
import { CONFIG_FILE } from "../base/package.js";
import { matchFiles, ts } from "../syntax/compiler.js";
import type { Disk } from "./disk.js";
import { generatedAliases } from "./generated-aliases.js";
import type { Links } from "./links.js";

/** One tsconfig.json, or one folder that has none. */
export interface Unit {
  folder: string;
  /** The tsconfig. */
  file: string | undefined;
  options: ts.CompilerOptions;
  files: string[];
  /** Whether its files are read even if nothing imports them. */
  isRead: boolean;
  references: string[];
  /** The missing tsconfigs that it extends or refers to. */
  missing: string[];
}

export interface TsconfigReader {
  read(file: string, overrides: object): Unit;
  /** Makes a unit for a folder with no tsconfig. It takes only its options from `bases`. */
  forFolder(folder: string, bases: string[], patterns: object): Unit;
}

/** The compiler's codes for "Cannot read file" and "File not found". */
const MISSING_BASE = new Set([5083, 6053]);
const CIRCULAR_BASE = 18000;

export function createTsconfigReader(disk: Disk, linked: Links): TsconfigReader {
  const root = disk.root;
  const bases = new Map<string, ts.ExtendedConfigCacheEntry>();
  const host: ts.ParseConfigHost = {
    useCaseSensitiveFileNames: true,
    fileExists: (file) => disk.isFile(linked(file)),
    readFile: (file) => withoutGlobals(linked(file), disk.read(linked(file))),
    realpath: (file) => disk.realPath(linked(file)),
    readDirectory: (folder, extensions, excludes, includes, depth) =>
      matchFiles(
        folder,
        extensions,
        excludes,
        includes,
        true,
        root,
        depth,
        (each) => disk.list(each),
        (each) => disk.realPath(each),
      ),
  };

  function parse(folder: string, json: object, file?: string): Unit {
    const parsed = ts.parseJsonConfigFileContent(json, host, folder, undefined, file, undefined, undefined, bases);
    const fault = parsed.errors.find(({ code, file: source }) => code === CIRCULAR_BASE || (source && code < 2000));
    if (fault) throw configError(root, fault, file ?? CONFIG_FILE);
    const missing = parsed.errors
      .filter(({ code }) => MISSING_BASE.has(code))
      .map(({ messageText }) => /'(.*)'/.exec(ts.flattenDiagnosticMessageText(messageText, " "))![1]!);
    const extended = [(json as { extends?: unknown }).extends].flat().filter((base) => typeof base === "string");
    const generated = [...missing, ...extended].map((base) => path.posix.resolve(folder, base, ".."));
    const { options } = parsed;
    const standIns = generated.flatMap((each) => {
      // The bundler knows these aliases even where the tsconfig's own `paths` hide them from the compiler.
      const pathsBasePath = (options.pathsBasePath as string | undefined) ?? each;
      const aliases = generatedAliases(disk, each, options.baseUrl ?? pathsBasePath);
      return aliases ? [{ paths: { ...aliases, ...options.paths }, pathsBasePath }] : [];
    });
    return {
      folder,
      file,
      options: { ...options, ...standIns[0] },
      files: parsed.fileNames,
      isRead: true,
      references: (parsed.projectReferences ?? []).map((each) => ts.resolveProjectReferencePath(each)),
      missing: missing.map((base) => (path.isAbsolute(base) ? relativePath(root, base) : base)),
    };
  }

  return {
    read(file, overrides) {
      const json = readJsonc(disk, file);
      if (!json) throw new SeqdocError("There is no such file.", { file: relativePath(root, file) });
      return parse(path.posix.dirname(file), { ...json, ...overrides }, file);
    },
    forFolder(folder, extended, patterns) {
      const compilerOptions = { allowJs: true, outDir: null, declarationDir: null };
      return parse(folder, { extends: extended, compilerOptions, include: ["**/*"], files: [], ...patterns });
    },
  };
}

/**
 * Drops `lib` and `types` from a base in a package, so that the globals are the same whether or not it is installed.
 */
function withoutGlobals(file: string, text: string | undefined): string | undefined {
  if (text === undefined || !file.includes("/node_modules/")) return text;
  const { config, error } = ts.parseConfigFileTextToJson(file, text);
  if (error || !config.compilerOptions) return text;
  return JSON.stringify({
    ...config,
    compilerOptions: { ...config.compilerOptions, lib: undefined, types: undefined },
  });
}

/** Reads JSON that may have comments. */
export function readJsonc(disk: Disk, file: string): object | undefined {
  const text = disk.read(file);
  if (text === undefined) return undefined;
  const { config, error } = ts.parseConfigFileTextToJson(file, text);
  if (error) throw configError(disk.root, error, file);
  return config;
}

function configError(root: string, { file, start, messageText }: ts.Diagnostic, fallback: string): SeqdocError {
  const line = file && start !== undefined ? file.getLineAndCharacterOfPosition(start).line + 1 : undefined;
  const reason = ts.flattenDiagnosticMessageText(messageText, " ").replaceAll(`${root}/`, "");
  return new SeqdocError(reason, { file: relativePath(root, path.resolve(root, file?.fileName ?? fallback)), line });
}
