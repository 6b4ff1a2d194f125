import { CONFIG_FILE } from "../base/package.js";
import type { Config } from "../config/config.js";
import { isAmong, isPath } from "../base/library-names.js";
import type { Disk } from "./disk.js";
import { importsIn, packageNameOf } from "./imports.js";
import type { Paths } from "./paths.js";

/** Warns of names under `libraries` that match nothing, since a misspelling would silently disable the model. */
export function unusedModels(disk: Disk, config: Config, paths: Paths, files: string[]): string | undefined {
  const imports = (file: string, item: string): boolean =>
    importsIn(disk.source(file) ?? "").some(({ specifier }) =>
      isAmong(packageNameOf(specifier.replace(/^node:/, "")) ?? specifier, [item.replace(/^node:/, "")]),
    );
  const isUsed = (item: string): boolean =>
    isPath(item)
      ? files.some((file) => paths.externalName(file) === item) || disk.glob(disk.root, [item, `${item}/**`]).length > 0
      : item === "fetch" || files.some((file) => imports(file, item));
  const unused = (config.libraries ?? []).flatMap(({ packages }) => packages).filter((item) => !isUsed(item));
  const names = unused.map((item) => `\`${item}\``).join(", ");
  return names && `Nothing in the project is or imports ${names}, which \`libraries\` in ${CONFIG_FILE} names.`;
}
