// Holds a printed picture against the real runs of a program of request-programs.ts.
import { graphOf } from "./graph.mjs";
import { strayPath } from "./paths.mjs";
import { readPicture } from "./read.mjs";

/** The shortest of the runs that is no path through the picture, in words. Undefined if all are paths. */
export function strayRun(mermaid, runs) {
  const drawn = new Set();
  // A run holds only requests, so every other arrow is passed over.
  const steps = JSON.parse(JSON.stringify(readPicture(mermaid)), (key, value) => {
    if (key !== "labels") return value;
    const names = value.flatMap((label) => /^POST \/([emc]+\d+)$/.exec(label)?.[1] ?? []);
    for (const name of names) drawn.add(name);
    return names;
  });
  const picture = graphOf(steps);
  for (const { input, events, ending } of runs.toSorted((a, b) => a.events.length - b.events.length)) {
    const path = strayPath(graphOf(stepsOf(events, ending, drawn)), picture, (test) => valueIn(input, test));
    if (path) return `${path.join(", ")} with ${JSON.stringify({ ...input.flags, ...input.kinds })}`;
  }
  return undefined;
}

function stepsOf(events, ending, drawn) {
  let hasFailed = false;
  const steps = events.flatMap(({ name, fails }) => {
    hasFailed ||= fails;
    const outcome = fails && !name?.includes("c") ? "fails" : "succeeds";
    const call = { kind: "call", labels: [name], isOptional: name?.startsWith("m"), outcome, steps: [] };
    // An error that was once made may be thrown again at any later point.
    return [...(drawn.has(name) ? [call] : []), ...(hasFailed ? [{ kind: "failure" }] : [])];
  });
  return [...steps, { kind: "exit", how: ending }];
}

function valueIn({ flags, kinds }, test) {
  const [, flag, kind, value] = /^input\.(?:flags\.(\w+)|kinds\.(\w+) === "(\w)")$/.exec(test) ?? [];
  return flag ? flags[flag] : kind ? kinds[kind] === value : undefined;
}
