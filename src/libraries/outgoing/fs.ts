import type { Library } from "../model.js";

const READS =
  "readFile readdir readlink realpath stat lstat access exists open opendir glob readJson readJSON pathExists";
const WRITES =
  "writeFile appendFile mkdir mkdtemp rm rmdir unlink rename copyFile cp chmod chown symlink link truncate utimes outputFile writeJson outputJson ensureDir emptyDir remove move copy";

function sync(names: string): string {
  return names.replace(/\w+/g, "$&Sync");
}

export const fs: Library = {
  name: "node:fs",
  family: "Outgoing",
  packages: ["node:fs", "fs-extra", "graceful-fs"],
  system: "files",
  rows: [
    { methods: READS, effect: "read" },
    { methods: WRITES, effect: "write" },
    { methods: `${sync(READS)} createReadStream`, effect: "read", isSync: true },
    { methods: `${sync(WRITES)} createWriteStream`, effect: "write", isSync: true },
  ],
};
