import { expect, test } from "vitest";
import { createQueries } from "../../src/dispatch/values/queries.js";

test("work that all queries share is charged to none of them", () => {
  const { kind, outsideQueries } = createQueries();
  const ask = kind(["unknown"], { steps: 10 });
  let found;
  const search = () => Array.from({ length: 50 }, (_, index) => ask(index, () => ["row"]));
  const answer = ask("outer", () => {
    if (!found) outsideQueries(() => (found = search()));
    return [`${found.length} rows`];
  });
  expect(answer).toEqual(["50 rows"]);
});
