import fs from "node:fs";
import { fileURLToPath } from "node:url";

/** The path of a file that ships with seqdoc. */
export function shippedFile(name: string): string {
  return fileURLToPath(new URL(`../../${name}`, import.meta.url));
}

export const VERSION: string = JSON.parse(fs.readFileSync(shippedFile("package.json"), "utf8")).version;

export const CONFIG_FILE = "seqdoc.yaml";
