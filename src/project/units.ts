// Finds the files to read, and the compiler options that hold for each.
import path from "node:path";
import { SeqdocError } from "../base/error.js";
import { isInside, relativePath, toPosix } from "../base/files.js";
import { CONFIG_FILE } from "../base/package.js";
import type { Disk } from "./disk.js";
import type { Config } from "../config/load.js";
import type { Source } from "../config/schema.js";
import { matchFiles, ts } from "../syntax/compiler.js";

/** One tsconfig.json, or one folder that has none. */
export interface Unit {
  folder: string;
  options: ts.CompilerOptions;
  files: string[];
}

const BUILT = ["dist", "build", "out", "coverage", "*.min.js"].map((name) => `**/${name}`);

/** "Cannot read file" and "File not found": a base that is missing would change what imports mean. */
const MISSING_BASE = new Set([5083, 6053, 18000]);

export function findUnits(disk: Disk, config: Config, workspaces: Map<string, string>): Unit[] {
  const root = toPosix(config.root);
  const units: Unit[] = [];
  const visited = new Set<string>();
  const host: ts.ParseConfigHost = {
    useCaseSensitiveFileNames: true,
    fileExists: (file) => disk.isFile(file),
    readFile: (file) => disk.read(file),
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

  function add(folder: string, json: object, file?: string): void {
    const parsed = ts.parseJsonConfigFileContent(json, host, folder, undefined, file);
    const fault = parsed.errors.find(({ code, file: source }) => MISSING_BASE.has(code) || (source && code < 2000));
    if (fault) throw configError(root, fault, file ?? CONFIG_FILE);
    units.push({ folder, options: parsed.options, files: parsed.fileNames });
    for (const reference of parsed.projectReferences ?? []) addTsconfig(ts.resolveProjectReferencePath(reference));
  }

  function addTsconfig(file: string, overrides: object = {}): void {
    const key = file + JSON.stringify(overrides);
    if (visited.has(key)) return;
    visited.add(key);
    const text = disk.read(file);
    if (text === undefined) throw new SeqdocError("There is no such file.", { file: relativePath(root, file) });
    const { config: json, error } = ts.parseConfigFileTextToJson(file, text);
    if (error) throw configError(root, error, file);
    add(path.posix.dirname(file), { ...json, ...overrides }, file);
  }

  function addFolder(
    folder: string,
    patterns: Pick<Source, "include" | "exclude"> & { files?: never[]; references?: never[] } = {},
  ): void {
    const own = ["tsconfig.json", "jsconfig.json"].map((name) => `${folder}/${name}`).find((file) => disk.isFile(file));
    if (own) return addTsconfig(own, patterns);
    const exclude = patterns.exclude ?? (patterns.include ? [] : BUILT);
    add(folder, { compilerOptions: { allowJs: true }, ...patterns, exclude });
  }

  for (const { tsconfig, root: tree, include, exclude } of config.sources ?? []) {
    const patterns = { ...(include && { include, files: [], references: [] }), ...(exclude && { exclude }) };
    const folder = disk.realPath(toPosix(path.resolve(root, tree ?? ".")));
    if (!disk.isFolder(folder)) {
      throw new SeqdocError(`The source \`${tree}\` is not a folder. Is it installed?`, { file: CONFIG_FILE });
    }
    const named = tsconfig && toPosix(path.resolve(folder, tsconfig));
    if (named) addTsconfig(disk.isFolder(named) ? `${named}/tsconfig.json` : named, patterns);
    else addFolder(folder, patterns);
  }
  if (!config.sources) {
    for (const folder of workspaces.values()) if (isInside(root, folder)) addFolder(folder);
    addFolder(root);
  }
  for (const folder of workspaces.values()) {
    // A package beside the project is read only as far as it is imported, and only its options matter.
    if (units.some((unit) => unit.folder === folder)) continue;
    try {
      addFolder(folder, { include: [], files: [], references: [] });
    } catch (error) {
      if (!(error instanceof SeqdocError)) throw error;
    }
  }
  return units;
}

function configError(root: string, { file, start, messageText }: ts.Diagnostic, fallback: string): SeqdocError {
  const line = file && start !== undefined ? file.getLineAndCharacterOfPosition(start).line + 1 : undefined;
  const reason = ts.flattenDiagnosticMessageText(messageText, " ").replaceAll(`${root}/`, "");
  return new SeqdocError(reason, { file: relativePath(root, path.resolve(root, file?.fileName ?? fallback)), line });
}
