// Reads and writes the cache's files. A file that is damaged or from another build of seqdoc counts as missing.
import fs from "node:fs";
import path from "node:path";
import { hashOf } from "../base/files.js";
import { BUILD_ID } from "./build-id.js";

export const CACHE_FOLDER = "node_modules/.cache/seqdoc";

export interface Store<Value> {
  read(): Value | undefined;
  write(value: Value): Promise<void>;
}

/** @param stamp A key for what the value depends on. A value that was written with another stamp is not read. */
export function storeFor<Value>(root: string, name: string, stamp: string): Store<Value> {
  const file = path.join(root, CACHE_FOLDER, `${name}.json`);
  const digestOf = (json: string | Buffer): string => hashOf(BUILD_ID + stamp + hashOf(json));
  return {
    read() {
      try {
        const bytes = fs.readFileSync(file);
        const json = bytes.subarray(bytes.indexOf("\n") + 1);
        return String(bytes.subarray(0, bytes.indexOf("\n"))) === digestOf(json) ? JSON.parse(String(json)) : undefined;
      } catch {
        return undefined;
      }
    },
    async write(value) {
      const json = JSON.stringify(value);
      const { default: writeAtomically } = await import("write-file-atomic");
      try {
        fs.mkdirSync(path.dirname(file), { recursive: true });
        fs.writeFileSync(path.join(path.dirname(file), ".gitignore"), "*\n");
        writeAtomically.sync(file, `${digestOf(json)}\n${json}`, { fsync: false });
      } catch {
        // Ignore the error, since a missing cache only makes the next run slower.
      }
    },
  };
}
