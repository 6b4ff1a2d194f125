import type { Library } from "../model.js";

const READS =
  "readFile readdir readlink realpath stat lstat fstat statfs read access exists open opendir glob readJson readJSON pathExists";
const WRITES =
  "write writeFile appendFile mkdir mkdtemp rm rmdir unlink rename copyFile cp chmod chown symlink link truncate utimes outputFile writeJson writeJSON outputJson ensureDir ensureFile mkdirp mkdirs emptyDir remove move copy";

function sync(names: string): string {
  return names.replace(/\w+/g, "$&Sync");
}

export const fs: Library = {
  name: "node:fs",
  family: "Outgoing",
  packages: ["node:fs", "fs-extra", "graceful-fs"],
  system: "files",
  data: /(?<!opendir\(\))\.#\d/,
  rows: [
    { methods: READS, effect: "read" },
    { methods: WRITES, effect: "write" },
    // What `open` gives is a handle, with methods of its own.
    { methods: "read readFile", on: /open\(\)$/, onResult: true, effect: "read" },
    { methods: "write writeFile appendFile truncate", on: /open\(\)$/, onResult: true, effect: "write" },
    { methods: `${sync(READS)} createReadStream`, effect: "read", isSync: true },
    { methods: `${sync(WRITES)} createWriteStream`, effect: "write", isSync: true },
  ],
};
