// Traces every function of real packages that ship their source, reports what could not be followed, and holds each
// printed story against the flow that it was cut from.
//
//   node bench/sweep.mjs [package...] [--unknown]     --unknown lists the calls with no known target
//   node bench/sweep.mjs --routes <folder...>         Holds the stories of each project's routes, jobs and listeners,
//                                                     and counts those that break a rule of docs/story.md
//   --every 10                                        Takes only each tenth
import path from "node:path";
import { parseArgs } from "node:util";
import { Sources } from "../dist/project/sources.js";
import { loadConfig } from "../dist/config/load.js";
import { diagramOf } from "../dist/formats/mermaid.js";
import { renderSvg } from "../dist/formats/svg.js";
import { Project } from "../dist/project/project.js";
import { codeFor, sharedCodeFor } from "../dist/dispatch/symbols/entries.js";
import { namedFunctions } from "../dist/dispatch/symbols/lookup.js";
import { expandFlow } from "../dist/flow/expand.js";
import { allCalls } from "../dist/flow/model.js";
import { footprintOf } from "../dist/graph/footprint.js";
import { CallGraph } from "../dist/graph/graph.js";
import { draw } from "../dist/diagram/draw.js";
import { sizeOf } from "../dist/diagram/drawing.js";
import { suggestEntries } from "../dist/dispatch/symbols/suggestions.js";
import { printCondition } from "../dist/flow/conditions.js";
import { explore } from "../dist/flow/story/explore.js";
import { tellStory } from "../dist/flow/story/tell.js";
import { disagreement } from "../test/support/pictures/story.mjs";

const options = { unknown: { type: "boolean" }, routes: { type: "boolean" }, every: { type: "string", default: "1" } };
const { values, positionals } = parseArgs({ allowPositionals: true, options });
const root = path.resolve(import.meta.dirname, "..");

function packageEntries(name) {
  const sources = [{ root: path.resolve(root, "node_modules", name), include: ["src/**/*.ts"] }];
  const project = new Project(new Sources({ ...loadConfig(root), sources, view: {} }));
  return { project, entries: namedFunctions(project) };
}

function routeEntries(folder) {
  const project = new Project(new Sources(loadConfig(path.resolve(folder))));
  const all = suggestEntries(project);
  const started = all.filter(({ kind }) => kind !== "function");
  // A front end has no routes, so the functions that `list` suggests stand in.
  return { project, entries: started.length > 0 ? started : all };
}

/** The Mermaid of an entry's default story, and what it says that its flow does not. */
function holdStory(code, entry) {
  const explored = explore(code, entry, {}, {});
  let [mermaid, story] = [];
  const tell = () => {
    const { flow } = tellStory(explored, {}, { sizeOf: (each) => sizeOf(draw(each)) });
    ({ mermaid } = diagramOf(flow));
    story = flow;
    return { flow, mermaid };
  };
  const fault = disagreement(explored.flow, tell, printCondition);
  return { mermaid, fault, story };
}

/** Whether an entry's own code writes, by its footprint. What runs around it does not count. */
function writes(graph, entry) {
  const { footprint } = footprintOf(graph, entry, ({ call }) => call.via !== "around");
  return footprint.effects.some(({ action }) => action === "write");
}

/** The rules of docs/story.md that a story breaks. */
function brokenRules({ steps, participants }, mustWrite) {
  const calls = allCalls(steps);
  return [
    mustWrite && !calls.some(({ effect }) => effect?.action === "write") && "draws none of its writes",
    calls.filter(({ via }) => via === "around").length > 3 && "has over three arrows around the route",
    participants.some(({ label }) => /^(src|lib|server)$/.test(label)) && "has a lifeline that is no party",
  ].filter(Boolean);
}

for (const name of positionals.length > 0 ? positionals : ["@ngrok/webernetes", "rxjs", "zod", "puppeteer"]) {
  const { project, entries } = values.routes ? routeEntries(name) : packageEntries(name);
  const symbols = new Set(entries.filter((_, at) => at % Number(values.every) === 0).map(({ symbol }) => symbol));
  const disagreements = [];
  const [graph, shared] = [new CallGraph(), sharedCodeFor(project)];
  const broken = [];
  let [held, writing, messages] = [0, 0, 0];
  const sites = new Map();
  const failures = [];
  let slowest = { symbol: "none", time: 0 };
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
      const { mermaid, fault, story } = holdStory(code, entry);
      if (values.routes) {
        const mustWrite = writes(graph, shared.entry(symbol));
        writing += Number(mustWrite);
        messages += allCalls(story.steps).length;
        broken.push(...brokenRules(story, mustWrite).map((rule) => `${symbol} ${rule}`));
      }
      held++;
      if (fault) disagreements.push(`${symbol}: ${fault}`);
      await renderSvg(mermaid);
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
  console.log(`  ${disagreements.length} of ${held} stories disagree with their flows`);
  if (values.routes)
    console.log(
      `  ${writing} entries write, a story has ${(messages / held).toFixed(1)} calls, and ${broken.length} rules are broken`,
    );
  for (const each of broken) console.log(`  broken: ${each}`);
  for (const each of disagreements) console.log(`  disagrees: ${each}`);
  for (const failure of failures) console.log(`  failed: ${failure}`);
  if (values.unknown) for (const [key, { why }] of unknown) console.log(`  ${key.replace(/.*\/src\//, "")}: ${why}`);
  if (failures.length + disagreements.length > 0) process.exitCode = 1;
}
