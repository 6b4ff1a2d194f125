import fs from "node:fs";
import { format, resolveConfig } from "prettier";
import { expect, it } from "vitest";
import { LIBRARIES } from "../../src/libraries/index.js";

const PAGE = "docs/libraries.md";
const FAMILIES = ["Servers", "RPC and GraphQL", "Databases", "Queues and events", "Outgoing", "Front ends", "Language"];

function modelsOf(family) {
  return LIBRARIES.filter((library) => library.family === family && library.packages.length > 0);
}

function code(names) {
  return names.map((name) => `\`${name}\``).join(", ");
}

/** Noise is a list, since its many packages would pad every row of the table. */
function listing() {
  const rows = FAMILIES.flatMap(modelsOf).map(
    ({ family, name, packages }) => `| ${family} | ${name} | ${code(packages)} |`,
  );
  const noise = modelsOf("Noise").map(({ name, packages }) => `- ${name}: ${code(packages)}`);
  return ["", "| Family | Model | Packages |", "|-|-|-|", ...rows, "", "These are noise:", "", ...noise, "", ""].join(
    "\n",
  );
}

it("the manual lists every model (`vitest -u` renews it)", async () => {
  expect(LIBRARIES.filter(({ family }) => ![...FAMILIES, "Noise"].includes(family))).toEqual([]);
  const page = fs.readFileSync(PAGE, "utf8").replace(/(?<=<!-- models -->\n).*(?=<!-- \/models -->)/s, listing);
  await expect(await format(page, { ...(await resolveConfig(PAGE)), filepath: PAGE })).toMatchFileSnapshot(
    `../../${PAGE}`,
  );
});
