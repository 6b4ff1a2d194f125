import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { indexOf, KINDS } from "../../src/project/name-index.js";
import { matcherFor, wordOf } from "../../src/project/scan.js";
import { indexWords } from "../../src/project/words.js";
import { parseFile } from "../../src/syntax/compiler.js";
import { REPOSITORY } from "../support/project.js";

/** Each name stands once, so that no ordinary use of it can make up for an odd one. */
const ODD = `
import first, { a1 as b1, "a2" as b2, a3 /* why */ as b3 } from "@scope/pkg/deep"; export { a4 as default } from"npm:other@^2";
import c1 = require( /* old */ 'older'); const c2 = await import(\`lazy\`);
x. // chained
  d1; x?.d2; x["d3"]; x[("d4")]; x["d6" as never]; x[\`d5\`]; x[1e3]; x[Symbol.iterator]; x.größe; x["a-b"];
const { e1, e2: e3, e4 = 1, "e5": e6, ["e7"]: e8, /* last */ e9 /* one */ } = x, e10 = 1, e11;
f1(); x.f2<T>(); x.f3?.(); x.f4!(); (x.f5 as any)(); x["f6"](); f7 /* now */ (); (f8)(); [...f9];
x.g1 = 1; x.g2 ??= 1; x.g3++; --x.y().g4; [x.g5, x.g6 = 1, ...x.g7] = y; ({ k: x.g8, l: [x.g9] } = y); x.g10 >>>= 1;
(x.g11 as any) = 1; x.g12! = 1; for (x.g13 of y); for (x.g14 in y); x["g15"] = 1; x.g16 // next
  = 1; for ([x.g17] of y); x.g18 **= 2; (<any>x.g19) = 1; ++x["g20"]; delete x.y?.g21;
abstract class H extends ns.H1<{ a: 1 }> implements H2<{ a: 1; b: 2 }>, H3 {
  h4
  h5?: 1; @mark h6 = 1; @mark() h7() {} static async *h8<T>() {} #h9; "h10"() {} ["h11"] = 1; [h12]() {} @ns.mark h13;
  constructor(private h14, readonly h15 = 1, @Inject() public h16?: T) {}
  get h17() {} set /* it */ "h18"(v) {} "h19"; h20 // last
}
class I extends mixin<T>(Base) {} interface J extends /* all */ J1 { j2(): void; readonly j3; j4, j5 }
const k = { k1, k2: 1, async k3() {}, "k4": 1, 0x10: 1, k5 /* last */ };
function* l1() {} type l2 = 1; const enum l3 {} try {} catch (l4) {} for (const l5 of y); await using l6 = y;
export default class {}
`;

function missedIn(file, text) {
  const index = indexOf(parseFile(file, text, {}));
  const holding = indexWords([text]);
  return KINDS.flatMap((kind) =>
    [...index[kind].keys()]
      .map((name) => [kind, name])
      .filter((lookup) => {
        const places = wordOf(lookup) && holding(wordOf(lookup)).get(0);
        return !matcherFor(lookup)(text) || (wordOf(lookup) && !(places && matcherFor(lookup)(text, places)));
      })
      .map((lookup) => `${file}: ${lookup.join(" ")}`),
  );
}

test("scanning text misses no name that parsing finds, however it is written", () => {
  expect([ODD, ODD.replaceAll("\n", "\r\n")].flatMap((text) => missedIn("odd.ts", text))).toEqual([]);
});

test("scanning text misses no name in real code", () => {
  const folder = path.join(REPOSITORY, "node_modules/rxjs/src");
  const files = fs.readdirSync(folder, { recursive: true }).filter((file) => /(?<!\.d)\.[jt]sx?$/.test(file));
  expect(files.length).toBeGreaterThan(100);
  expect(files.flatMap((file) => missedIn(file, fs.readFileSync(path.join(folder, file), "utf8")))).toEqual([]);
});

test("a name in another role does not make a file worth parsing", () => {
  const text = "const a = order.total; if (order.total === 1) show(total);";
  const kinds = KINDS.filter((kind) => matcherFor([kind, "total"])(text));
  expect(kinds).toEqual(["identifiers", "accesses", "calls"]);
});
