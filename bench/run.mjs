// Times whole processes side by side.
//
//   npm run bench -- [kubelet] [scale] [--rounds 5] [--large path/to/package]
import os from "node:os";
import { parseArgs } from "node:util";
import { benchKubelet } from "./kubelet.mjs";
import { benchLarge, benchScale } from "./scale.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: "string", default: "5" }, large: { type: "string" } },
});
const parts = positionals.length > 0 || values.large ? positionals : ["kubelet", "scale"];
const rounds = Number(values.rounds);

console.log(
  `${os.availableParallelism()} cores of ${os.cpus()[0].model}, Node.js ${process.versions.node}, medians of ${rounds} rounds\n`,
);
console.log("| Job | seqdoc | Against | Ratio | Target |\n|---|---|---|---|---|");
if (parts.includes("kubelet")) await benchKubelet(rounds);
if (parts.includes("scale")) benchScale(Math.min(rounds, 3));
if (values.large) benchLarge(values.large);
