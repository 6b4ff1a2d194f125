// Plays random histories. SEQDOC_HISTORIES sets how many.
import { expect, test } from "vitest";
import { linksOf, makeRepository } from "../support/git.js";
import { seeded } from "../support/programs.js";

const CALLEES = ["alpha", "beta", "gamma", "delta", "omega"];
const seeds = Array.from({ length: Number(process.env.SEQDOC_HISTORIES ?? 3) }, (_, seed) => seed);

/** The calls of `main`, read from the source and from the page by means that share nothing with seqdoc. */
const inCode = (repository) => [...repository.read("main.ts").matchAll(/^\s+(\w+)\(\)/gm)].map(([, name]) => name);
const onPage = (repository) =>
  [...repository.read("README.md").matchAll(/->>\w+: (\w+)(?: ×(\d+))?/g)].flatMap(([, name, times]) =>
    Array(Number(times ?? 1)).fill(name),
  );

test.each(seeds)("the gate is never wrong in history %i", async (seed) => {
  const random = seeded(seed);
  const pick = (options) => options[Math.floor(random() * options.length)];
  const repository = makeRepository({
    "main.ts": `${CALLEES.map((name) => `function ${name}() {}\n`).join("")}export function main() {\n  alpha();\n  beta();\n}\n`,
    "README.md": 'See [main](# "code:main").\n\n<!-- seqdoc main -->\n',
  });
  await repository.build();
  const editLines = (change) => {
    const lines = repository.read("main.ts").split("\n");
    change(lines, pick(lines.flatMap((line, at) => (/^\s+\w+\(\)/.test(line) ? [at] : []))));
    repository.write({ "main.ts": lines.join("\n") });
  };
  const actions = [
    () => editLines((lines, at) => lines.splice(at, 0, `  ${pick(CALLEES)}();`)),
    () => editLines((lines, at) => inCode(repository).length > 1 && lines.splice(at, 1)),
    () => editLines((lines, at) => (lines[at] = `  ${pick(CALLEES)}();`)),
    () => editLines((lines, at) => lines.splice(pick([0, at]), 0, "// moved", "")),
    () => editLines((lines, at) => (lines[at] = `\t${lines[at].trim().replace(";", "")}`)),
    () => repository.commit(),
    () => repository.git("switch", "-c", `branch${Math.floor(random() * 1e9)}`),
    () => {
      // A squash merge: the branch's own commits never reach the remote.
      const squashed = repository.git(
        "commit-tree",
        `${repository.commit()}^{tree}`,
        "-p",
        "origin/main",
        "-m",
        "squash",
      );
      repository.git("switch", "-C", "main", squashed);
      repository.push();
    },
    async () => expect((await repository.build()).findings).toEqual([]),
    async () => expect((await repository.build({ repin: true })).findings).toEqual([]),
  ];

  for (let step = 0; step < 25; step++) {
    await pick(actions)();
    const passes = (await repository.findings()).length === 0;
    expect(passes).toBe(inCode(repository).join() === onPage(repository).join());
    if (passes) expect((await repository.build()).written).toEqual([]);
    const published = repository.git("rev-list", "origin/main");
    for (const { label, ref, opens } of linksOf(repository, "README.md").filter((link) => link.ref !== "HEAD")) {
      expect(opens).toContain(`${label}(`);
      expect(published).toContain(ref);
    }
  }
  const withGit = await repository.findings();
  expect(await repository.write({ ".git": undefined }).findings({ cache: false })).toEqual(withGit);
});
