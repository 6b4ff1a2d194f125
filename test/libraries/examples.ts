// Fixtures that state their own flows: a comment right above a function lists the calls that matter in it.
import fs from "node:fs";
import path from "node:path";
import { allCalls } from "../../src/flow/model.js";
import { trace } from "../../src/index.js";
import { makeProject } from "../support/project.js";

export const TSCONFIG = JSON.stringify({
  compilerOptions: {
    strict: true,
    lib: ["esnext"],
    types: [],
    module: "esnext",
    moduleResolution: "bundler",
    jsx: "preserve",
    experimentalDecorators: true,
    skipLibCheck: true,
  },
});

/** Effects with their action, the project's own functions, and what is unknown. Other calls leave their inside. */
export function outline(steps) {
  const parts = steps.flatMap((step) => {
    const inside = outline(step.steps ?? step.branches?.flatMap((branch) => branch.steps) ?? []);
    if (step.kind !== "call" || (step.external && !step.effect)) return inside || [];
    const words = [
      step.effect?.action,
      step.via === "hop" && "hop",
      step.label,
      step.unknown && "?",
      step.recursive && "again",
    ];
    return words.filter(Boolean).join(" ") + (inside && `(${inside})`);
  });
  return parts.join(", ");
}

export function fixtureFiles(name) {
  const folder = path.join(import.meta.dirname, "fixtures", name);
  return Object.fromEntries(
    fs.readdirSync(folder).map((file) => [file, fs.readFileSync(path.join(folder, file), "utf8")]),
  );
}

export async function flowOf(files, entry, { isInstalled = false } = {}) {
  const { root } = makeProject({ ...files, "tsconfig.json": TSCONFIG });
  if (isInstalled) fs.symlinkSync(path.join(import.meta.dirname, "node_modules"), path.join(root, "node_modules"));
  return (await trace(entry, { root, cache: false, view: { detail: "all", depth: 9 } })).flow;
}

function examplesIn(file, text) {
  const stated = /^( *)\/\/ (.*)\n *(?:export )?(?:async )?(?:function )?(\w+)\(/gm;
  return [...text.matchAll(stated)].map(({ 1: indent, 2: expected, 3: name, index }) => {
    const owner = indent ? [...text.slice(0, index).matchAll(/class (\w+)/g)].at(-1)[1] : undefined;
    return { file, owner, name, expected: expected === "nothing" ? "" : expected };
  });
}

/** Traces all examples of a folder of `fixtures` as one flow, so that the packages' types are read once. */
export async function traceExamples(name, { isInstalled = false } = {}) {
  const files = fixtureFiles(name);
  const examples = Object.entries(files).flatMap(([file, text]) => examplesIn(file, text));
  const imports = examples.map(({ file }, index) => `import * as m${index} from "./${file.replace(/\.tsx?$/, "")}";`);
  const calls = examples.map(
    ({ owner, name }, index) => `${owner ? `(given[0] as m${index}.${owner})` : `m${index}`}.${name}(...given);`,
  );
  const main = `${imports.join("\n")}\nexport function everything(...given: any[]) {\n${calls.join("\n")}\n}`;
  const flow = await flowOf({ ...files, "everything.ts": main }, "everything", { isInstalled });
  const byName = (value) =>
    Object.fromEntries(examples.map((each, index) => [`${each.file} ${each.name}`, value(each, index)]));
  return {
    expected: byName(({ expected }) => expected),
    drawn: byName((_, index) => outline(flow.steps[index].steps)),
    calls: allCalls(flow.steps),
    stepsOf: (name) => flow.steps[examples.findIndex((each) => each.name === name)].steps,
  };
}
