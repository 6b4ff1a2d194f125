// Pages and YAML with the spaces and line ends that editors and web pages leave in them.
import { expect, test } from "vitest";
import { parseSettings } from "../../src/config/load.js";
import { parsePage } from "../../src/pages/parse.js";

const NBSP = "\u00A0";
const YAML = "title: Shop # ours\npages:\n  - docs/**\nview:\n  hide: [a, b]\n  depth: 2\n";

test.each([
  ["CR line ends", YAML.replaceAll("\n", "\r")],
  ["no-break spaces", YAML.replaceAll(" ", NBSP)],
  ["no-break spaces at the ends of lines", YAML.replaceAll("\n", `${NBSP}\n`)],
])("YAML with %s reads as the clean text does", (_name, text) => {
  expect(parseSettings(text)).toEqual(parseSettings(YAML));
  expect(() => parseSettings(text.replace("depth", "dpeth"))).toThrow(/seqdoc.yaml:6: Unknown key `dpeth`/);
});

test.each([`The${NBSP}shop`, `Shop:${NBSP}the tour`])("a no-break space in the value %j stays", (title) => {
  expect(parseSettings(`title: ${title}`).title).toBe(title);
});

test.each([
  '[it](#_"code:main")',
  '[it](#_"code:main > save")',
  '[it](https://example.com/a.ts#L1_"code:main")',
  '[it](https://example.com/a.ts#L1_"code:main ~abcd")',
  '[it](# _"code:main")',
  '[it](# "code:main"_)',
  '[it]: #_"code:main"',
  '[it]: #_"code:main ~abcd"',
])("a no-break space that spoils the code link %s is named", (written) => {
  const { links, nearMisses } = parsePage("a.md", `Text.\n\n${written.replace("_", NBSP)}\n`);
  expect([links, nearMisses]).toEqual([[], [{ rule: "link", line: 3, message: expect.stringContaining("U+00A0") }]]);
});

test.each([NBSP, "\u200B"])("an odd space inside a code link's words or title is harmless", (space) => {
  const { links, nearMisses } = parsePage("a.md", '[the_call](# "code:_main_>_save_~abcd")'.replaceAll("_", space));
  expect([links, nearMisses]).toMatchObject([[{ symbol: "main", call: "save", fingerprint: "abcd" }], []]);
});
