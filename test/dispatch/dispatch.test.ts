import { expect, test } from "vitest";
import { allCalls } from "../../src/flow/model.js";
import { arrowsOf, sketchOf, traceOf } from "../support/flows.js";

const stores = (count) =>
  `interface Store { save(): void }\n${Array.from({ length: count }, (_, at) => `export class S${count - at} implements Store { save() {} }`).join("\n")}
  export function main(store: Store) { store.save(); }`;

test("up to five implementations are a choice, ordered by name", async () => {
  expect(await sketchOf(stores(3))).toBe("choice[S1: S1.save | S2: S2.save | S3: S3.save]");
});

test("more than five are one folded call to the declared type, unless all calls are asked for", async () => {
  expect(await sketchOf(stores(6))).toContain("S6: S6.save");
  const { flow } = await traceOf(stores(6), { depth: 2 }, "main", { why: true });
  expect(flow.steps).toMatchObject([
    { callee: "Store.save", folded: true, why: expect.stringContaining("6 possible targets") },
  ]);
});

test("`bind` picks the implementation meant", async () => {
  expect(await sketchOf(stores(6), { bind: { Store: "S4" } })).toBe("S4.save");
});

test("an interface with no implementation is drawn to itself and marked in every format", async () => {
  const source = "interface Mailer { send(): void }\nexport function main(mailer: Mailer) { mailer.send(); }";
  expect(arrowsOf((await traceOf(source)).flow)).toEqual(["main.ts → Mailer: send"]);
  for (const format of ["mermaid", "text", "json", "svg"])
    expect((await traceOf(source, {}, "main", { format })).output).toContain("unknown");
});

test("tests and their fakes are not targets", async () => {
  expect(
    await sketchOf({
      "main.ts": stores(1).replace("interface", "export interface"),
      "main.test.ts": 'import type { Store } from "./main"; class InTest implements Store { save() {} }',
      "test/fake.ts": 'import type { Store } from "../main"; export class InFolder implements Store { save() {} }',
      "memory.ts": 'import type { Store } from "./main"; export class FakeStore implements Store { save() {} }',
    }),
  ).toBe("S1.save");
});

test("a generic class implements its interface, declared or not", async () => {
  const source = (clause) => `interface Store<T> { put(item: T): void; size(): number }
    class Memory<T> ${clause} { put(_item: T) {} size() { return 0; } }
    class Golf { put(_item: number) {} }
    export const made = [new Memory<number>(), new Golf()];
    export function main(store: Store<string>) { store.put("a"); }`;
  expect(await sketchOf(source("implements Store<T>"))).toBe("Memory.put");
  expect(await sketchOf(source(""))).toBe("Memory.put");
});

test("an equal name is no reason to be a target", async () => {
  const source = `class Door { close() {} } new Door();
    interface Socket { close(): void; readonly port: number }
    export function main(socket: Socket, anything: any) { socket.close(); anything.close(); }`;
  expect(await sketchOf(source)).toBe("Socket.close!unknown anything.close!unknown");
});

test("a method's injected field is what the project passes", async () => {
  const source = `interface Mailer { send(): void }
    class Smtp implements Mailer { send() {} }
    class Ses implements Mailer { send() {} }
    class Signup { constructor(private mailer: Mailer) {} register() { this.mailer.send(); } }
    new Signup(new Ses());`;
  expect(await sketchOf(source, {}, "Signup.register")).toBe("Ses.send");
});

test("an abstract step is a choice among the heirs that run the entry", async () => {
  const source = `abstract class Report { abstract format(): void; publish() { this.format(); } }
    class Csv extends Report { format() {} }
    class Pdf extends Report { format() {} }
    class Raw extends Report { format() {} publish() {} }`;
  expect(await sketchOf(source, {}, "Report.publish")).toBe("choice[Csv: Csv.format | Pdf: Pdf.format]");
});

test("recursion is one marked arrow, also when it is mutual", async () => {
  const source =
    "function even(n: number) { odd(n); } function odd(n: number) { even(n); } export function main(n: number) { even(n); main(n); }";
  expect(await sketchOf(source)).toBe("even(odd(even!recursive)) main!recursive");
});

test("a call that is not awaited is asynchronous", async () => {
  const source =
    "async function a() {} function b() { return a(); } export async function main() { void a(); await a(); b(); return a(); }";
  expect(await sketchOf(source, { depth: 1 })).toBe("a!async a b!async!folded a");
});

test("a callback that is stored and never seen to run is a block where it is handed over", async () => {
  const source = `function log() {} class Hooks { all: (() => void)[] = []; add(hook: () => void) { this.all.push(hook); } }
    export function main(hooks: Hooks) { hooks.add(() => log()); }`;
  expect(await sketchOf(source)).toBe("Hooks.add callback[callback from add: log]");
});

test("a legacy decorator that wraps its method runs around it", async () => {
  const source = `function begin() {} function commit() {}
    function Transactional() {
      return (_target: object, _key: string, descriptor: PropertyDescriptor) => {
        const original = descriptor.value;
        descriptor.value = function wrapper(...args: unknown[]) { begin(); original.apply(this, args); commit(); };
      };
    }
    class Bank { @Transactional() transfer() { this.debit(); } debit() {} }
    export function main() { new Bank().transfer(); }`;
  expect(await sketchOf(source)).toBe("(anonymous)(begin Bank.transfer(Bank.debit) commit)");
});

test("a field that a pattern assigns, and a method named by a symbol, are followed", async () => {
  const source = `const close = Symbol(); function cancel() {} function pair() { return [1, cancel] as const; }
    class Job { id = 0; stop: () => void; constructor() { [this.id, this.stop] = pair(); } [close]() { this.stop(); } }
    export function main(job: Job) { job[close](); }`;
  expect(await sketchOf(source)).toBe("Job.[close](cancel)");
});

test("a closure that is only returned draws nothing", async () => {
  expect(await sketchOf("function a() {} function b() {} export function main() { a(); return () => b(); }")).toBe("a");
});

test("type errors do not stop a run, but a syntax error that the flow needs does", async () => {
  const files = {
    "main.ts": 'import { b } from "./b"; export function main() { const n: number = "x"; b(); }',
    "other.ts": "function (",
  };
  expect(await sketchOf({ ...files, "b.ts": "export function b() {}" })).toBe("b");
  await expect(sketchOf({ ...files, "b.ts": "\nexport function b() { if ( }" })).rejects.toThrow(
    /^b\.ts:2: Syntax error/,
  );
});

test("a missing package is no warning, and what its container gives is unknown", async () => {
  const { warnings, flow } = await traceOf(`import { charge } from "gone";
    import type { Db } from "lost";
    import { container } from "injector";
    class Mailer { send() {} }
    export function main(db: Db) { charge(); db.query(); container.resolve(Mailer).send(); }`);
  expect(warnings).toEqual([]);
  expect(flow.steps.at(-1)).toMatchObject({ label: "send", unknown: true });
  expect(arrowsOf(flow).slice(0, 2)).toEqual(["main.ts → gone: charge", "main.ts → lost: query"]);
});

test("the site of a call is its callee's name", async () => {
  const { flow } = await traceOf(
    "class A { b() { return this; } c() {} }\nexport function main() {\n  new A()\n    .b()\n    .c();\n}",
  );
  expect(allCalls(flow.steps).map(({ site }) => site)).toEqual([
    { file: "main.ts", line: 4 },
    { file: "main.ts", line: 5 },
  ]);
});

test("`why` says where a value came from, or why there is none", async () => {
  const source = "class A { go() {} }\nconst a = new A();\nexport function main(done: () => void) { a.go(); done(); }";
  const { output } = await traceOf(source, {}, "main", { why: true, format: "text" });
  expect(output).toContain("why: the receiver is the object made at main.ts:2");
  expect(output).toContain("why: `done` is a parameter");
});

test("a getter is not drawn for data that only has its shape, and is a choice where a plain field may stand in", async () => {
  const types =
    'interface Network { ip: string } class Sandbox { get ip() { return "a"; } } export const sandbox = new Sandbox();';
  expect(
    await sketchOf(`${types} export function main(text: string) { return (JSON.parse(text) as Network).ip; }`),
  ).toBe("");
  expect(await sketchOf(`${types} export function main(x: boolean) { return (x ? sandbox : { ip: "b" }).ip; }`)).toBe(
    "choice[ip is an accessor: Sandbox.ip]",
  );
});

test("a factory's object is named by the type that it is written as", async () => {
  const source =
    "interface Queue { add(): void } function makeQueue(): Queue { return { add() {} }; } export function main() { makeQueue().add(); }";
  expect(arrowsOf((await traceOf(source)).flow).at(-1)).toBe("main.ts → Queue: add");
  expect(await sketchOf(source, { hide: ["Queue"] })).toBe("makeQueue");
});

test("a method under several wrapping decorators is no small helper, and stays on its object", async () => {
  const source = `function pass(method: any, _context: unknown) { return function (this: unknown) { return method.call(this); }; }
    async function save() {}
    class Page { @pass @pass flush() { void save(); } close() { this.flush(); } }`;
  const { flow } = await traceOf(source, { detail: "main" }, "Page.close");
  expect(arrowsOf(flow)).toEqual([
    "Page → Page: flush",
    "Page → Page: method",
    "Page → Page: flush",
    "Page → main.ts: save",
  ]);
});

test("an inherited constructor and a call of `super` are labelled as written", async () => {
  const source = `class Base { constructor() {} close() {} } class Heir extends Base { close() { super.close(); } }
    export function main() { new Heir().close(); }`;
  expect(arrowsOf((await traceOf(source)).flow)).toEqual([
    "main.ts → Heir: new Heir",
    "main.ts → Heir: close",
    "Heir → Heir: super.close",
  ]);
});

test("a call is asynchronous only if it always gives a promise, and so is one returned from a `try`", async () => {
  const source = `function parse(): number | Promise<number> { return 1; } async function load() {} function close() {}
    export function main() { parse(); try { return load(); } finally { close(); } }`;
  expect(await sketchOf(source)).toBe("parse try[try: load!async | finally: close]");
});

test("the project's own function is not a package's for having passed through it", async () => {
  const files = {
    "main.ts": `import { useCallback, useRef } from "react"; function audit() {}
      class Player { play() {} }
      export function main() { const ref = useRef(audit); const save = useCallback(() => ref.current(), []); save();
        useRef<Player>(null).current.play(); }`,
  };
  expect(await sketchOf(files)).toBe(
    "useRef!external useCallback!external (anonymous)(audit) useRef!external Player.play",
  );
});

test("where a check rules out all that was traced, the type decides", async () => {
  const source = `class Clock { now() {} } const values = new Map<string, unknown>([["name", {}]]);
    function clockOf(key: string) { const found = values.get(key); if (found instanceof Clock) return found; throw new Error(); }
    export function main(key: string) { clockOf(key).now(); }`;
  expect(await sketchOf(source, { depth: 1 })).toBe("clockOf Clock.now");
});

test("a method that is keyed by a symbol has no unknown twin", async () => {
  const source =
    "const source = Symbol(); class Channel { [source]() {} } export function main(channel: Channel) { channel[source](); }";
  expect(await sketchOf(source)).toBe("Channel.[source]");
});
