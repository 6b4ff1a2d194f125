import type { LibraryCall, Search } from "../code.js";

/** Whether the package.json above a call depends on a version of its package that is older than `major`. */
export function isOlderThan(major: number, call: LibraryCall, search: Search): boolean {
  const manifest = search.files.textAbove(call.file(), ["package.json"])?.text ?? "";
  const [, range = ""] = manifest.split(`"${call.receiver.package}"`);
  return Number(/^\s*:\s*"[~^]?(\d+)/.exec(range)?.[1]) < major;
}
