// Deno's import maps, and the members of its workspaces.
import path from "node:path";
import { remember } from "../base/collections.js";
import type { Disk } from "./disk.js";
import { readJsonc } from "./tsconfig.js";

interface DenoConfig {
  name?: string;
  exports?: string | Record<string, string>;
  imports?: Record<string, string>;
  importMap?: string;
  workspace?: string[] | { members?: string[] };
}

/** A specifier or a prefix of one, and its replacement: an absolute path or another specifier. */
type Mapping = [from: string, to: string];

/** Returns a function that maps a specifier through the `deno.json` files at and above a folder. */
export function createImportMaps(disk: Disk): (specifier: string, folder: string) => string {
  const configIn = (folder: string): DenoConfig =>
    ["deno.json", "deno.jsonc"].map((name) => readJsonc(disk, path.posix.join(folder, name))).find(Boolean) ?? {};

  function mappingsIn(folder: string): Mapping[] {
    const { imports, importMap, workspace } = configIn(folder);
    const mapFile = typeof importMap === "string" ? path.posix.join(folder, importMap) : undefined;
    const fromFile: DenoConfig | undefined = mapFile ? readJsonc(disk, mapFile) : undefined;
    const patterns = (Array.isArray(workspace) ? workspace : workspace?.members) ?? [];
    const members =
      patterns.length > 0
        ? disk.glob(
            folder,
            patterns.map((each) => path.posix.join(String(each), "deno.{json,jsonc}")),
          )
        : [];
    return [
      ...anchored(imports, folder),
      ...(mapFile ? anchored(fromFile?.imports, path.posix.dirname(mapFile)) : []),
      ...members.flatMap((file) => exportsOf(path.posix.join(folder, file, ".."))),
    ].sort(([a], [b]) => b.length - a.length);
  }

  function exportsOf(folder: string): Mapping[] {
    const { name, exports } = configIn(folder);
    const entries = name ? anchored(typeof exports === "string" ? { ".": exports } : exports, folder) : [];
    return entries.map(([from, to]) => [name + from.slice(1), to]);
  }

  const mappings = new Map<string, Mapping[]>();
  const mappingsFor = (folder: string): Mapping[] =>
    remember(mappings, folder, () => {
      const parent = path.posix.dirname(folder);
      return [...mappingsIn(folder), ...(parent === folder ? [] : mappingsFor(parent))];
    });

  return (specifier, folder) => {
    const [from = "", to = ""] =
      mappingsFor(folder).find(([key]) => key === specifier || specifier.startsWith(key.replace(/\/?$/, "/"))) ?? [];
    return to + specifier.slice(from.length);
  };
}

function anchored(map: Record<string, string> = {}, folder: string): Mapping[] {
  return Object.entries(map ?? {}).flatMap(([from, to]): Mapping[] =>
    typeof to === "string" ? [[from, to.startsWith(".") ? path.posix.join(folder, to) : to]] : [],
  );
}
