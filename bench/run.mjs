// Times whole processes side by side, and prints the tables of docs/performance.md.
//
//   npm run bench -- [kubelet] [scale] [--app folder]... [--large package] [--rounds 5] [--jobs pattern]
//
// --app takes a checkout of an application, which is copied. --large takes an installed package that ships `src/`.
// --jobs keeps the rows whose words match, such as "trace|nothing changed".
import os from "node:os";
import { parseArgs } from "node:util";
import { benchApplication } from "./application.mjs";
import { benchKubelet } from "./kubelet.mjs";
import { benchLarge, benchScale } from "./scale.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "5" },
    jobs: { type: "string", default: "" },
    app: { type: "string", multiple: true, default: [] },
    large: { type: "string" },
  },
});
const parts = positionals.length > 0 || values.large || values.app.length > 0 ? positionals : ["kubelet", "scale"];
const options = { rounds: Number(values.rounds), wanted: new RegExp(values.jobs, "i") };

console.log(
  `${os.availableParallelism()} cores of ${os.cpus()[0].model}, Node.js ${process.versions.node}, medians of ${options.rounds} rounds`,
);
if (parts.includes("kubelet")) await benchKubelet(options);
for (const folder of values.app) await benchApplication(folder, options);
if (values.large) await benchLarge(values.large, options);
if (parts.includes("scale")) await benchScale(options);
