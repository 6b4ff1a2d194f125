import { spawnSync } from "node:child_process";
import { decodeXML } from "entities";
import { expect, test } from "vitest";
import { exportDiagrams } from "../../src/commands/export.js";
import { toPlantUml } from "../../src/formats/plantuml.js";
import { choice } from "../../src/flow/model.js";
import { makeProject } from "../support/project.js";

test("`export` writes PlantUML", async () => {
  const { root, read } = makeProject({
    "main.ts": `class Stock { hold() { count(); } } function count() {} async function mail() {}
export function main(order) { if (!order) throw new RangeError(); if (order.big) new Stock().hold(); else mail(); }`,
    "seqdoc.yaml": "view: { detail: all, actor: user }\n",
  });
  expect((await exportDiagrams({ root, format: "plantuml", symbols: ["main"] })).written).toEqual([
    "diagrams/main.puml",
  ]);
  expect(read("diagrams/main.puml")).toContain(`p_user -> p_main_ts : main
note over p_main_ts : throws RangeError if !order
alt order.big
  p_main_ts -> p_Stock : hold
  activate p_Stock
  p_Stock -> p_main_ts : count
  deactivate p_Stock
else otherwise
  p_main_ts ->> p_main_ts : mail
end
@enduml`);
});

test("PlantUML draws any label as its text", () => {
  const labels =
    String.raw`**a** //b// __c__ --d-- ~~e~~ ""f"" <b>g</b> %date() $x \n\t [[h]] &#65; #red /'i'/ *j =k |l| a..b {{m}} <&n> x[0]`.split(
      " ",
    );
  const call = (label) => ({ kind: "call", callee: label, from: "a", to: label, label, steps: [] });
  const input = toPlantUml({
    owner: "a",
    participants: ["a", ...labels].map((label) => ({ id: label, label })),
    steps: labels.map((label) => choice(label, [call(label), { kind: "note", over: ["a"], text: label }])),
  });
  const { stdout, status, error } = spawnSync("plantuml", ["-pipe", "-tsvg"], { input, encoding: "utf8" });
  expect(error, "This test needs `plantuml`, which `npm test` installs.").toBeUndefined();
  expect(status).toBe(0);
  const texts = [...stdout.matchAll(/<text[^>]*>([^<]*)/g)].map(([, text]) => decodeXML(text));
  // Twice as a lifeline, and once each as a message, a note and a title.
  for (const label of labels)
    expect
      .soft(
        texts.filter((text) => text === label || text === `[${label}]`),
        label,
      )
      .toHaveLength(5);
});
