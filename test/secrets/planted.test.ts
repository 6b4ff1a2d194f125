// Plants secrets wherever source text can reach an output, and looks for them in every output.
// SEQDOC_SECRETS=50 runs more rounds.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { shownText } from "../../src/base/secrets.js";
import { TRACE_FORMATS } from "../../src/formats/table.js";
import { build, check, diff, exportDiagrams, list, serve, trace } from "../../src/index.js";
import { makeRepository } from "../support/git.js";
import { LOCALS, PLACES, PRELUDE, USES } from "./places.js";

const ROUNDS = Number(process.env.SEQDOC_SECRETS ?? 1);
const PLACES_IN_A_ROUTE = 22;

const [LOWER, DIGITS] = ["abcdefghijklmnopqrstuvwxyz", "0123456789"];
const BASE_62 = LOWER + LOWER.toUpperCase() + DIGITS;

function secretsFrom(seed) {
  const next = (size) => Math.floor(((seed = (seed * 48271) % 2147483647) / 2147483647) * size);
  const some = (letters, count) => Array.from({ length: count }, () => letters[next(letters.length)]).join("");
  const hex = (count) => some(`${DIGITS}abcdef`, count);
  const tokens = [
    () => some(BASE_62, 24 + next(16)),
    () => hex(16 + next(24)),
    () => [8, 4, 4, 4, 12].map(hex).join("-"),
    () => `key_${some(BASE_62, 24)}`,
    () => some(LOWER.toUpperCase() + DIGITS, 24),
    () => some(LOWER + DIGITS, 24),
    () => some(LOWER, 32),
  ];
  return {
    word: () => Array.from({ length: 5 }, () => some("dlmrst", 1) + some("aeio", 1)).join(""),
    token: () => tokens[next(tokens.length)](),
    number: () => String(100_000 + next(900_000)),
  };
}

function plantedProject(round) {
  const make = secretsFrom(7919 * (round + 1));
  const planted = new Map();
  const places = PLACES.map((place, index) => {
    const plant = (text = "") =>
      text.replace(/\$S/g, () => {
        const secret = make[place.holds]();
        planted.set(secret, text);
        return secret;
      });
    const used = place.test && USES[(index + round) % USES.length].replace("$TEST", () => plant(place.test));
    return { body: used ?? plant(place.body), top: plant(place.top), ignored: plant(place.ignored) };
  });
  const routes = Array.from({ length: Math.ceil(places.length / PLACES_IN_A_ROUTE) }, (_, index) => {
    const own = places.slice(index * PLACES_IN_A_ROUTE, (index + 1) * PLACES_IN_A_ROUTE);
    const body = own.map((place) => `{ ${place.body} }`).join("\n");
    return { symbol: `POST /r${index}`, code: `app.post("/r${index}", async (req, res) => { ${LOCALS}\n${body}\n});` };
  });
  const project = makeRepository({
    ".gitignore": "private.ts\nsite\ndiagrams\n",
    "private.ts": places.map(({ ignored }) => ignored).join("\n"),
    "barrel.ts": 'export * from "./private";',
    "main.ts": [PRELUDE, ...routes.map(({ code }) => code), ...places.map(({ top }) => top)].join("\n"),
  });
  return { project, planted, symbols: routes.map(({ symbol }) => symbol) };
}

function filesUnder(root, folder) {
  const names = fs.readdirSync(path.join(root, folder), { recursive: true, withFileTypes: true });
  const files = names.filter((each) => each.isFile()).map((each) => path.join(each.parentPath, each.name));
  return Object.fromEntries(files.map((file) => [path.relative(root, file), fs.readFileSync(file, "utf8")]));
}

/** A label may be cut short, wrapped or put in lower case, so the start of a secret is enough to count. */
function leaksIn(outputs, planted) {
  return Object.entries(outputs).flatMap(([name, output]) => {
    const text = JSON.stringify(output)
      .replace(/<br\/?>/g, "")
      .toLowerCase();
    const found = [...planted].filter(([secret]) => text.includes(secret.slice(0, 10).toLowerCase()));
    return found.map(([, place]) => `${name}: ${place}`);
  });
}

test.each(Array.from({ length: ROUNDS }, (_, round) => round))(
  "no planted secret is in any output, round %i",
  async (round) => {
    const { project, planted, symbols } = plantedProject(round);
    const { root } = project;
    const outputs = { list: await list({ root }), footprints: await list({ root, footprint: true }) };
    const others = outputs.list.entries.filter(({ kind, symbol }) => kind !== "function" && symbol.includes("…"));
    const markers = [...symbols, ...others.map(({ symbol }) => symbol)].map(
      (symbol) => `<!-- seqdoc ${symbol} { detail: all } -->`,
    );
    project.write({ "docs/flows.md": [...markers, `<!-- seqdoc ${symbols.at(-1)} -->`].join("\n\n") });
    outputs.build = await build({ root });
    expect(await project.findings()).toEqual([]);
    project.commit();
    outputs.export = await exportDiagrams({ root, format: "plantuml" });
    for (const symbol of symbols) {
      for (const format of TRACE_FORMATS.filter((name) => name !== "svg" || symbol === symbols.at(-1)))
        outputs[`${symbol} as ${format}`] = await trace(symbol, { root, format, why: true, view: { detail: "all" } });
      outputs[`story of ${symbol}`] = await trace(symbol, { root, format: "text", why: true });
    }
    const server = await serve({ root, port: 0 });
    for (const page of ["explore.html", "search-stories.js", `story.html?symbol=${others[0].symbol}`]) {
      const response = await fetch(new URL(`_seqdoc/${page}`, server.url));
      expect(response.status).toBe(200);
      const text = await response.text();
      // The panel shows the user's own source as it is, but never a file that git ignores.
      expect(
        leaksIn(
          { text },
          [...planted].filter(([secret]) => project.read("private.ts").includes(secret)),
        ),
      ).toEqual([]);
      outputs[`served ${page}`] = text.replace(/<template class="excerpt".*?<\/template>/gs, "");
    }
    await server.close();
    project.edit("main.ts", /await act\(\)/g, "await ask()");
    outputs.findings = await check({ root });
    outputs.diff = await diff("HEAD", { root });

    expect(others.length).toBeGreaterThan(0);
    expect(outputs.findings.findings.length).toBeGreaterThan(0);
    expect(JSON.stringify(outputs)).toContain("user.pin is …");
    expect(JSON.stringify(outputs.footprints)).toMatch(/"requireRole admin".*"doorGate"/);
    const files = { ...filesUnder(root, "docs"), ...filesUnder(root, "site"), ...filesUnder(root, "diagrams") };
    expect(leaksIn({ ...outputs, ...files }, planted)).toEqual([]);
  },
  120_000,
);

test("random tokens are withheld, and the planted words would be shown anywhere else", () => {
  const { token, word } = secretsFrom(1);
  expect(Array.from({ length: 5000 }, token).filter((each) => shownText(each) !== "…")).toEqual([]);
  expect(Array.from({ length: 500 }, word).filter((each) => shownText(each) !== each)).toEqual([]);
});
