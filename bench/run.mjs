// Times whole processes side by side, and prints the figures of docs/performance.md.
//
//   npm run bench -- [kubelet] [scale] [--app folder]... [--whole folder]... [--large package] [--rounds 5] [--jobs pattern]
//
// --app and --whole take a checkout of an application, which is copied. --large takes an installed package that ships `src/`.
// --jobs keeps the rows whose words match, such as "trace|nothing changed".
import fs from "node:fs";
import os from "node:os";
import { parseArgs } from "node:util";
import { benchApplication } from "./application.mjs";
import { benchKubelet } from "./kubelet.mjs";
import { benchLarge, benchScale } from "./scale.mjs";
import { benchWhole } from "./whole.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "5" },
    jobs: { type: "string", default: "" },
    app: { type: "string", multiple: true, default: [] },
    whole: { type: "string", multiple: true, default: [] },
    large: { type: "string" },
  },
});
const hasFolder = values.large || values.app.length + values.whole.length > 0;
const parts = positionals.length > 0 || hasFolder ? positionals : ["kubelet", "scale"];
const options = { rounds: Number(values.rounds), wanted: new RegExp(values.jobs, "i") };

console.log(
  `${os.availableParallelism()} cores of ${os.cpus()[0].model}, Node.js ${process.versions.node}, medians of ${options.rounds} rounds`,
);
if (parts.includes("kubelet")) await benchKubelet(options);
for (const folder of values.app) await benchApplication(folder, options);
for (const folder of values.whole) await benchWhole(fs.realpathSync(folder), options);
if (values.large) await benchLarge(values.large, options);
if (parts.includes("scale")) await benchScale(options);
