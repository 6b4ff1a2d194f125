// What seqdoc writes must read the same in the Mermaid 11 that GitHub runs and in seqdoc's own SVG.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import fc from "fast-check";
import { globSync } from "tinyglobby";
import { visit } from "unist-util-visit";
import { expect, test } from "vitest";
import { oneLine } from "../../src/base/words.js";
import { trace } from "../../src/commands/trace.js";
import { box } from "../../src/diagram/drawing.js";
import { words } from "../../src/flow/conditions.js";
import { fitForMermaid, parseMermaid } from "../../src/formats/mermaid.js";
import { renderSvg } from "../../src/formats/svg.js";
import { parseMarkdown } from "../../src/pages/markdown.js";
import { describeInBrowser } from "../support/browser.js";
import { makeProject, REPOSITORY } from "../support/project.js";

const MERMAID_11 = createRequire(path.join(REPOSITORY, "node_modules/@mermaid-js/mermaid-cli/package.json")).resolve(
  "mermaid/dist/mermaid.min.js",
);

/** Lines break in other places in each renderer, so white space is not compared. */
const tight = (text) => text.replace(/[\s\u200B]/g, "");

const PIECES = [
  ..."#;%<>&$`\"'\\:{}[]()*_~|-+=@!?,./ﬂ°¶ß§éЖ中😀 \t\n",
  ..."<br/> <br> {{x}} long.dotted.path.name <b> </script> &amp; &#35; #59; %% %%{init:{}}%% $$x$$ **a** ->> wrap: end Note fa:fa-car \\n style x".split(
    " ",
  ),
];
const label = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 9 })
  .map((pieces) => oneLine(pieces.join("")))
  .filter((text) => text !== "");

describeInBrowser("Mermaid 11 and seqdoc's SVG", (open) => {
  async function renderers() {
    const page = await open("about:blank");
    await page.addScriptTag({ path: MERMAID_11 });
    const textsOf = (svg, type) =>
      page.evaluate(
        ([markup, mime]) => {
          const parsed = new DOMParser().parseFromString(markup, mime);
          const all = (selector) =>
            [...parsed.querySelectorAll(selector)].map(({ textContent }) => textContent).join("");
          return {
            errors: all("parsererror, .error-text"),
            lifelines: all("text.actor"),
            messages: all(".messageText"),
            notes: all(".noteText"),
            conditions: all(".loopText, .sectionTitle"),
          };
        },
        [svg, type],
      );
    const tightened = (texts) => Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, tight(text)]));
    return {
      async eleven(text) {
        const svg = await page.evaluate(async (source) => (await mermaid.render("picture", source)).svg, text);
        return tightened(await textsOf(svg, "text/html"));
      },
      own: async (text) => tightened(await textsOf(await renderSvg(text), "image/svg+xml")),
    };
  }

  test("Mermaid 11 cuts off no self-arrow's label, and covers none with its number where there is room", async () => {
    const page = await open("about:blank");
    await page.addScriptTag({ path: MERMAID_11 });
    const name = "restoreSpecsFromContainerLabels";
    async function labelOn(owner) {
      const classes = [..."ABCDE"].map(
        (each) => `class ${each} { run() { ${each === owner ? `this.${name}();` : ""} } ${name}() {} }`,
      );
      const calls = [..."ABCDE"].map((each) => `new ${each}().run();`);
      const { root } = makeProject({
        "main.ts": `${classes.join("\n")} export function main() { ${calls.join(" ")} }`,
      });
      const { output } = await trace("main", { root, cache: false, format: "mermaid", view: { detail: "all" } });
      return page.evaluate(
        async ([source, text]) => {
          document.body.innerHTML = (await mermaid.render("picture", source)).svg;
          const boxes = (selector) => [...document.querySelectorAll(selector)];
          const label = boxes(".messageText")
            .find(({ textContent }) => textContent === text)
            .getBoundingClientRect();
          const covers = (number) =>
            number.left < label.right && number.right > label.left && Math.abs(number.top - label.bottom) < 20;
          return {
            isWhole: label.right <= document.querySelector("svg").getBoundingClientRect().right,
            isCovered: boxes(".sequenceNumber").some((each) => covers(each.getBoundingClientRect())),
          };
        },
        [output, name],
      );
    }
    expect(await labelOn("B")).toEqual({ isWhole: true, isCovered: false });
    expect((await labelOn("E")).isWhole).toBe(true);
  });

  test("every diagram in the repository renders", async () => {
    const { eleven } = await renderers();
    const fences = [];
    for (const file of globSync("**/*.{md,mdx}", { cwd: REPOSITORY, ignore: "**/node_modules" })) {
      const tree = parseMarkdown(fs.readFileSync(path.join(REPOSITORY, file), "utf8"), file.endsWith("x"));
      visit(tree, { type: "code", lang: "mermaid" }, ({ value }) => void fences.push({ file, value }));
    }
    expect(fences.length).toBeGreaterThan(0);
    for (const { file, value } of fences) {
      const { errors, messages, notes } = await eleven(value);
      expect(errors, file).toBe("");
      if (value.startsWith("sequenceDiagram")) expect(messages + notes, file).not.toMatch(/^$|#\d+;|[ﬂ¶]/);
    }
  });

  test("random labels come back as the same text", async () => {
    const { eleven, own } = await renderers();
    const property = fc.asyncProperty(
      label,
      label,
      label,
      label,
      fc.boolean(),
      async (who, what, note, when, isSelf) => {
        const { mermaid } = fitForMermaid({
          participants: [
            { id: "a", label: who },
            { id: "b", label: "B" },
          ],
          record: [note],
          items: [
            box("callback", words(when), [
              {
                kind: "message",
                from: "a",
                to: isSelf ? "a" : "b",
                arrow: "call",
                label: what,
                role: "write",
                inside: [],
              },
            ]),
            { kind: "note", over: isSelf ? ["a"] : ["a", "b"], lines: [note] },
          ],
        });
        expect(mermaid).not.toMatch(/\{[{%]/);
        expect(parseMermaid(mermaid)).toMatchObject({
          participants: [{ label: who }, {}],
          record: [note],
          items: [{ sections: [{ title: words(when), items: [{ label: what, role: "write" }] }] }, { lines: [note] }],
        });
        for (const render of [eleven, own]) {
          expect(await render(mermaid), `${render.name}: ${mermaid}`).toEqual({
            errors: "",
            lifelines: expect.stringContaining(tight(who)),
            messages: tight(what),
            notes: tight(note),
            conditions: `[${tight(when)}]`,
          });
        }
      },
    );
    const examples = ["Ж\\n", "unhandledOn", "HAS_NONE"].map((when) => ["a", "b", "c", when, true]);
    await fc.assert(property, { numRuns: 80, seed: 1, examples });
  });

  test("private names, semicolons and names that are Mermaid's keywords keep their full text", async () => {
    const { root } = makeProject({
      "end.ts": "export function loop() {}",
      "note.ts": `import { loop } from "./end";
export class Note {
  #dirty = "";
  #paint() { loop(); }
  show() { if (this.#dirty === "a;b") this.#paint(); }
}`,
    });
    const { output } = await trace("Note.show", { root });
    for (const render of Object.values(await renderers())) {
      expect(await render(output)).toMatchObject({
        lifelines: expect.stringMatching(/Note.*end\.ts|end\.ts.*Note/),
        messages: "#paintloop",
        conditions: '[this.#dirty==="a;b"]',
      });
    }
  });

  test("a function with 3,000 calls gives a diagram that is really drawn", async () => {
    const names = Array.from({ length: 3000 }, (_, at) => `stepNumber${at}`);
    const { root } = makeProject({
      "steps.ts": names.map((name) => `export function ${name}() {}`).join("\n"),
      "big.ts": `import * as steps from "./steps";\nexport function big() {${names.map((name) => `steps.${name}();`).join("\n")}}`,
    });
    const { output } = await trace("big", { root, view: { detail: "all" } });
    expect(await (await renderers()).eleven(output)).toMatchObject({
      errors: "",
      messages: expect.stringMatching(/^stepNumber0stepNumber1.*stepNumber500/),
      notes: expect.stringContaining("folded"),
    });
  });
});
