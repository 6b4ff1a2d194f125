// Our own parsers either answer or raise a SeqdocError, whatever they are given. Inputs are valid ones with a few
// edits, and enough of them must reach an assertion.
import fc from "fast-check";
import { expect, test } from "vitest";
import { SeqdocError } from "../src/base/error.js";
import { loadConfig } from "../src/config/load.js";
import { compare } from "../src/diagram/changes.js";
import { drawChanges } from "../src/diagram/draw-changes.js";
import { sentencesOf } from "../src/diagram/sentences.js";
import { analyse } from "../src/engine/analyse.js";
import { fitForMermaid, parseMermaid } from "../src/formats/mermaid.js";
import { hostFor } from "../src/links/hosts.js";
import { parsePage } from "../src/pages/parse.js";
import { Project } from "../src/project/project.js";
import { Sources } from "../src/project/sources.js";
import { parseComment } from "../src/syntax/annotations/comment.js";
import { makeProject } from "./support/project.js";

const numRuns = Number(process.env.SEQDOC_FUZZ ?? 500);
const LEAST_HIT_RATE = 0.25;

/** One of `valid`, in which up to three spans are replaced by one of `pieces`, by any text, or by nothing. */
function mutated(valid, pieces) {
  const text = fc.oneof(
    { weight: 6, arbitrary: fc.constantFrom("", ...pieces) },
    { weight: 1, arbitrary: fc.string({ unit: "grapheme", maxLength: 3 }) },
  );
  const edit = fc.tuple(fc.nat(10_000), fc.nat(3), text);
  return fc.tuple(fc.constantFrom(...valid), fc.array(edit, { maxLength: 3 })).map(([start, edits]) =>
    edits.reduce((whole, [place, length, piece]) => {
      const letters = [...whole];
      return letters.toSpliced(place % (letters.length + 1), length, piece).join("");
    }, start),
  );
}

/** A run is a hit if it made an assertion. */
function fuzz(texts, use) {
  let hits = 0;
  const holds = (text) => {
    const before = expect.getState().assertionCalls;
    try {
      use(text);
    } catch (error) {
      if (!(error instanceof SeqdocError)) throw error;
    }
    if (expect.getState().assertionCalls > before) hits++;
  };
  fc.assert(fc.property(texts, holds), { seed: 1, numRuns });
  expect(hits / numRuns).toBeGreaterThan(LEAST_HIT_RATE);
}

const DIAGRAM = `sequenceDiagram
  autonumber
  participant p_a as A
  participant p_b as B
  p_a->>p_b: one
  activate p_b
  alt x #38; y
    %% x and y
    p_b-)p_a: two ×2
  else
    Note over p_b: throws if z
  end
  deactivate p_b
  p_b-->>p_a: three`;

test.each(["a.md", "a.mdx"])("markers and code links in %s", (file) => {
  const valid = [
    `<!-- seqdoc a -->\n\n\`\`\`mermaid\n${DIAGRAM}\n\`\`\`\n\n1. [one](a.ts#L1)\n\n<!-- /seqdoc -->\n[a](# "code:a")`,
    "> {/* seqdoc a { depth: 1 } */}\n\n1. [a](# \"code:a > b@2 ~abcd12\")\n\n[b]: # 'code:b'\n",
    "!!! note\n    <!-- seqdoc a\n    hide: [b]\n    -->\n\n[a](<a b> (code:a))\r\n",
    '<<<<<<< a\n[a](x "code:a ~abcd")\n=======\n[a](y "code:a ~efgh")\n>>>>>>> b\n',
  ];
  const pieces = [
    "\n",
    "\r\n",
    "> ",
    "- ",
    "    ",
    "{",
    "}",
    "&a ",
    "*a",
    "```",
    "-->",
    "<!--",
    '"',
    ")",
    "\\",
    "\u00A0",
  ];
  fuzz(mutated(valid, pieces), (text) => {
    const { regions, links } = parsePage(file, text);
    const spans = [...regions, ...links, ...links.map(({ tail }) => tail)].toSorted((a, b) => a.start - b.start);
    const offsets = [...spans.flatMap(({ start, end }) => [start, end]), text.length];
    if (spans.length > 0) expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
  });
});

test("symbols", () => {
  const { root } = makeProject({
    "a.ts":
      "export class A { b() {} #c() {} constructor() {} }\ndeclare const app: any;\napp.get('/', () => {});\napp.get('/', () => {});",
    "lib/a.ts": "export class A { b() {} }\nexport const o = { p: { q() {} } };",
  });
  const analysis = analyse(new Project(new Sources(loadConfig(root))));
  const valid = ["A.b", "a.ts#A.#c", "lib/a.ts#A.b", "A.constructor", "o.p.q", "get(/)", "a.ts#get(/)@2"];
  fuzz(mutated(valid, ["#", ".", "(", ")", "[", "]", "@", "1", "/", "\n", "__proto__"]), (symbol) => {
    for (const match of analysis.find(symbol, "entry").matches)
      expect(analysis.find(match.symbol, "entry").matches).toEqual([match]);
  });
});

test("annotations", () => {
  const valid = [
    "@seq label ask @seq reply",
    "Words.\n * @seq note over a, b:\n *   more words\r\n * @seq flow id Title",
  ];
  fuzz(mutated(valid, ["@seq", " ", ":", ",", "\n * ", "\r\n", "*"]), (text) => {
    const lines = text.split(/\r\n?|\n/);
    for (const { site } of parseComment(`/** ${text} */`, { file: "a.ts", line: 1 }))
      expect(lines[site.line - 1]).toContain("@seq");
  });
});

test("repository addresses", () => {
  const valid = [
    "acme/shop",
    "gitlab:acme/tools/shop#main",
    "git+https://user:secret@github.com/acme/shop.git",
    "git@gitlab.example.com:acme/shop.git",
    "https://bitbucket.org/acme/shop/src/main/",
  ];
  fuzz(mutated(valid, ["@", ":", "/", ".git", "#", "{", "}", "{path}", "(", " ", "%", "?", "[", "|"]), (address) => {
    const host = hostFor(address, undefined, "package.json");
    const place = { ref: "0123abc", path: "a b.ts", line: 1 };
    const url = host.address(place);
    expect(url).toMatch(/^https?:\/\/[^\s()<>]+$/);
    expect(new URL(url).password).toBe("");
    expect(host.parse(url)).toEqual(place);
  });
});

test("diagrams that were edited by hand", () => {
  const today = parseMermaid(DIAGRAM);
  const pieces = ["\n", "\nend\n", "\nalt ", "\nelse\n", "\nactivate p_a\n", "\ndeactivate p_a\n", "\n%% ", "#99999;"];
  fuzz(mutated([DIAGRAM], pieces), (text) => {
    const edited = parseMermaid(text);
    const comparison = compare(edited, today);
    const { mermaid } = fitForMermaid(drawChanges(edited, today, comparison, "p_a"));
    for (const { words } of sentencesOf(comparison)) expect(`${words}\n${mermaid}`).not.toMatch(/^\n|undefined/);
  });
});
