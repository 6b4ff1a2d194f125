import fc from "fast-check";
import { expect, test } from "vitest";
import { namedEntries } from "../../src/catalogue/entries.js";
import { mapOf } from "../../src/catalogue/map.js";
import { scopeOf } from "../../src/catalogue/scope.js";
import { entryGroups, entrySections, mapSections } from "../../src/catalogue/sections.js";
import { applicationsOf } from "../../src/check/applications.js";
import { flowchartSvg } from "../../src/formats/flowchart-svg.js";
import { looksLikeMap, printFlowchart } from "../../src/formats/flowchart.js";
import { readListing } from "../../src/pages/read-listing.js";
import { printListing } from "../../src/pages/write-listing.js";
import { makeProject } from "../support/project.js";

const site = { file: "a.ts", line: 1 };
const entry = (label, more = {}, effects = []) => ({
  symbol: label,
  label,
  kind: "route",
  site,
  hops: [],
  footprint: { guards: [], unknown: [], effects: effects.map((each) => ({ label: "call", site, path: [], ...each })) },
  ...more,
});

function described(raw) {
  const catalogue = { entries: raw, functions: [], tables: {} };
  const entries = namedEntries(catalogue, (file) => /^apps\/[^/]+/.exec(file)?.[0] ?? "");
  return { entries, map: mapOf(entries, scopeOf(catalogue, entries)) };
}

const numbered = (word, max) => fc.nat(max).map((number) => `${word}${number}`);
const anyEntries = fc
  .array(
    fc.record({
      kind: fc.constantFrom("route", "job", "listener", "command"),
      app: numbered("apps/a", 11),
      actor: numbered("actor", 14),
      receiver: fc.nat(),
      effects: fc.array(
        fc.record({
          system: numbered("system", 40),
          action: fc.constantFrom("read", "write", "send"),
          subject: numbered("s", 9),
        }),
        { minLength: 1, maxLength: 9 },
      ),
    }),
    { minLength: 1, maxLength: 60, size: "max" },
  )
  .map((all) =>
    all.map(({ kind, app, actor, receiver, effects }, index) =>
      entry(
        `GET /${index}`,
        { kind, actor, site: { file: `${app}/a.ts`, line: 1 }, hops: [{ effect: 0, receiver: receiver % all.length }] },
        effects,
      ),
    ),
  );

test("a map of any project has at most 20 nodes, an edge for each link and no other, whatever the order of its entries", () => {
  const property = fc.property(anyEntries, (raw) => {
    const { entries, map } = described(raw);
    expect(map.nodes.length).toBeLessThanOrEqual(20);
    const nodeOf = (end) => map.nodes.findIndex(({ members }) => members.includes(end.name ?? end));
    const pairs = map.links
      .map(({ part, other, verb }) => (/receives|started/.test(verb) ? [other, part] : [part, other]).map(nodeOf))
      .filter(([from, to]) => from !== to);
    expect(new Set(map.edges.map(({ from, to }) => String([from, to].map((node) => map.nodes.indexOf(node)))))).toEqual(
      new Set(pairs.map(String)),
    );
    const reversed = mapOf(entries.toReversed(), scopeOf({ tables: {} }, entries));
    expect(printFlowchart(reversed)).toBe(printFlowchart(map));
    expect(looksLikeMap(printFlowchart(map))).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a request to another application's route is an edge between the two", () => {
  const request = { system: "HTTP", action: "send", method: "POST", subject: "/charges" };
  const { map } = described([
    entry("POST /orders", { site: { file: "apps/shop/a.ts", line: 1 }, hops: [{ effect: 0, receiver: 1 }] }, [request]),
    entry("POST /charges", { site: { file: "apps/pay/a.ts", line: 1 } }),
  ]);
  expect(printFlowchart(map)).toContain("part_shop_server --> part_pay_server");
  expect(printFlowchart(map)).not.toContain("HTTP");
});

test("a library's routes belong to the one application that uses it", () => {
  const manifest = (name, uses, scripts) =>
    JSON.stringify({ name, scripts, dependencies: Object.fromEntries(uses.map((each) => [each, "*"])) });
  const packages = {
    "apps/web": manifest("web", ["api", "shared", "mailer"]),
    "apps/admin": manifest("admin", ["shared"]),
    "packages/api": manifest("api", ["auth"], { dev: "tsc --watch" }),
    "packages/auth": manifest("auth", []),
    "packages/shared": manifest("shared", []),
    "packages/mailer": manifest("mailer", [], { dev: "wrangler dev" }),
  };
  const { root } = makeProject(
    Object.fromEntries(Object.entries(packages).map(([folder, text]) => [`${folder}/package.json`, text])),
  );
  const files = Object.keys(packages).map((folder) => `${folder}/src/routes.ts`);
  expect(files.map(applicationsOf(root, files)).join(" ")).toBe(
    "apps/web apps/admin apps/web apps/web packages/shared packages/mailer",
  );
});

test("who starts a part has a line of its own", () => {
  const { map } = described([
    entry("on push", { kind: "handler", actor: "git" }, [{ system: "git", action: "write" }]),
  ]);
  expect(printListing("map", { sections: mapSections(map.links) })).toEqual(
    expect.arrayContaining(["- is started by `git`", "- writes `git`"]),
  );
});

test.each(['a"] --> b["c', "`x` **y** _z_", "<b>{{ 1 }}</b> {% x %}", "end; %% #35; | @scope/name", "数据库"])(
  "%j stays text, in the picture and in the lists",
  (system) => {
    const { entries, map } = described([entry(`GET /${system}`, {}, [{ system, action: "write", subject: system }])]);
    const drawn = flowchartSvg(printFlowchart(map), "id").replace(/<[^>]*>|\s/g, "");
    const escaped = system.replace(/\s/g, "").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
    expect(drawn.replaceAll("&quot;", '"')).toBe(`writesclientserver${escaped}`);
    for (const [kind, sections] of [
      ["map", mapSections(map.links)],
      ["entries", entrySections(entries, [])],
    ]) {
      const text = printListing(kind, { sections }).join("\n");
      expect(text).not.toMatch(/\{[{%]/);
      expect(readListing(text, site).sections[0].rows.map(({ name }) => name)).toEqual(
        sections[0].rows.map(({ name }) => name),
      );
    }
  },
);

test("routes are grouped by controller, router, file or resource, and equal labels are told apart", () => {
  const at = (file) => ({ site: { file, line: 1 } });
  const { entries } = described([
    entry("GET /users", { symbol: "UsersController.list" }),
    entry("mutation loans.renew", { symbol: "renewLoan" }),
    entry("GET /api/teams/:id", at("app/api/teams/[id]/route.ts")),
    entry("GET /api/teams", at("app/api/teams/route.ts")),
    entry("GET /ping", { symbol: "b.ts#GET /ping", ...at("b.ts") }),
    entry("GET /ping", { symbol: "c.ts#GET /ping", ...at("c.ts") }),
    entry("order.paid", { kind: "listener", symbol: "Mailer.onPaid" }),
  ]);
  expect(entryGroups(entries).map(({ title, rows }) => `${title}: ${rows.map(({ name }) => name).join(", ")}`)).toEqual(
    [
      "/api/teams: GET /api/teams, GET /api/teams/:id",
      "UsersController: GET /users",
      "b.ts: GET /ping (b.ts)",
      "c.ts: GET /ping (c.ts)",
      "loans: mutation loans.renew",
      "Listeners: order.paid (Mailer.onPaid)",
    ],
  );
});
