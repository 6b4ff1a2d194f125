// `npm run compile` replaces this module by its value, since reading all the others is a tenth of an unchanged run.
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

/** Tells two builds of one version of seqdoc apart, but not two installs of one build. */
export const BUILD_ID =
  VERSION + hashOf(Buffer.concat(modules.map((file) => fs.readFileSync(path.join(folder, file)))));
