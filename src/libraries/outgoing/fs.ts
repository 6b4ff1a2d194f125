import type { LibraryCall } from "../code.js";
import type { Action, Library } from "../model.js";

const READS = `readFile readdir readlink realpath stat lstat fstat statfs read readv access exists opendir glob readJson
  readJSON pathExists openAsBlob`;
const WRITES = `write writev writeFile appendFile mkdir mkdtemp rm rmdir unlink rename copyFile cp chmod fchmod lchmod chown
  fchown lchown symlink link truncate ftruncate utimes futimes lutimes outputFile writeJson writeJSON outputJson outputJSON
  ensureDir ensureFile ensureLink ensureSymlink createFile createLink createSymlink mkdirp mkdirs emptyDir emptydir remove
  move copy`;

/** Opening a file for writing is a write, since it creates or empties the file. */
function opening(call: LibraryCall): Action {
  const flags = call.argument(1);
  if (!flags.isGiven() || flags.isFunction()) return "read";
  const text = flags.constant() ?? "";
  return /^(rs?|sr|0)$/.test(text) ? "read" : /^[a-z+]+$/.test(text) ? "write" : "unknown";
}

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
    { methods: "open", effect: opening },
    { methods: "openSync", effect: opening, isSync: true },
    // What `open` gives is a handle, with methods of its own.
    { methods: "read readv readFile readLines stat createReadStream", on: /open\(\)$/, onResult: true, effect: "read" },
    {
      methods: "write writev writeFile appendFile truncate chmod chown utimes createWriteStream",
      on: /open\(\)$/,
      onResult: true,
      effect: "write",
    },
    { methods: `${sync(READS)} createReadStream`, effect: "read", isSync: true },
    { methods: `${sync(WRITES)} createWriteStream`, effect: "write", isSync: true },
  ],
};
