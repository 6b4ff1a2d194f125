// Maps a build's output files back to their sources, whether or not the build has run.
import { remember } from "../base/collections.js";
import type { Disk } from "./disk.js";
import type { Unit } from "./tsconfig.js";

const OUTPUT = /(\.d)?\.[cm]?[jt]sx?$/;
const TYPESCRIPT = [".ts", ".tsx", ".mts", ".cts"];
const JAVASCRIPT = [".js", ".jsx", ".mjs", ".cjs"];
/** The usual output folders of bundlers, which no tsconfig.json names. */
const USUAL_OUTPUT = /^\/(dist|lib|build|out)(\/(esm|es|cjs|mjs|types|src))?(?=\/)/;

export interface Outputs {
  /** Whether a build may write a file here. */
  holds(file: string): boolean;
  sourceOf(file: string): string | undefined;
}

export function createOutputs(
  disk: Disk,
  units: Unit[],
  packages: string[],
  isIgnored: (file: string) => boolean,
): Outputs {
  const declared = units.flatMap(({ folder, options }) =>
    [options.outDir, options.declarationDir].flatMap((output) =>
      output && output !== folder ? [{ output, sources: [options.rootDir ?? `${folder}/src`, folder] }] : [],
    ),
  );
  const folders = new Map<string, string[]>();
  /** The source folders for an output folder. The argument and the results end in a slash. */
  const sourceFolders = (built: string): string[] =>
    remember(folders, built, () => [
      ...declared
        .filter(({ output }) => built.startsWith(`${output}/`))
        .flatMap(({ output, sources }) => sources.map((folder) => folder + built.slice(output.length))),
      ...packages
        .filter((folder) => built.startsWith(`${folder}/`) && USUAL_OUTPUT.test(built.slice(folder.length)))
        .flatMap((folder) =>
          ["/src", ""].map((sources) => folder + built.slice(folder.length).replace(USUAL_OUTPUT, sources)),
        ),
    ]);
  function sourceStems(stem: string): string[] {
    const at = stem.lastIndexOf("/") + 1;
    return sourceFolders(stem.slice(0, at)).map((folder) => folder + stem.slice(at));
  }
  const first = (stems: string[], extensions: string[]): string | undefined =>
    stems.flatMap((stem) => extensions.map((end) => stem + end)).find((file) => disk.isFile(file));

  return {
    holds: (file) => sourceStems(file).length > 0,
    sourceOf(file) {
      if (!OUTPUT.test(file)) return undefined;
      const stem = file.replace(OUTPUT, "");
      const beside = /\.d\.[cm]?ts$/.test(file) && !file.includes("/node_modules/") ? [stem] : [];
      const stems = sourceStems(stem);
      const typed = first([...stems, ...beside], TYPESCRIPT);
      // A `.d.ts` file beside checked-in JavaScript is hand-written, so the JavaScript is the source.
      const plain = typed
        ? undefined
        : first([...stems.filter((each) => each.includes("/src/")), ...beside], JAVASCRIPT);
      return typed ?? (plain && !isIgnored(plain) ? plain : undefined);
    },
  };
}
