// A guide's list item that starts with a bold number speaks of the arrow with that number.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/project.js";

const GUIDES = path.join(REPOSITORY, "content");

const range = (first, last = first) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** `2–4, 7` is 2, 3, 4 and 7. */
const numbersIn = (text) => text.split(", ").flatMap((part) => range(...part.split("–").map(Number)));

const addressesIn = (text) => [...text.matchAll(/\]\(([^ )]+)/g)].map(([, address]) => address);

/** Each diagram's steps, one line to an arrow, and the numbered items between it and the next diagram. */
const lists = fs
  .readdirSync(GUIDES, { recursive: true })
  .filter((page) => page.endsWith(".md"))
  .flatMap((page) => fs.readFileSync(path.join(GUIDES, page), "utf8").split("<!-- seqdoc ").slice(1))
  .map((section) => {
    const [region, prose] = section.split("<!-- /seqdoc -->");
    return {
      symbol: /\S+/.exec(region)[0],
      steps: region.match(/^1\. .*/gm),
      items: [...prose.matchAll(/^- \*\*([\d–, ]+)\*\* (.*(?:\n {2}.*)*)/gm)],
    };
  })
  .filter(({ items }) => items.length > 0);

test("the guides number their steps", () => {
  expect(lists.length).toBeGreaterThanOrEqual(15);
});

test.each(lists)("the numbers under the diagram of $symbol are those of its arrows", ({ steps, items }) => {
  const claimed = items.flatMap(([, numbers]) => numbersIn(numbers));
  expect(claimed).toEqual(range(1, steps.length).filter((number) => claimed.includes(number)));

  const links = items.flatMap(([, numbers, text]) =>
    addressesIn(text)
      .map((address) => range(1, steps.length).filter((number) => addressesIn(steps[number - 1]).includes(address)))
      .filter((arrows) => arrows.length > 0)
      .map((arrows) => ({ claimed: numbersIn(numbers), arrows })),
  );
  expect(links).not.toEqual([]);
  expect(links.filter((link) => !link.arrows.some((arrow) => link.claimed.includes(arrow)))).toEqual([]);
});
