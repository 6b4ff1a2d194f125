// SEQDOC_PROGRAMS=10000 runs this at length, and SEQDOC_SEED says where to start.
import path from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { Project } from "../../src/project/project.js";
import { Sources } from "../../src/project/sources.js";
import { loadConfig } from "../../src/config/load.js";
import { analyse } from "../../src/engine/analyse.js";
import { isPath } from "../support/paths.js";
import { randomProgram, seeded } from "../support/programs.js";
import { makeProject } from "../support/project.js";
import { watchProgram } from "../support/record.js";

const BATCH = 50;
const RUNS = 12;
const first = Number(process.env.SEQDOC_SEED ?? 0);
const starts = Array.from(
  { length: Number(process.env.SEQDOC_PROGRAMS ?? 50) / BATCH },
  (_, batch) => first + batch * BATCH,
);

afterEach(() => vi.restoreAllMocks());

test.each(starts)("every run of the programs from seed %i is a path through the flow", async (start) => {
  const seeds = Array.from({ length: BATCH }, (_, index) => start + index);
  const { root } = makeProject(Object.fromEntries(seeds.map((seed) => [`p${seed}.ts`, randomProgram(seed)])));
  const analysis = analyse(new Project(new Sources(loadConfig(root))));
  const faults = [];
  let unfollowed = 0;
  for (const seed of seeds) {
    const { flow, hitLimit } = analysis.flow(`p${seed}.ts#main`, { depth: 99, detail: "all" }, false);
    if (hitLimit || /"(unknown|recursive)":true/.test(JSON.stringify(flow))) unfollowed++;
    const program = watchProgram(path.join(root, `p${seed}.ts`));
    const { main } = program.load();
    vi.spyOn(Math, "random").mockImplementation(seeded(seed));
    for (let run = 0; run < RUNS; run++) {
      const { calls, error } = await program.during(main);
      expect(error?.constructor ?? Error).toBe(Error);
      if (isPath(flow.steps, calls.slice(1), program.watched, { opaque: true })) continue;
      faults.push(`seed ${seed}: ${calls.join(" ")}`);
      break;
    }
  }
  expect(faults).toEqual([]);
  expect(unfollowed).toBeLessThan(0.1 * BATCH);
});
