// Plays random histories. SEQDOC_HISTORIES sets how many. The program is kept as data, which is the truth that
// findings and links are held to, by means that share nothing with seqdoc.
import { afterAll, expect, test } from "vitest";
import { check } from "../../src/index.js";
import { linksOf, makeRepository } from "../support/git.js";
import { seeded } from "../support/programs.js";

const LEAVES = ["alpha", "beta", "gamma", "omega"];
const seeds = Array.from({ length: Number(process.env.SEQDOC_HISTORIES ?? 3) }, (_, seed) => seed);
const PAGE = `See [main](# "code:main"), [LIMIT](# "code:LIMIT") and [followed](# "code:main > alpha@2").

<!-- seqdoc main { detail: all } -->
`;

/** A call's first argument tells it from all others. `main` may call `inner`. */
function sourceOf({ main, inner, limit, padding }) {
  const body = (calls) =>
    calls.map(({ name, id, when, more }) => `  ${when ? `if (${when}) ` : ""}${name}(${id}, ${more});\n`);
  return [
    "// moved\n".repeat(padding),
    `declare const hot: boolean, cold: boolean;\nexport const LIMIT = ${limit};\n`,
    ...LEAVES.map((name) => `function ${name}(_id: number, _more: number) {}\n`),
    "function inner(_id: number, _more: number) {\n",
    ...body(inner),
    "}\nexport function main() {\n",
    ...body(main),
    "}\n",
  ].join("");
}

/** Each call that a run may make, with its condition. */
const flowOf = ({ main, inner }) =>
  main.map(({ name, when }) => [name, when, name === "inner" ? inner.map((call) => [call.name, call.when]) : []]);

const CALL =
  /^`main` (?<head>now|now also|no longer) (?:calls|(?<some>makes (?:one|some) of its calls of)) `(?<name>\w+)`(?: before `(?<other>\w+)`)?(?: inside `(?<parent>\w+)`)?(?<direct> directly)?(?<rest>.*)$/;

/** Whether a finding's sentence is true of the two programs. A form that is not known here is not. */
function isTrue(sentence, before, after) {
  const [, from, to, within] =
    /^`main` has `(\w+)` renamed to `(\w+)`(?: inside `(\w+)`)?, or replaced by it$/.exec(sentence) ?? [];
  const { head, some, name = from, other, parent = within ?? "main", direct, rest } = CALL.exec(sentence)?.groups ?? {};
  const callsIn = (program, caller) =>
    caller === "main" || program.main.some((call) => call.name === caller) ? program[caller] : [];
  const count = (program, { called = name, inside = parent, ...only } = {}) =>
    callsIn(program, inside).filter((call) => call.name === called && (!("when" in only) || call.when === only.when))
      .length;
  const grew = (query) => count(after, query) > count(before, query);
  const shrank = (query) => count(after, query) < count(before, query);
  const reaches = (program) =>
    count(program) > 0 ||
    (parent === "main" && !direct && count(program, { called: "inner" }) * count(program, { inside: "inner" }) > 0);
  const precedes = (program, first, second) => {
    const names = program[parent].map((call) => call.name);
    return names.includes(first) && names.indexOf(first) < names.lastIndexOf(second);
  };
  if (from) return shrank() && grew({ called: to });
  if (!head) return /^`main` has changed in \d+ more places$/.test(sentence);
  if (other) return precedes(after, name, other) && precedes(before, other, name);
  const [one, two] = [...rest.matchAll(/`(\w+)`/g)].map(([, word]) => word);
  const moved = (when, was) => grew({ when }) && shrank({ when: was });
  const forms = {
    "now ": () => reaches(after) && !reaches(before),
    "now  when ``": () => !reaches(before) && grew({ when: one }),
    "now also  when ``": () => count(before) > 0 && grew({ when: one }),
    "now  more often": () => grew(),
    "now  less often": () => shrank(),
    "now  only when ``": () => moved(one, undefined) && (some || count(after, { when: one }) === count(after)),
    "now  not only when ``": () => moved(undefined, one),
    "now  when ``, not when ``": () => moved(one, two) && (some || count(after, { when: two }) === 0),
    "now , not inside ``": () =>
      grew() && (some || count(after, { inside: one }) * count(after, { called: one }) === 0),
    "now , not directly": () => grew() && (some || count(after, { inside: "main" }) === 0),
    "no longer ": () => reaches(before) && !reaches(after),
    "no longer , but does so through ``": () =>
      count(before) > 0 && count(after) === 0 && count(after, { inside: one }) > 0,
    "no longer  when ``": () => count(before, { when: one }) > 0 && count(after, { when: one }) === 0,
  };
  return Boolean(forms[`${head} ${rest.replace(/`\w+`/g, "``")}`]?.());
}

const held = { sentences: 0, links: 0 };
afterAll(() => expect(Math.min(held.sentences, held.links)).toBeGreaterThan(0));

test.each(seeds)("the gate is never wrong in history %i", async (seed) => {
  const random = seeded(seed);
  const pick = (options) => options[Math.floor(random() * options.length)];
  let ids = 0;
  const call = (name) => ({ name, id: ids++, more: 0, when: undefined });
  const program = {
    main: ["alpha", "inner", "beta", "alpha"].map(call),
    inner: ["gamma", "omega"].map(call),
    limit: 0,
    padding: 0,
  };
  const followed = program.main[3];
  const repository = makeRepository({ "main.ts": sourceOf(program), "README.md": PAGE });
  await repository.build();
  let built = structuredClone(program);

  /** Edits a random call. The one that the prose links is never removed or renamed. */
  const edit = (change) => () => {
    const calls = pick([program.main, program.main, program.inner]);
    const at = Math.floor(random() * calls.length);
    change(calls, at, pick(calls === program.main ? [...LEAVES, "inner"] : LEAVES));
  };
  const build = (options) => async () => {
    const { findings } = await repository.build(options);
    if (findings.length > 0) {
      // Where seqdoc cannot tell which call was meant, the author says.
      expect(findings).toMatchObject([{ rule: "symbol", line: 1 }]);
      const ordinal = program.main.filter(({ name }) => name === "alpha").indexOf(followed) + 1;
      repository.edit("README.md", /> alpha[^"]*/, `> alpha@${ordinal}`);
      expect((await repository.build(options)).findings).toEqual([]);
    }
    built = structuredClone(program);
  };
  const actions = [
    edit((calls, at, name) => calls.splice(at, 0, call(name))),
    edit((calls, at) => calls.splice(at, 0, call("alpha"))),
    edit((calls, at) => calls.length > 1 && calls[at] !== followed && calls.splice(at, 1)),
    edit((calls, at, name) => calls[at] !== followed && (calls[at] = call(name))),
    edit((calls, at) => calls.push(...calls.splice(at, 1))),
    edit((calls, at) => (calls[at].when = pick([undefined, "hot", "cold"]))),
    edit((calls, at) => calls[at].more++),
    () => program.padding++,
    () => (program.limit += Number(random() < 0.5)),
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
    build(),
    build(),
    build(),
    build({ repin: true }),
  ];

  for (let step = 0; step < 25; step++) {
    await pick(actions)();
    repository.write({ "main.ts": sourceOf(program) });
    const { findings } = await check({ root: repository.root });
    const sentences = findings
      .filter(({ rule }) => rule === "diagram")
      .map(({ message }) => message.replace(/( \(main.ts:\d+\))?\. Run .*/, ""));
    const history = `from ${JSON.stringify(flowOf(built))}\nto   ${JSON.stringify(flowOf(program))}`;
    expect(sentences.length > 0, history).toBe(JSON.stringify(flowOf(built)) !== JSON.stringify(flowOf(program)));
    for (const sentence of sentences)
      expect.soft(isTrue(sentence, built, program), `${sentence}\n${history}`).toBe(true);
    held.sentences += sentences.length;
    if (findings.length > 0) continue;

    expect((await repository.build()).written).toEqual([]);
    const ordinal = Number(/> alpha(?:@(\d+))?/.exec(repository.read("README.md"))[1] ?? 1);
    expect(program.main.filter(({ name }) => name === "alpha")[ordinal - 1]).toBe(followed);
    const published = repository.git("rev-list", "origin/main");
    const named = { LIMIT: `LIMIT = ${program.limit};`, followed: `alpha(${followed.id},` };
    for (const { label, ref, opens } of linksOf(repository, "README.md").filter((link) => link.ref !== "HEAD")) {
      expect(opens).toContain(named[label] ?? `${label}(`);
      expect(published).toContain(ref);
      held.links++;
    }
  }
  const withGit = await repository.findings();
  expect(await repository.write({ ".git": undefined }).findings({ cache: false })).toEqual(withGit);
});
