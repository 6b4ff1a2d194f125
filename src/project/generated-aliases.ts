// The aliases that a framework writes into a tsconfig of its own on the first build.
import path from "node:path";
import { writtenPaths } from "../syntax/settings.js";
import type { Disk } from "./disk.js";

type Aliases = Record<string, string[]>;

/** Each framework, by the folder that it generates. `key` is where its config adds aliases. */
const FRAMEWORKS: Record<string, { config: string; key: string; aliases: Aliases }> = {
  ".svelte-kit": { config: "svelte.config", key: "kit.alias", aliases: { $lib: ["src/lib"], "$lib/*": ["src/lib/*"] } },
  ".nuxt": {
    config: "nuxt.config",
    key: "alias",
    aliases: {
      "~/*": ["app/*", "*"],
      "@/*": ["app/*", "*"],
      "~~/*": ["*"],
      "@@/*": ["*"],
      "#shared/*": ["shared/*"],
      "#server/*": ["server/*"],
    },
  },
};

/**
 * The aliases that the framework which owns the folder `generated` would write.
 * @param base The folder that the results are relative to.
 */
export function generatedAliases(disk: Disk, generated: string, base: string): Aliases | undefined {
  const framework = FRAMEWORKS[path.posix.basename(generated)];
  if (!framework) return undefined;
  const aliases: Aliases = {};
  const add = (name: string, folder: string, targets: string[]): void => {
    aliases[name] ??= targets.map((each) => path.posix.relative(base, path.posix.resolve(folder, each)) || ".");
  };
  const top = path.posix.dirname(generated);
  const layers = new Set([top]);
  for (const folder of layers) {
    const config = ["ts", "js", "mjs"].map((each) => disk.read(`${folder}/${framework.config}.${each}`)).find(Boolean);
    for (const { keys, path: written } of writtenPaths(config ?? "")) {
      if (keys.join(".") === "extends" && written.startsWith(".")) layers.add(path.posix.resolve(folder, written));
      // An alias whose target starts with another alias is skipped.
      if (keys.slice(0, -1).join(".") !== framework.key || /^[~@#$]/.test(written)) continue;
      const [name, target] = [keys.at(-1)!, written].map((each) => each.replace(/\/\*?$/, "")) as [string, string];
      const relative = `./${target}`;
      add(name, folder, [relative]);
      add(`${name}/*`, folder, [`${relative}/*`]);
    }
  }
  for (const [name, targets] of Object.entries(framework.aliases)) add(name, top, targets);
  return aliases;
}
