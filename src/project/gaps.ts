// What is not there: packages that are not installed, tsconfigs that are not found, and imports that lead nowhere.
import path from "node:path";
import { plural } from "../base/words.js";
import type { Modules } from "./modules.js";
import { packageNameOf } from "./imports.js";
import { UNREAD, type Disk } from "./disk.js";
import { isInstalled } from "./resolution.js";
import type { FoundUnits } from "./units.js";
import { rangeOf } from "./workspaces.js";

/** Why an import leads to no file. */
export interface Unresolved {
  /** Whether it is meant to lead to the project's own code, and not to a package. */
  isOwn: boolean;
  /** What to do about it, as a sentence. */
  advice: string;
}

const MOST_NAMED = 3;

export function explainUnresolved(disk: Disk, modules: Modules, specifier: string, importer: string): Unresolved {
  const unit = modules.unitOf(importer);
  const isOwn = /^(\.|[@~]\/)/.test(specifier) || isAlias(specifier, unit?.options.paths);
  const extension = UNREAD.exec(specifier)?.[0];
  if (extension && isOwn)
    return { isOwn, advice: `seqdoc does not read ${extension} files. Move the code to a .ts file, or hide the call.` };
  const suffixes = specifier.startsWith(".") ? suffixesOf(disk, path.posix.join(importer, "..", specifier)) : [];
  if (suffixes.length > 0) {
    const example = JSON.stringify([suffixes[0], ""]);
    return {
      isOwn,
      advice: `It has a file for each of ${suffixes.join(", ")}. Choose with \`moduleSuffixes\` in the tsconfig, such as ${example}.`,
    };
  }
  const [base] = unit?.missing ?? [];
  if (base && !specifier.startsWith(".") && !isDeclared(disk, modules, specifier, importer))
    return {
      isOwn,
      advice: `${disk.relative(unit!.file ?? unit!.folder)} needs \`${base}\`, which is not there. Install or generate it.`,
    };
  return {
    isOwn,
    advice: isOwn ? "Correct the path, or generate the file." : `Install \`${packageNameOf(specifier) ?? specifier}\`.`,
  };
}

function isAlias(specifier: string, paths: Record<string, string[]> = {}): boolean {
  return Object.entries(paths).some(([pattern, targets]) => {
    const [start = "", end] = pattern.split("*");
    const matches = end === undefined ? specifier === start : start !== "" && specifier.startsWith(start);
    return matches && !String(targets).includes("node_modules");
  });
}

/** `.android` and `.ios`, where the folder has `vault.android.ts` and `vault.ios.ts` for `vault`. */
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

/** Whether an import that leads to no file is of a dependency that is not installed, and not of a style sheet in one. */
export function isNotInstalled(disk: Disk, modules: Modules, specifier: string, importer: string): boolean {
  return (
    isDeclared(disk, modules, specifier, importer) && !isInstalled(modules.host, packageNameOf(specifier)!, importer)
  );
}

/** All that is missing, in one line. */
export function describeGaps(
  { units, skipped, unread }: FoundUnits,
  packages: string[],
  fileCount: number,
): string | undefined {
  const bases = [...new Set(units.flatMap(({ missing, isRead }) => (isRead ? missing : [])))];
  // A few components in a docs site are not worth a warning on every run.
  const extensions = unread.length * 10 > fileCount ? [...new Set(unread.map((file) => path.extname(file)))] : [];
  const sentences = [
    packages.length > 0 && `Not installed: ${some(packages)}. Few calls need their types.`,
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
