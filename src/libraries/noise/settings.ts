import type { Expression, PackageValue } from "../code.js";
import type { Library } from "../model.js";

export const settings: Library = {
  name: "Settings",
  family: "Noise",
  packages: [
    "dotenv",
    "dotenv-expand",
    "config",
    "convict",
    "envalid",
    "env-var",
    "next-runtime-env",
    "@nestjs/config",
    "@t3-oss/*",
  ],
  rows: [{ methods: "*", noise: true }],
};

function keyOf({ package: name, path, calls, libraries }: PackageValue): string | undefined {
  if (name === "node:process") return /^env\.(\w+)$/.exec(path)?.[1];
  if (!libraries.includes(settings)) return undefined;
  const lookUp = calls.findLast((call) => /^get(OrThrow)?$/.test(call.name));
  if (!lookUp) return /\(\)\.(\w+)$/.exec(path)?.[1];
  // A member of what is looked up is another setting.
  return path.endsWith(")") ? lookUp.argument(0).constant() : undefined;
}

/** The one environment variable or key of the settings that a value is read from. */
export function settingName(given: Expression): string | undefined {
  const keys = new Set(given.isOfPackages() ? given.origins().map(keyOf) : []);
  return keys.size === 1 ? [...keys][0] : undefined;
}
