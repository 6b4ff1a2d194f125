// However a drawing saves boxes, one who reads it must come to the calls that the flow makes.
import fc from "fast-check";
import { expect, test } from "vitest";
import { compare } from "../../src/diagram/changes.js";
import { not, printCondition } from "../../src/flow/conditions.js";
import { attempt, block, choice } from "../../src/flow/model.js";
import { simplify } from "../../src/flow/simplify.js";
import { diagramOf, isSameDiagram, parseMermaid } from "../../src/formats/mermaid.js";

const variable = fc.constantFrom(..."pqrs").map((text) => ({ kind: "test", term: { text } }));
const pair = fc.tuple(fc.constantFrom("all", "any"), variable, variable).map(([kind, ...of]) => ({ kind, of }));
const condition = fc.oneof(variable, variable.map(not), pair);
const call = (label, steps = []) => ({ kind: "call", callee: label, from: "a", to: "a", label, steps });

/** @param exits The ways out that the steps have. */
function stepsOf(depth, exits) {
  const inner = (more = exits) => stepsOf(depth - 1, more);
  const [own, id] = [exits.filter(({ target }) => !target), `b${depth}`];
  const blocks = () => [
    {
      weight: 4,
      arbitrary: fc
        .tuple(condition, inner(), inner())
        .map(([test, a, b]) => choice({ label: printCondition(test), condition: test }, a, b)),
    },
    fc.tuple(inner(), inner()).map(([tried, caught]) => attempt({ try: tried, catch: caught })),
    inner([...own, { how: "break", target: id }, { how: "continue", target: id }]).map((steps) =>
      block("loop", "twice", steps, id),
    ),
    inner([...own, { how: "break", target: id, written: "return" }]).map((steps) => block("scope", "", steps, id)),
    inner(own).map((steps) => call("open", simplify(steps))),
  ];
  const step = fc.oneof(
    { weight: 2, arbitrary: fc.constantFrom(..."abc").map((label) => call(label)) },
    ...(depth > 0 ? blocks() : []),
  );
  const exit = fc.option(fc.constantFrom(...exits), { freq: 2 });
  return fc
    .tuple(fc.array(step, { maxLength: 3 }), exit)
    .map(([steps, way]) => (way ? [...steps, { kind: "exit", ...way }] : steps));
}

function holds(test, values) {
  if (test.kind === "words") return test.text === "otherwise" || test.text === "any";
  if (test.kind === "test") return values[test.term.text];
  if (test.kind === "not") return !holds(test.of, values);
  return test.of[test.kind === "all" ? "every" : "some"]((each) => holds(each, values));
}

/** Both add to `calls`, and give the way out that was taken. */
function run(steps, values, calls) {
  for (const step of steps) {
    const inner = (index) => run(step.branches[index].steps, values, calls);
    let exit = step.kind === "exit" ? step : undefined;
    if (step.kind === "call") {
      calls.push(step.label);
      exit = [run(step.steps, values, calls)].find((way) => way?.how === "throw");
    } else if (step.kind === "choice")
      exit = inner(step.branches.findIndex((each) => !each.condition || holds(each.condition, values)));
    else if (step.kind === "try") exit = (exit = inner(0))?.how === "throw" ? inner(1) : exit;
    else if (step.kind === "scope") exit = inner(0);
    else if (step.kind === "loop") exit = !(exit = inner(0)) || exit.how === "continue" ? inner(0) : exit;
    if (exit && !(exit.target && exit.target === step.id)) return exit;
  }
}

function read(items, values, calls) {
  for (const item of items) {
    const inner = (index) => item.sections[index] && read(item.sections[index].items, values, calls);
    let verb =
      item.kind === "stop" && (!item.when || holds(item.when, values))
        ? item.what === "the block"
          ? "skips"
          : item.verb
        : undefined;
    if (item.kind === "message") {
      if (item.mark) return "unread";
      for (let round = 0; round < (item.times ?? 1) && !verb; round++) {
        calls.push(item.label);
        verb = [read(item.inside, values, calls)].find((way) => way === "throws" || way === "unread");
      }
    } else if (item.type === "loop") {
      verb = !(verb = inner(0)) || verb === "continues" ? inner(0) : verb;
      if (verb === "breaks" || verb === "continues") verb = undefined;
    } else if (item.type === "try") {
      verb = inner(0);
      if (verb === "throws" && item.sections.some(({ role }) => role === "catch")) verb = inner(1);
      else if (verb === "skips" && item.sections[0].title.text === "block") verb = undefined;
    } else if (item.kind === "box") verb = inner(item.sections.findIndex(({ title }) => holds(title, values)));
    if (verb) return verb;
  }
}

const EXITS = [{ how: "return" }, { how: "throw", thrown: "Denied" }];

test("a drawing gives the calls of its flow, and its page says the same", () => {
  let compared = 0;
  const property = fc.property(stepsOf(3, EXITS), fc.boolean(), (raw, mergesGuards) => {
    const flow = { owner: "a", participants: [{ id: "a", label: "a" }], steps: simplify(raw) };
    const { drawing, mermaid } = diagramOf({ ...flow, mergesGuards });
    for (let bits = 0; bits < 16; bits++) {
      const values = Object.fromEntries([..."pqrs"].map((name, at) => [name, Boolean(bits & (1 << at))]));
      const [made, seen] = [[], []];
      const [exit, verb] = [run(flow.steps, values, made), read(drawing.items, values, seen)];
      if (verb === "unread") continue;
      expect([seen, verb === "throws"], `${JSON.stringify(values)}\n${mermaid}`).toEqual([made, exit?.how === "throw"]);
      if (made.length > 1) compared++;
    }
    expect(compare(parseMermaid(mermaid), drawing).changes, mermaid).toEqual([]);
    expect(isSameDiagram(mermaid, diagramOf(flow).mermaid), mermaid).toBe(true);
  });
  fc.assert(property, { numRuns: Number(process.env.SEQDOC_DRAWINGS ?? 400), seed: 1 });
  expect(compared).toBeGreaterThan(1000);
}, 120_000);
