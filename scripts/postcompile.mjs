// What the compiler leaves to do in `dist`.
import fs from "node:fs";
import { BUILD_ID } from "../dist/engine/build-id.js";

fs.writeFileSync("dist/engine/build-id.js", `export const BUILD_ID = ${JSON.stringify(BUILD_ID)};\n`);
fs.chmodSync("dist/cli/main.js", 0o755);
