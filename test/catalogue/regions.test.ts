import { format } from "prettier";
import { expect, test } from "vitest";
import { parsePage } from "../../src/pages/parse.js";
import { checkoutAt, linksOf, makeRepository } from "../support/git.js";
import { makeProject } from "../support/project.js";
import { ALL_REGIONS, APP } from "./app.js";

const PUBLIC = "<!-- seqdoc:entries { without: auth, match: /* } -->\n";
const projectWith = (files) => checkoutAt(makeProject({ ...APP, ...files }).root);
const sentences = async (project) => (await project.findings()).map((each) => each.replace(/( \(\S+\))?\. Run .*/, ""));

test("the three regions say what the application does, and hold however they are saved or typed", async () => {
  const project = projectWith({
    "docs/all.md": ALL_REGIONS,
    "docs/quoted.md": "> <!--SeqDoc: Entries {with: write order}-->\r\n",
    "docs/but.md": '<!-- seqdoc:entries { match: [/orders, "!/orders/*", "!post"] } -->\n',
    "docs/none.mdx": "{/* seqdoc:map { with: [write order, write hook] } */}\n",
  });
  expect((await project.build()).findings).toEqual([]);
  const text = project.read("docs/all.md");
  for (const line of [
    "actor_client --> part_server",
    'part_server -->|"receipt"| channel_queue',
    'channel_queue -->|"receipt"| part_worker',
    'part_worker -->|"sends"| system_api_post_example',
    "**`src/orders.ts`**\n\n- [`GET /orders`](../src/orders.ts): guarded by `auth`\n",
    "- [`POST /orders`](../src/orders.ts): guarded by `auth`; writes `create order`; sends `receipt`\n",
    "**`order`** in `database`\n\n- `POST /orders` writes\n- `DELETE /orders/:id` writes\n- `GET /orders` reads\n",
    "**`receipt`** in `queue`\n\n- `POST /orders` sends\n- `mail job` receives\n",
  ])
    expect(text).toContain(line);
  expect(project.read("docs/quoted.md").match(/^> - \[`\w+/gm)).toEqual(["> - [`POST", "> - [`DELETE"]);
  expect(project.read("docs/but.md").match(/(?<=^- \[`)[^`]+/gm)).toEqual(["GET /orders"]);
  expect(project.read("docs/none.mdx")).toContain("None found.\n\n{/* /seqdoc */}");

  const wrapped = await format(text, { parser: "markdown", proseWrap: "always", printWidth: 40, endOfLine: "crlf" });
  project.write({ "docs/all.md": `\uFEFF${wrapped}` });
  expect(await project.findings()).toEqual([]);
  expect((await project.build()).written).toEqual([]);
});

test("each change is a sentence about the code, and one that no region speaks of is none", async () => {
  const project = makeRepository({ ...APP, "docs/all.md": ALL_REGIONS, "docs/public.md": PUBLIC });
  await project.build();
  expect(linksOf(project, "docs/public.md").map(({ opens }) => opens.slice(0, 16))).toEqual([
    'app.get("/health',
    'app.post("/hooks',
  ]);

  project.edit("src/orders.ts", "export const", "// Moved.\n\nexport const");
  project.edit("src/parts.ts", "await db.order.create({});", "console.log(1);\n  await store();");
  project.edit("src/parts.ts", /$/, "async function store() {\n  await db.order.createMany({});\n}\n");
  expect(await project.findings()).toEqual([]);

  project.edit("src/orders.ts", 'get("/", auth, ', 'get("/", ');
  project.edit("src/orders.ts", "owner(req.user)", "if (req.query.all) owner(req.user)");
  project.edit("src/orders.ts", "db.order.delete({})", "plugin.remove()");
  project.edit("src/app.ts", "db.hook.create({})", 'fetch("https://ops.example/ping", { method: "PUT" })');
  project.edit("src/app.ts", '"/health"', '"/ready"');
  const found = await sentences(project);
  for (const sentence of [
    "`server` sends `ops.example`, which the map does not say",
    "`GET /ready` is an entry that is not listed",
    "`GET /health` is no longer found in the code",
    "`GET /orders` can no longer be stopped by `auth`",
    "`GET /ready` fits `match: /*` and `without: auth`, and is not listed. The same holds for `GET /orders`",
    "`DELETE /orders/:id` can write or succeed without passing `owner`",
    "`DELETE /orders/:id` is no longer known to write `delete order`: `plugin.remove` cannot be followed",
    "`POST /hooks` no longer writes `create hook`",
    "`POST /hooks` no longer writes `hook in database`",
  ])
    expect(found).toContain(sentence);
  await project.build();
  expect(await project.findings()).toEqual([]);
});

test("branches that add routes merge, and build mends a conflict", async () => {
  const project = makeRepository({ ...APP, "docs/all.md": ALL_REGIONS });
  await project.build();
  const start = project.commit();
  const branch = async (name, file, route) => {
    project.git("checkout", "-q", "-b", name, start);
    project.edit(file, /$/, `${route}, async (_req, res) => res.end());\n`);
    await project.build();
    project.commit();
  };
  await branch("one", "src/app.ts", 'app.get("/about"');
  await branch("two", "src/orders.ts", 'orders.put("/:id"');
  project.git("merge", "one");
  expect(await project.findings()).toEqual([]);

  const merged = project.read("docs/all.md");
  project.edit("docs/all.md", /- \[`GET \/about.*\n/, "<<<<<<< HEAD\n$&=======\n- `GET /other`\n>>>>>>> other\n");
  expect(await sentences(project)).toEqual(["The list of entries has a merge conflict"]);
  await project.build();
  expect(project.read("docs/all.md")).toBe(merged);
});

test("regions with only a `match` follow no other entry, and say the same when another page needs all", async () => {
  const project = projectWith({
    "docs/a.md": "<!-- seqdoc:map { match: job } -->\n\n<!-- seqdoc:systems { match: [job, GET *] } -->\n",
  });
  const progress = [];
  await project.build({ onProgress: (doing) => progress.push(doing) });
  expect(progress.filter((doing) => doing.startsWith("following"))).toHaveLength(3);
  project.write({ "docs/all.md": ALL_REGIONS });
  expect((await project.build()).written).toEqual(["docs/all.md"]);
});

test("a list of middleware that holds itself does not take the catalogue away", async () => {
  const project = projectWith({ "docs/a.md": "<!-- seqdoc:entries { match: /loop } -->\n" });
  project.edit(
    "src/orders.ts",
    /$/,
    'const all: any[] = [auth];\nall.push(all);\norders.get("/loop", all, (_req, res) => res.end());\n',
  );
  await project.build();
  expect(project.read("docs/a.md")).toContain("`GET /orders/loop`");
});

test("a filter that names nothing, and a misspelt marker, say what was perhaps meant", async () => {
  const markers = [":entries { without: autth }", ":systems { match: /nowhere }", ":entires", " map"];
  const project = projectWith({ "docs/a.md": markers.map((each) => `<!-- seqdoc${each} -->\n`).join("\n") });
  expect((await project.build()).findings.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^`without: autth` names no guard.* Did you mean `auth`/),
    expect.stringContaining("`match: /nowhere` fits the label of no entry."),
    expect.stringContaining("write `seqdoc:entries`"),
    expect.stringContaining("write `seqdoc:map`"),
  ]);
});

test.each([
  ["**`a.ts`**\n\n- `GET /a`\n\nMy own words.\n\n<!-- /seqdoc -->", "a.md:7: This is inside"],
  ["**`a.ts`**\n\n- `GET /a`\n- `GET /b` is slow\n\n<!-- /seqdoc -->", "a.md:6: This is inside"],
  ["**Notes**\n\n<!-- /seqdoc -->", "a.md:3: This is inside"],
  ["```mermaid\nflowchart LR\n  a --> b\n```\n\n<!-- /seqdoc -->", "a.md:3: This is inside"],
  ["**`a.ts`**\n\n- `GET /a`\n", "a.md:1: This region has lost its closing marker"],
])("what the author wrote is never overwritten: %j", (body, error) => {
  expect(() => parsePage("a.md", `<!-- seqdoc:entries -->\n\n${body}`)).toThrow(error);
});

test("a function named `map` keeps the diagram that its marker has", () => {
  const diagram = "```mermaid\nsequenceDiagram\n  autonumber\n  participant p_a as a\n```";
  const { regions, listings } = parsePage("a.md", `<!-- seqdoc: map -->\n\n${diagram}\n\n<!-- /seqdoc -->`);
  expect([regions.map(({ symbol }) => symbol), listings]).toEqual([["map"], []]);
});
