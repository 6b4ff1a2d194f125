// Traces every function of real packages that ship their source, and reports what could not be followed.
//
//   node bench/sweep.mjs [package...] [--unknown]     --unknown lists the calls with no known target
import path from "node:path";
import { parseArgs } from "node:util";
import { Sources } from "../dist/project/sources.js";
import { loadConfig } from "../dist/config/load.js";
import { diagramOf } from "../dist/formats/mermaid.js";
import { renderSvg } from "../dist/formats/svg.js";
import { Project } from "../dist/project/project.js";
import { codeFor } from "../dist/dispatch/symbols/entries.js";
import { namedFunctions } from "../dist/dispatch/symbols/lookup.js";
import { expandFlow } from "../dist/flow/expand.js";
import { flowOf } from "../dist/engine/flow-of.js";
import { allCalls } from "../dist/flow/model.js";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { unknown: { type: "boolean" } } });
const root = path.resolve(import.meta.dirname, "..");

for (const name of positionals.length > 0 ? positionals : ["@ngrok/webernetes", "rxjs", "zod", "puppeteer"]) {
  const sources = [{ root: path.resolve(root, "node_modules", name), include: ["src/**/*.ts"] }];
  const project = new Project(new Sources({ ...loadConfig(root), sources, view: {} }));
  const symbols = new Set(namedFunctions(project).map(({ symbol }) => symbol));
  const sites = new Map();
  const failures = [];
  let slowest = { time: 0 };
  const started = performance.now();

  for (const symbol of symbols) {
    const before = performance.now();
    try {
      const code = codeFor(project);
      const entry = code.entry(symbol);
      // Such as the default value of a parameter, which no page can name.
      if ("problem" in entry) continue;
      // Each call in the source counts once, as the function that makes it sees it: with no caller to go by.
      for (const call of allCalls(expandFlow(code, entry, { depth: 1, detail: "all" }, { explain: true }).flow.steps)) {
        const key = `${call.site.file}:${call.site.line} ${call.label}`;
        if (!call.external && !sites.get(key)?.unknown) sites.set(key, call);
      }
      await renderSvg(diagramOf(flowOf(project, symbol, {}).flow).mermaid);
    } catch (error) {
      failures.push(`${symbol}: ${error.stack.split("\n").slice(0, 4).join(" ")}`);
    }
    if (performance.now() - before > slowest.time) slowest = { symbol, time: performance.now() - before };
  }

  const unknown = [...sites].filter(([, call]) => call.unknown);
  const share = ((100 * unknown.length) / sites.size).toFixed(2);
  const seconds = (time) => (time / 1000).toFixed(1);
  console.log(
    `${name}: ${symbols.size} functions in ${seconds(performance.now() - started)} s, ${failures.length} failures`,
  );
  console.log(`  ${unknown.length} of ${sites.size} calls into its own code are unknown (${share}%)`);
  console.log(`  slowest: ${seconds(slowest.time)} s for ${path.basename(slowest.symbol)}`);
  for (const failure of failures) console.log(`  failed: ${failure}`);
  if (values.unknown) for (const [key, { why }] of unknown) console.log(`  ${key.replace(/.*\/src\//, "")}: ${why}`);
  if (failures.length > 0) process.exitCode = 1;
}
