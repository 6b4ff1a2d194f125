// Explains what is missing: tsconfigs that are not found, and imports that do not resolve.
import path from "node:path";
import { plural } from "../base/words.js";
import type { Modules } from "./modules.js";
import { packageNameOf } from "./imports.js";
import { UNREAD, type Disk } from "./disk.js";
import type { Paths } from "./paths.js";
import type { Unit } from "./tsconfig.js";
import type { FoundUnits } from "./units.js";
import { rangeOf } from "./workspaces.js";

/** Why an import of the project's own code does not resolve. */
export interface Unresolved {
  /** The name that `external` in the config gives to the import's target. */
  externalName?: string;
  /** The shown path of the target if it is a JSON file, which is not read as a source. */
  json?: string;
  /** What to do about it, as a sentence. */
  advice: string;
}

const MOST_NAMED = 3;
const ENDINGS = ["", ".ts", ".tsx", ".js", ".d.ts", "/index.ts", "/index.js"];

/** Explains an unresolved import of the project's own code. Packages are skipped, since they need not be installed. */
export function explainUnresolved(
  disk: Disk,
  { modules, paths }: { modules: Modules; paths: Paths },
  specifier: string,
  importer: string,
): Unresolved | undefined {
  const unit = modules.unitOf(importer);
  const stem = specifier.startsWith(".") ? path.posix.join(importer, "..", specifier) : aliased(specifier, unit);
  const isOwn = stem === undefined ? /^[@~]\//.test(specifier) : paths.isOwn(stem);
  if (!isOwn || isDeclared(disk, modules, specifier, importer)) return undefined;
  const meant = stem === undefined ? [] : ENDINGS.map((end) => stem.replace(/\.js$/, "") + end);
  const externalName = meant.map(paths.externalName).find(Boolean);
  const json = stem?.endsWith(".json") && paths.shown(stem);
  return { ...(externalName && { externalName }), ...(json && { json }), advice: advise() };

  function advise(): string {
    const extension = UNREAD.exec(specifier)?.[0];
    if (extension) return `seqdoc does not read ${extension} files. Move the code to a .ts file, or hide the call.`;
    const [base] = unit?.missing ?? [];
    if (base && stem === undefined)
      return `${disk.relative(unit!.file ?? unit!.folder)} needs \`${base}\`, which is not there. Install or generate it.`;
    if (meant.some((file) => file.endsWith(".ts") && paths.isIgnored(file)))
      return "Git ignores it. To follow its calls, name it under `sources`, and generate it in CI too.";
    const suffixes = stem === undefined ? [] : suffixesOf(disk, stem);
    if (suffixes.length === 0) return "Correct the path, or generate the file.";
    const example = JSON.stringify([suffixes[0], ""]);
    return `It has a file for each of ${suffixes.join(", ")}. Choose with \`moduleSuffixes\` in the tsconfig, such as ${example}.`;
  }
}

/** The path that an alias under `paths` stands for. */
function aliased(specifier: string, unit: Unit | undefined): string | undefined {
  const { paths = {}, baseUrl, pathsBasePath } = unit?.options ?? {};
  for (const [pattern, [target]] of Object.entries(paths)) {
    const [start = "", end] = pattern.split("*");
    if (target && (end === undefined ? specifier === start : start !== "" && specifier.startsWith(start)))
      return path.posix.resolve(
        String(baseUrl ?? pathsBasePath),
        target.replace("*", () => specifier.slice(start.length)),
      );
  }
  return undefined;
}

/** The platform suffixes of a module, such as `.android` and `.ios` for `vault.android.ts` and `vault.ios.ts`. */
function suffixesOf(disk: Disk, stem: string): string[] {
  const name = path.posix.basename(stem);
  const suffixes = disk
    .list(path.posix.dirname(stem))
    .files.filter((file) => file.startsWith(`${name}.`))
    .flatMap((file) => /^\.(?!(test|spec|stories|d)\.)\w+(?=\.\w+$)/.exec(file.slice(name.length))?.[0] ?? []);
  return [...new Set(suffixes)];
}

function isDeclared(disk: Disk, { manifestFor }: Modules, specifier: string, importer: string): boolean {
  const name = packageNameOf(specifier) ?? "";
  return [manifestFor(path.posix.dirname(importer)), manifestFor(disk.root)].some(
    (manifest) => rangeOf(manifest, name) !== undefined,
  );
}

/** Describes everything that is missing, in one line. */
export function describeGaps({ units, skipped, unread }: FoundUnits, fileCount: number): string | undefined {
  const bases = [...new Set(units.flatMap(({ missing, isRead }) => (isRead ? missing : [])))];
  // A few components in a docs site are not worth a warning on every run.
  const extensions = unread.length * 10 > fileCount ? [...new Set(unread.map((file) => path.extname(file)))] : [];
  const sentences = [
    bases.length > 0 && `Not found, so aliases may be missing: ${some(bases)}.`,
    skipped.length > 0 && `Passed over ${plural(skipped.length, "broken tsconfig")} (${skipped[0]}).`,
    extensions.length > 0 && `${extensions.join(" and ")} files are not read.`,
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}

function some(names: string[]): string {
  const named = names.slice(0, MOST_NAMED).map((name) => `\`${name}\``);
  return named.join(", ") + (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "");
}
