// Our own parsers either answer or raise a SeqdocError, whatever they are given.
import fc from "fast-check";
import { expect, test } from "vitest";
import { SeqdocError } from "../src/base/error.js";
import { Project } from "../src/project/project.js";
import { Sources } from "../src/project/sources.js";
import { loadConfig } from "../src/config/load.js";
import { describeChanges, drawChanges } from "../src/diagram/changes.js";
import { fitForMermaid, parseMermaid } from "../src/formats/mermaid.js";
import { analyse } from "../src/engine/analyse.js";
import { parseComment } from "../src/syntax/annotations/comment.js";
import { hostFor } from "../src/links/hosts.js";
import { parsePage } from "../src/pages/parse.js";
import { makeProject } from "./support/project.js";

const numRuns = Number(process.env.SEQDOC_FUZZ ?? 500);
const madeOf = (...pieces) =>
  fc
    .array(
      fc.oneof(
        { weight: 8, arbitrary: fc.constantFrom(...pieces) },
        { weight: 1, arbitrary: fc.string({ unit: "grapheme", maxLength: 3 }) },
      ),
      { maxLength: 25, size: "max" },
    )
    .map((parts) => parts.join(""));

function fuzz(texts, use) {
  const holds = (text) => {
    try {
      use(text);
    } catch (error) {
      if (!(error instanceof SeqdocError)) throw error;
    }
  };
  fc.assert(fc.property(texts, holds), { seed: 1, numRuns });
}

test.each(["a.md", "a.mdx"])("markers in %s", (file) => {
  const pieces = [
    "\n<!-- seqdoc a",
    "\n{/* seqdoc a",
    " -->\n",
    " */}\n",
    "\n<!-- /seqdoc -->\n",
    "\n",
    "\r\n",
    "> ",
    "- ",
    "  ",
    "{",
    "}",
    "depth: ",
    "&a ",
    "*a",
    "```",
    "mermaid\n",
    "**1** ",
    '[a](# "code:a")',
    '[a]: # "code:',
    "\n<<<<<<< a\n",
    "\n=======\n",
    "\n>>>>>>> b\n",
  ];
  fuzz(madeOf(...pieces), (text) => {
    const { regions, links } = parsePage(file, text);
    const spans = [...regions, ...links].toSorted((a, b) => a.start - b.start);
    for (const [index, { start, end }] of spans.entries())
      expect([spans[index - 1]?.end ?? 0, start, end, text.length]).toSatisfy((all) =>
        all.every((each, at) => each >= (all[at - 1] ?? 0)),
      );
  });
});

test("symbols", () => {
  const { root } = makeProject({ "a.ts": "export class A { b() {} #c() {} }" });
  const analysis = analyse(new Project(new Sources(loadConfig(root))));
  fuzz(
    madeOf("a.ts", "#", "A", ".", "b", "#c", "(", ")", "[", "]", "@", "1", "/", "\n", "__proto__", "constructor"),
    (symbol) => {
      for (const match of analysis.find(symbol, "entry").matches)
        expect(analysis.find(match.symbol, "entry").matches).toHaveLength(1);
    },
  );
});

test("annotations", () => {
  fuzz(madeOf("@seq", " ", "label", "note over", "flow", ":", ",", "\n * ", "\r\n", "*"), (text) => {
    for (const { site } of parseComment(`/** ${text} */`, { file: "a.ts", line: 1 }))
      expect(site.line).toBeLessThanOrEqual(text.split(/\r\n?|\n/).length);
  });
});

test("repository addresses", () => {
  fuzz(
    madeOf(
      "git+",
      "https://",
      "ssh://",
      "git@",
      "user:secret@",
      "github.com",
      "github:",
      ":",
      "/",
      "acme",
      ".git",
      "#",
      "{",
      "}",
      "(",
      " ",
      "%",
    ),
    (address) => {
      const host = hostFor(address, undefined, "package.json");
      const url = host.address({ ref: "0123abc", path: "a b.ts", line: 1 });
      expect(url).toMatch(/^https?:\/\/[^\s()<>]+$/);
      expect(new URL(url).password).toBe("");
      expect(host.parse(url)).toEqual({ ref: "0123abc", path: "a b.ts", line: 1 });
    },
  );
});

test("diagrams that were edited by hand", () => {
  const today = parseMermaid("participant a as A\na->>a: one");
  fuzz(
    madeOf(
      "\n",
      "participant a as ",
      "a->>b: ",
      "b-->>a:",
      "one",
      "\nend",
      "\nalt ",
      "\nelse",
      "\nactivate a",
      "\ndeactivate a",
      "\n%% ",
      "Note over a: ",
      "#35;",
      "#99999;",
    ),
    (text) => {
      expect(describeChanges(parseMermaid(text), today).every(({ words }) => words !== "")).toBe(true);
      expect(fitForMermaid(drawChanges(parseMermaid(text), today)).mermaid).not.toContain("undefined");
    },
  );
});
