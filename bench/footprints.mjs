// Holds the footprint of each route, job, listener and command against its flow at `detail: all`.
//
//   node bench/footprints.mjs <folder...> [--every 10]
import path from "node:path";
import { parseArgs } from "node:util";
import { allCalls } from "../dist/flow/model.js";
import { effectKey } from "../dist/graph/model.js";
import { list, trace } from "../dist/index.js";

const options = { every: { type: "string", default: "1" } };
const { values, positionals } = parseArgs({ allowPositionals: true, options });

const labelsByKey = (pairs) => new Map(pairs.map(([effect, label]) => [effectKey(effect, label), label]));
const lacking = (all, some) => [...all].filter(([key]) => !some.has(key)).map(([, label]) => label);

/** Up to its hops, and without its answers to the client. */
function effectsOf({ steps }) {
  const calls = allCalls(steps);
  const beyond = new Set(calls.flatMap((call) => (call.via === "hop" ? allCalls(call.steps) : [])));
  const own = calls.filter((call) => call.effect && call.effect.system !== "client" && !beyond.has(call));
  return labelsByKey(own.map(({ effect, label }) => [effect, label]));
}

for (const folder of positionals) {
  const root = path.resolve(folder);
  const { entries } = await list({ root, footprint: true });
  const counts = { equal: 0, differ: 0, cut: 0 };
  for (const { symbol, footprint } of entries.filter((_, at) => at % Number(values.every) === 0)) {
    const { flow, warnings } = await trace(symbol, { root, view: { detail: "all" }, format: "json" });
    const [drawn, found] = [effectsOf(flow), labelsByKey(footprint.effects.map((effect) => [effect, effect.label]))];
    // A flow that a limit folded has fewer effects than its entry.
    const isCut = warnings.some((warning) => warning.includes("folded"));
    const [missed, extra] = [lacking(drawn, found), isCut ? [] : lacking(found, drawn)];
    counts[missed.length + extra.length > 0 ? "differ" : isCut ? "cut" : "equal"]++;
    if (missed.length > 0) console.log(`  ${symbol}: only the flow has ${missed.join(", ")}`);
    if (extra.length > 0) console.log(`  ${symbol}: only the footprint has ${extra.join(", ")}`);
  }
  const unknown = entries.filter(({ footprint }) => footprint.unknown.length > 0).length;
  console.log(`${folder}: ${counts.equal} equal, ${counts.differ} differ, ${counts.cut} with a flow that was cut`);
  console.log(`  ${unknown} of ${entries.length} entries have an unknown call`);
  if (counts.differ > 0) process.exitCode = 1;
}
