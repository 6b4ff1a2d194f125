// `npm run compile` replaces this module with its value, since hashing all the modules would take a tenth of a run in
// which nothing changed.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { hashOf } from "../base/files.js";
import { VERSION } from "../base/package.js";

const folder = fileURLToPath(new URL("..", import.meta.url));
const modules = fs
  .readdirSync(folder, { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(path.extname(import.meta.url)))
  .sort();

/** Identifies a build of seqdoc. It differs between two builds of one version, but not between two installs. */
export const BUILD_ID =
  VERSION + hashOf(Buffer.concat(modules.map((file) => fs.readFileSync(path.join(folder, file)))));
