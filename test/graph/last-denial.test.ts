// A guard whose denial stands at the end of its function, as in a sign-in.
import { expect, it } from "vitest";
import { footprintOf } from "./support.js";

it.each([
  ["res.status(401); return res.json({});", ["compare"]],
  ["return res.redirect('/home');", []],
  ["return res.json({});", []],
])("a test that lets the right caller pass is a guard if the rest are denied: %s", async (ending, labels) => {
  const body = `const user = await db.user.findFirst();
    if (user) {
      const isValid = await compare(req.body.password, user.hash);
      if (isValid) { await db.session.create({}); return res.json({}); }
    }
    ${ending}`;
  const { guards } = await footprintOf(body, "async function compare(a: string, b: string) { return a === b; }");
  expect(guards).toEqual(labels.map((label) => ({ label, site: expect.anything() })));
});
