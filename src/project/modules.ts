// Resolves imports to sources, the same whether or not a workspace is installed or built.
import path from "node:path";
import { remember } from "../base/collections.js";
import type { Disk } from "./disk.js";
import { ts } from "../syntax/compiler.js";
import type { Unit } from "./units.js";

const OUTPUT = /(\.d)?\.[cm]?[jt]sx?$/;
const SOURCE_EXTENSIONS = [".ts", ".tsx", ".mts", ".cts"];
/** Where bundlers put what they build, when no tsconfig.json says. */
const USUAL_OUTPUT = /^\/(dist|lib|build|out)(\/(esm|es|cjs|mjs|types|src))?(?=\/)/;

type Resolver = (specifier: string, importer: string) => ts.ResolvedModuleFull | undefined;

export function createResolver(disk: Disk, units: Unit[], workspaces: Map<string, string>): Resolver {
  const packages = [...workspaces.values()];
  const outputs = units.flatMap(({ folder, options }) =>
    [options.outDir, options.declarationDir].flatMap((output) =>
      output && output !== folder ? [{ output, sources: [options.rootDir ?? `${folder}/src`, folder] }] : [],
    ),
  );

  function linked(file: string): string {
    const [, name, rest] = /^.*\/node_modules\/((?:@[^/]+\/)?[^/]+)(.*)$/.exec(file) ?? [];
    return workspaces.has(name ?? "") ? workspaces.get(name!)! + rest : file;
  }

  function sourceOf(file: string): string | undefined {
    if (!OUTPUT.test(file)) return undefined;
    const stem = file.replace(OUTPUT, "");
    const declared = outputs
      .filter(({ output }) => stem.startsWith(`${output}/`))
      .flatMap(({ output, sources }) => sources.map((folder) => folder + stem.slice(output.length)));
    const usual = packages
      .filter((folder) => stem.startsWith(`${folder}/`) && USUAL_OUTPUT.test(stem.slice(folder.length)))
      .flatMap((folder) =>
        ["/src", ""].map((sources) => folder + stem.slice(folder.length).replace(USUAL_OUTPUT, sources)),
      );
    const beside = file.endsWith(".d.ts") && !file.includes("/node_modules/") ? [stem] : [];
    const candidates = [...declared, ...usual, ...beside].flatMap((each) => SOURCE_EXTENSIONS.map((end) => each + end));
    return candidates.find((candidate) => disk.isFile(candidate));
  }

  const exists = new Map<string, boolean>();
  const host: ts.ModuleResolutionHost = {
    fileExists: (file) =>
      remember(exists, file, () => sourceOf(linked(file)) !== undefined || disk.isFile(linked(file))),
    readFile: (file) => disk.read(linked(file)),
    realpath: (file) => disk.realPath(linked(file)),
    directoryExists: (folder) =>
      packages.length > 0 ||
      outputs.some(({ output }) => `${folder}/`.startsWith(`${output}/`) || output.startsWith(`${folder}/`)) ||
      remember(exists, `${folder}/`, () => disk.isFolder(folder)),
  };

  const unitOfFile = new Map(units.toReversed().flatMap((unit) => unit.files.map((file) => [file, unit] as const)));
  const nearestFirst = units.toSorted((a, b) => b.folder.length - a.folder.length);
  const unitOf = (file: string): Unit | undefined =>
    unitOfFile.get(file) ?? nearestFirst.find(({ folder }) => file.startsWith(`${folder}/`));
  const attempts = new Map<Unit | undefined, { options: ts.CompilerOptions; cache: ts.ModuleResolutionCache }[]>();

  return (specifier, importer) => {
    const unit = importer.includes("/node_modules/") && !unitOfFile.has(importer) ? undefined : unitOf(importer);
    // The bundler's rules accept what any of the others do, but for a path that `exports` hides.
    const ways = remember(attempts, unit, () =>
      [true, false].map((resolvePackageJsonExports) => {
        const options = { ...unit?.options, ...LENIENT, resolvePackageJsonExports };
        return { options, cache: ts.createModuleResolutionCache("/", (name) => name, options) };
      }),
    );
    for (const { options, cache } of ways) {
      const found = ts.resolveModuleName(specifier, importer, options, host, cache).resolvedModule;
      if (!found) continue;
      const file = linked(found.resolvedFileName);
      const source = sourceOf(file);
      if (!source)
        return { ...found, resolvedFileName: file, isExternalLibraryImport: file.includes("/node_modules/") };
      return { resolvedFileName: source, extension: path.extname(source), isExternalLibraryImport: false };
    }
    return undefined;
  };
}

export const LENIENT: ts.CompilerOptions = {
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  resolveJsonModule: false,
};
