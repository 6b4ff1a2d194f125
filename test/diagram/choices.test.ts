import { expect, test } from "vitest";
import { draw } from "../../src/diagram/draw.js";
import { attempt, block, choice } from "../../src/flow/model.js";

const call = (label) => ({ kind: "call", callee: label, from: "a", to: "a", label, steps: [] });
const exit = (how) => ({ kind: "exit", how });

function drawn(...steps) {
  const { lines } = draw({ owner: "a", participants: [{ id: "a", label: "a" }], steps });
  return lines.map(({ kind, keyword, label, text }) => (keyword ? `${keyword} ${label}` : (label ?? text ?? kind)));
}

test("a choice that only returns is one box with the guard before it", () => {
  const nested = choice("started", [choice('kind === "x"', [exit("return")])], [choice("late", [exit("return")])]);
  expect(drawn(choice("!pod", [exit("return")]), nested, call("probe"))).toEqual([
    'break !pod || started && kind === "x" || !started && late',
    "return",
    "end",
    "probe",
  ]);
});

test("guards that leave different loops stay apart", () => {
  const guards = [choice("a", [exit("continue")]), choice("b", [{ ...exit("continue"), target: "outer" }])];
  expect(drawn(block("loop", "each", [...guards, call("work")]))).toEqual(
    expect.arrayContaining(["break a", "break b"]),
  );
});

test("chosen words are joined and negated as words", () => {
  const failed = choice("an error", [choice("a missing pod", [], [exit("return")])]);
  expect(drawn(failed, choice("too late", [exit("return")]), call("work"))[0]).toBe(
    "break an error and not a missing pod, or too late",
  );
});

test("an empty catch is drawn where it stops a throw", () => {
  const after = call("after");
  expect(drawn(attempt({ try: [choice("bad", [exit("throw")]), call("work")], catch: [] }), after)).toContain(
    "option catch",
  );
  expect(drawn(attempt({ try: [call("work")], catch: [] }), after)).toEqual(["work", "after"]);
});

test("a return is written out in a box that has another exit", () => {
  expect(drawn(choice("err", [call("report"), exit("return")]), call("work"))).not.toContain("return");
  expect(drawn(choice("err", [choice("gone", [exit("continue")]), exit("return")]), call("work"))).toContain("return");
});
