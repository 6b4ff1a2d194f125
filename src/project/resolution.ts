// The compiler's own module resolution, on a disk where links are in place and each build's output is its source.
import path from "node:path";
import { remember } from "../base/collections.js";
import { foldersUp } from "../base/files.js";
import { ts } from "../syntax/compiler.js";
import type { Outputs } from "./built.js";
import type { Disk } from "./disk.js";
import { packageNameOf } from "./imports.js";
import type { Links } from "./links.js";
import type { Unit } from "./tsconfig.js";

export const LENIENT: ts.CompilerOptions = {
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  resolveJsonModule: false,
  allowJs: true,
};

export type ResolutionHost = Required<
  Pick<ts.ModuleResolutionHost, "fileExists" | "readFile" | "realpath" | "directoryExists">
>;

export interface Resolution {
  host: ResolutionHost;
  resolve(specifier: string, importer: string, unit: Unit | undefined, isRequired: boolean): string | undefined;
}

export function createResolution(disk: Disk, linked: Links, outputs: Outputs): Resolution {
  const exists = new Map<string, boolean>();
  const host: ResolutionHost = {
    fileExists: (file) =>
      remember(exists, file, () => disk.isFile(linked(file)) || outputs.sourceOf(linked(file)) !== undefined),
    readFile: (file) => disk.read(linked(file)),
    realpath: (file) => disk.realPath(linked(file)),
    directoryExists: (folder) =>
      remember(
        exists,
        `${folder}/`,
        () =>
          /\/node_modules(\/@[^/]+)?\/?$/.test(folder) ||
          disk.isFolder(linked(folder)) ||
          outputs.holds(`${linked(folder)}/`),
      ),
  };
  const settings = new Map<Unit | undefined, { options: ts.CompilerOptions; cache: ts.ModuleResolutionCache }[]>();

  function resolve(
    specifier: string,
    importer: string,
    unit: Unit | undefined,
    isRequired: boolean,
  ): string | undefined {
    // Most imports are of this form, and the compiler takes many times as long to say the same.
    if (/^\.\.?\/(.*\/)?[^./]+$/.test(specifier) && !unit?.options.moduleSuffixes) {
      const stem = path.posix.join(importer, "..", specifier);
      const file = [`${stem}.ts`, `${stem}.tsx`].find((each) => disk.isFile(each));
      if (file && !outputs.holds(file)) return file;
    }
    // The bundler's rules accept what any of the others do, but for a path that `exports` hides.
    const [exported, hidden] = remember(settings, unit, () =>
      [true, false].map((resolvePackageJsonExports) => {
        const customConditions = conditionsOf(unit?.options ?? {});
        const options = { ...unit?.options, ...LENIENT, customConditions, resolvePackageJsonExports };
        return { options, cache: ts.createModuleResolutionCache("/", (name) => name, options) };
      }),
    );
    const attempt = ({ options, cache } = exported!, requires = isRequired): string | undefined => {
      const mode = requires ? ts.ModuleKind.CommonJS : ts.ModuleKind.ESNext;
      return ts.resolveModuleName(specifier, importer, options, host, cache, undefined, mode).resolvedModule
        ?.resolvedFileName;
    };
    const name = packageNameOf(specifier);
    const mayHaveConditions = (): boolean =>
      name !== undefined && (name.startsWith("#") || isInstalled(host, name, importer));
    const found = attempt() ?? (mayHaveConditions() ? (attempt(exported, !isRequired) ?? attempt(hidden)) : undefined);
    return found && (outputs.sourceOf(linked(found)) ?? linked(found));
  }
  return { host, resolve };
}

export function isInstalled(host: ResolutionHost, name: string, importer: string): boolean {
  return [...foldersUp(path.posix.dirname(importer))].some((folder) =>
    host.directoryExists(path.posix.join(folder, "node_modules", name)),
  );
}

/** Node.js runs the code, unless its tsconfig says that a bundler does. */
function conditionsOf({ module, moduleResolution, customConditions = [] }: ts.CompilerOptions): string[] {
  const isBundled = moduleResolution === ts.ModuleResolutionKind.Bundler || module === ts.ModuleKind.Preserve;
  return isBundled && module !== ts.ModuleKind.CommonJS ? customConditions : ["node", ...customConditions];
}
