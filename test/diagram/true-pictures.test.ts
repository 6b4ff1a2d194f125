// SEQDOC_PICTURES=1500 runs this at length, and SEQDOC_SEED says where to start.
import { expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.js";
import { draw } from "../../src/diagram/draw.js";
import { sizeOf } from "../../src/diagram/drawing.js";
import { codeFor } from "../../src/dispatch/symbols/entries.js";
import { flowOf } from "../../src/engine/flow-of.js";
import { printCondition } from "../../src/flow/conditions.js";
import { explore } from "../../src/flow/story/explore.js";
import { tellStory } from "../../src/flow/story/tell.js";
import { diagramOf } from "../../src/formats/mermaid.js";
import { Project } from "../../src/project/project.js";
import { Sources } from "../../src/project/sources.js";
import { strayRun } from "../support/pictures/run.mjs";
import { disagreement } from "../support/pictures/story.mjs";
import { randomProgram, seeded } from "../support/programs.js";
import { makeProject } from "../support/project.js";
import { requestProgram, runnerOf } from "../support/request-programs.js";

const BATCH = 15;
const RUNS = 30;
const VIEWS = [
  {},
  { budget: 6 },
  { budget: 3 },
  { detail: "all", depth: 99 },
  { detail: "all", depth: 1 },
  { detail: "main", depth: 2 },
  { detail: "annotated" },
];
const first = Number(process.env.SEQDOC_SEED ?? 0);
const starts = Array.from(
  { length: Number(process.env.SEQDOC_PICTURES ?? BATCH) / BATCH },
  (_, at) => first + at * BATCH,
);

function batchOf(start, write) {
  const programs = Array.from({ length: BATCH }, (_, at) => ({ seed: start + at, source: write(start + at) }));
  const { root } = makeProject(Object.fromEntries(programs.map(({ seed, source }) => [`p${seed}.ts`, source])));
  return { programs, project: new Project(new Sources(loadConfig(root))) };
}

async function runsOf(source, seed) {
  const run = runnerOf(source, seeded(seed));
  const runs = [];
  while (runs.length < RUNS) runs.push(await run());
  return runs;
}

function storyFault(project, symbol, view, edit = (mermaid) => mermaid) {
  const code = codeFor(project);
  const explored = explore(code, code.entry(symbol), view, {});
  const tell = () => {
    const { flow } = tellStory(explored, view, { sizeOf: (each) => sizeOf(draw(each)) });
    return { flow, mermaid: edit(diagramOf(flow).mermaid) };
  };
  return disagreement(explored.flow, tell, printCondition);
}

test("both checks find a picture that was made false", async () => {
  const send = (name) => `await fetch("https://api.example/${name}", { method: "POST" });`;
  const source = `export async function main(input: any) {
    if (input.flags.f1) return;
    try { ${send("e2")} ${send("e3")} } catch {}
    ${send("e4")}
  }`;
  const project = new Project(new Sources(loadConfig(makeProject({ "main.ts": source }).root)));
  const runs = await runsOf(source, 1);
  const faultsAfter = (edit) => [
    strayRun(edit(diagramOf(flowOf(project, "main", {}).flow).mermaid), runs),
    storyFault(project, "main", {}, edit),
  ];
  const noPath = [expect.any(String), expect.stringContaining("has no path")];
  expect(faultsAfter((text) => text)).toEqual([undefined, undefined]);
  expect(faultsAfter((text) => text.replace(/^ *(critical|end).*/gm, ""))).toEqual(noPath);
  expect(faultsAfter((text) => text.replace("if input", "if !input"))).toEqual(noPath);
  expect(faultsAfter((text) => text.replace(/\/e([23])/g, (_, digit) => `/e${5 - digit}`))).toEqual(noPath);
  expect(faultsAfter((text) => text.replace(/.*\/e4.*/, "opt late\n$&\nend"))[1]).toMatch(/e4 always runs/);
});

test.each(starts)("every run of the programs from seed %i is a path through each of their pictures", async (start) => {
  const { programs, project } = batchOf(start, requestProgram);
  const faults = [];
  for (const { seed, source } of programs) {
    const runs = await runsOf(source, seed);
    for (const view of VIEWS) {
      const stray = strayRun(diagramOf(flowOf(project, `p${seed}.ts#main`, view).flow).mermaid, runs);
      if (stray) faults.push(`seed ${seed}, ${JSON.stringify(view)}: ${stray}`);
    }
  }
  expect(faults).toEqual([]);
});

test.each(starts.flatMap((start) => [requestProgram, randomProgram].map((write) => [write.name, start, write])))(
  "each story of %s from seed %i agrees with its flow",
  (_name, start, write) => {
    const { programs, project } = batchOf(start, write);
    const faults = programs.flatMap(({ seed }) =>
      [{}, { budget: 5 }].flatMap((view) => {
        const fault = storyFault(project, `p${seed}.ts#main`, view);
        return fault ? [`seed ${seed}, ${JSON.stringify(view)}: ${fault}`] : [];
      }),
    );
    expect(faults).toEqual([]);
  },
);
