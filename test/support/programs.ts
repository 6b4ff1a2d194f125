// Writes random programs that mix control flow, dispatch and callbacks. Each branch is taken by a coin.

/** A small seeded generator, so that a failure can be run again. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) >>> 0;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return ((state ^ (state >>> 15)) >>> 0) / 2 ** 32;
  };
}

const COIN = "Math.random() < 0.5";

const LIBRARY = `
import { EventEmitter } from "node:events";
type Fn = () => unknown;
function a() { return ${COIN}; }
function b() { return ${COIN}; }
function c() { return ${COIN} ? undefined : 1; }
function d(..._given: unknown[]) { return [1, 2]; }
function now(fn: Fn) { a(); return fn(); }
function twice(fn: Fn) { now(fn); b(); fn(); }
function guarded(fn: Fn, failed?: Fn) { try { fn(); } catch { failed?.(); } finally { c(); } }
function ignore(_fn: Fn) { b(); }
function withOptions({ first, second = b }: { first: Fn; second?: Fn }) { first(); second(); }
function defaulted(value: unknown = a(), other = c()) { return [value, other]; }
function logged(fn: Fn): Fn { return () => { a(); return fn(); }; }
function retried(fn: Fn): Fn { return function () { try { return fn(); } catch { b(); return fn(); } }; }
function stack(...wrappers: ((fn: Fn) => Fn)[]) { return (fn: Fn) => wrappers.reduceRight((inner, wrap) => wrap(inner), fn); }
function each(...fns: Fn[]) { for (const fn of fns) fn(); }
function pair(fn: Fn): [Fn, Fn] { return [fn, () => b()]; }
function makeBus() {
  const handlers = new Map<string, Fn[]>();
  return {
    on(name: string, fn: Fn) { const list = handlers.get(name) ?? []; list.push(fn); handlers.set(name, list); },
    emit(name: string) { handlers.get(name)?.forEach((fn) => fn()); },
  };
}
class Queue {
  #jobs: Fn[] = [];
  add(job: Fn) { this.#jobs.push(job); return this; }
  drain() { while (this.#jobs.length > 0) this.#jobs.shift()!(); }
}
class Holder {
  constructor(public job: Fn) {}
  run() { return this.job(); }
}
interface Shape { draw(): unknown; readonly size: unknown }
abstract class Base implements Shape {
  made = a();
  abstract step(): unknown;
  draw(): unknown { b(); return this.step(); }
  get size(): unknown { return c(); }
  set size(_value: unknown) { a(); }
}
class Framed implements Shape {
  constructor(private readonly inner: Shape) {}
  draw() { c(); return this.inner.draw(); }
  get size() { return this.inner.size; }
}
function paint(shape: Shape) { return shape.draw(); }
function flagged(options: { on?: boolean; kind?: string } = {}) { if (options.on) return a(); switch (options.kind) { case "x": b(); case "y": return c(); default: d(); } }
function flipped(options: { on?: boolean }) { options.on = !options.on; return options; }
function picked(kind: string, x: Fn, y: Fn) { let chosen = x; if (kind === "y") chosen = y; return kind === "z" ? b : chosen; }
function job({ kind }: { kind: string }, fn: Fn) { if (kind === "batch") { a(); job({ kind: "one" }, fn); } else fn(); }
function piped(...fns: Fn[]) { return () => fns.reduce<unknown>((_last, fn) => fn(), null); }
function firstOf(fns: Fn[], at: number): unknown { return at < fns.length && (fns[at]!() || firstOf(fns, at + 1)); }
function passing(fn: Fn) { return (next: Fn) => { if (fn()) next(); b(); }; }
class App {
  #stack: ((next: Fn) => unknown)[] = [];
  use(each: (next: Fn) => unknown) { this.#stack.push(each); return this; }
  run() { let index = 0; const next = () => { const each = this.#stack[index++]; if (each) each(next); }; next(); }
}
class Container {
  #made = new Map<unknown, Fn>();
  register(key: unknown, make: Fn) { this.#made.set(key, make); return this; }
  resolve(key: unknown) { return this.#made.get(key)!(); }
}
const TOKEN = Symbol();
class Model { static query() { a(); } save() { (this.constructor as typeof Model).query(); } }
class User extends Model { static override query() { b(); } }
function Task(this: any, fn: Fn) { this.fn = fn; }
Task.prototype.run = function () { return this.fn(); };
function fail(): never { c(); throw new Error(); }
function* pages(fn: Fn) { try { do { fn(); yield 1; } while (${COIN}); } finally { b(); } }
function* chapters(fn: Fn) { a(); yield* pages(fn); yield 2; }
async function later(fn: Fn) { await null; return fn(); }
async function quick() { return a(); }
`;

export function randomProgram(seed) {
  const random = seeded(seed);
  const pick = (...options) => options[Math.floor(random() * options.length)];
  const choose = (...makers) => pick(...makers)();
  const functions = ["a", "b", "c"];
  const shapes = [];
  const declarations = [];
  let names = 0;
  const fresh = (stem) => `${stem}${names++}`;

  const callback = (depth) =>
    depth <= 0
      ? pick(...functions)
      : choose(
          () => pick(...functions),
          () => `() => (${expression(depth - 1)})`,
          () => `() => { ${statements(depth - 1, {})} }`,
          () => `function () { ${statements(depth - 1, {})} }`,
          () =>
            `${pick("logged", "retried", "stack(logged, retried)", "stack(retried, logged, logged)")}(${callback(depth - 1)})`,
          () => `${pick(...functions)}.bind(null)`,
          () => `(${COIN} ? ${callback(depth - 1)} : ${callback(depth - 1)})`,
        );

  const shape = (depth) =>
    choose(
      () => `new ${pick(...shapes)}()`,
      () => `new Framed(new ${pick(...shapes)}())`,
      () => `(${COIN} ? new ${pick(...shapes)}() : new ${pick(...shapes)}())`,
      () => `({ size: 1, draw: ${callback(depth - 1)} })`,
    );

  function expression(depth) {
    if (depth <= 0) return pick(`${pick(...functions)}()`, `${pick(...functions)}()`, COIN);
    const inner = () => `(${expression(depth - 1)})`;
    const fn = () => callback(depth - 1);
    return choose(
      inner,
      () => `${inner()} ${pick("&&", "||", "??", ",", "===")} ${inner()}`,
      () => `${inner()} && ${inner()} && ${inner()}`,
      () => `${inner()} ? ${inner()} : ${inner()}`,
      () => `d(${inner()}, ...d(), { key: ${inner()} }, \`\${String(${inner()})}\`)`,
      () => `${pick("now", "twice", "guarded", "ignore", "each")}(${fn()})`,
      () => `${pick("guarded", "each")}(${fn()}, ${fn()})`,
      () => `withOptions({ first: ${fn()}${pick("", `, second: ${fn()}`)} })`,
      () => `defaulted(${pick("", "undefined, 2", "1", "c()")})`,
      () => `(${fn()})${pick("()", ".call(null)", ".apply(null, [])")}`,
      () => `d().${pick("map", "filter", "forEach", "some", "find")}(${fn()})`,
      () => `({ x: ${fn()}, y: ${fn()} })[${COIN} ? "x" : "y"]()`,
      () => `[${fn()}, ${fn()}][${pick("0", "1", `Number(${COIN})`)}]!()`,
      () =>
        `new Map<string, Fn>([["x", ${fn()}], ["y", ${fn()}]]).get(${pick('"x"', '"z"', `${COIN} ? "x" : "y"`)})?.()`,
      () => `pair(${fn()})[${pick(0, 1)}]()`,
      () => `new Holder(${fn()}).run()`,
      () => `new Queue().add(${fn()}).drain()`,
      () =>
        `flagged(${pick("", "{ on: true }", '{ kind: "x" }', '{ ...{ kind: "y" }, on: false }', `{ on: ${COIN} }`, "flipped({})", "flipped({ on: true })")})`,
      () => `picked("${pick("x", "y", "z")}", ${fn()}, ${fn()})()`,
      () => `job({ kind: "${pick("batch", "one")}" }, ${fn()})`,
      () => `piped(${fn()}, ${fn()})()`,
      () => `[${fn()}, ${fn()}].${pick("forEach", "some", "every", "findLast")}((each) => each())`,
      () => `firstOf([${fn()}, ${fn()}], 0)`,
      () => `new App().use(passing(${fn()})).use(passing(${fn()})).run()`,
      () => `new Container().register(Holder, ${fn()}).register(TOKEN, ${fn()}).resolve(${pick("Holder", "TOKEN")})`,
      () => `new ${pick("Model", "User")}().save()`,
      () => `new (Task as any)(${fn()}).run()`,
      () => `Object.create({ run: ${fn()} }).run()`,
      () => `new Proxy(new Holder(${fn()}), ${pick("{}", `{ get: () => ${fn()} }`)}).run()`,
      ...(shapes.length === 0
        ? []
        : [
            () => `${shape(depth)}.${pick("draw()", "size")}`,
            () => `paint(${shape(depth)})`,
            () => `(${COIN} ? ${shape(depth)} : undefined)?.draw()`,
          ]),
    );
  }

  function exit({ inLoop, inSwitch, label }) {
    const options = ["return;", `return ${expression(0)};`, "throw new Error();", "fail();"];
    if (inLoop) options.push("break;", "continue;");
    if (inSwitch) options.push("break;");
    if (label) options.push(`break ${label};`, `continue ${label};`);
    return pick(...options);
  }

  function statement(depth, place) {
    if (depth <= 0) return `${expression(0)};`;
    const test = () => `(${expression(depth - 1)})`;
    const fn = () => callback(depth - 1);
    const block = (more = {}) => `{ ${statements(depth - 1, { ...place, ...more })} }`;
    const literal = () => `() => { ${statements(depth - 1, {})} }`;
    const name = fresh("v");
    const asynchronous = [
      () => `await later(${fn()});`,
      () => `await quick().then(${fn()})${pick("", `.then(${fn()})`, `.finally(${literal()})`)};`,
      () => `await later(${fn()}).then(${literal()}).${pick("catch", "finally")}(${literal()});`,
      () => `await later(${fn()}).then(${literal()}, ${literal()});`,
      () => `await Promise.all([quick(), quick()]);`,
      () => `const ${name} = quick().then(${pick("a", "b", "c")}); b(); await ${name};`,
      () => `(await new Promise<Fn>((resolve) => resolve(${fn()})))();`,
      () => `for await (const ${name} of d()) ${block({ inLoop: true })}`,
    ];
    return choose(
      () => `(${expression(depth)});`,
      () => `(${expression(depth)});`,
      () => `if ${test()} ${block()}`,
      () => `if ${test()} ${block()} else if ${test()} ${block()} else ${block()}`,
      () => `if (${COIN}) { ${statement(0, place)} ${exit(place)} }`,
      () => `if ${test()} ${exit(place)}`,
      () => `while (${test()} && ${COIN}) ${block({ inLoop: true })}`,
      () => `do ${block({ inLoop: true })} while (${test()} && ${COIN});`,
      () => `${name}: for (${test()}; ${COIN}; ${test()}) ${block({ inLoop: true, label: name })}`,
      () => `for (const ${name} of d(${test()})) ${block({ inLoop: true })}`,
      () => {
        const cases = ["case 0:", "case 1:", `case Number(${expression(0)}):`, "default:"].toSorted(
          () => random() - 0.5,
        );
        const clauses = cases.map((head) => `${head} ${pick("", block({ inSwitch: true }))} ${pick("", "break;")}`);
        return `switch (Math.floor(Math.random() * 3)) { ${clauses.join(" ")} }`;
      },
      () => `try ${block()} ${pick(`catch ${block()}`, `finally ${block()}`, `catch ${block()} finally ${block()}`)}`,
      () => `let ${name}: Fn = ${fn()}; if (${COIN}) ${name} = ${fn()}; ${name}();`,
      () => `const { ${name} = ${test()} } = { ${name}: c() };`,
      () => `let ${name}: unknown = c(); ${name} ${pick("??=", "||=", "&&=")} ${test()};`,
      () => `const ${name} = new Holder(${fn()}); if (${COIN}) ${name}.job = ${fn()}; ${name}.run();`,
      () =>
        `const ${name}: Record<string, Fn> = {}; ${name}.x = ${fn()}; ${name}["y"] = ${fn()}; Object.values(${name}).forEach(now);`,
      () =>
        `const ${name} = ${pick("makeBus()", "new EventEmitter()")}; ${name}.on("x", ${fn()}); ${name}.on("y", ${fn()}); b(); ${name}.emit("${pick("x", "y")}");`,
      () => {
        const add = () =>
          `${pick("", "", `if (${COIN}) `)}${name}.${pick("on", "once", "prependListener", "off")}("x", ${pick(...functions)});`;
        return `const ${name} = new EventEmitter(); ${add()} ${add()} ${add()} ${name}.emit("x"); ${add()} ${pick("", `while (${COIN}) `)}${name}.emit("x");`;
      },
      () =>
        `const ${name}: Fn[] = [${fn()}]; ${pick("", `if (${COIN}) `, `while (${COIN}) `)}${name}.${pick("push", "unshift")}(${fn()}); for (const each of ${name}) { if (each()) ${pick("continue", "break")}; ${statement(0, place)} }`,
      () =>
        `const ${name} = new Holder(a); ${pick("", `${name}.run(); `)}${pick("", `if (${COIN}) `)}Object.assign(${name}, { run: ${fn()} }); ${name}.run();`,
      () => `for (const ${name} of ${pick("pages", "chapters")}(${fn()})) ${block({ inLoop: true })}`,
      () => `{ using ${name} = { [Symbol.dispose]() { b(); } }; ${statements(depth - 1, place)} }`,
      ...(shapes.length === 0 ? [] : [() => `new ${pick(...shapes)}().size = ${test()};`]),
      ...(place.isAsync ? asynchronous : []),
    );
  }

  function statements(depth, place) {
    return Array.from({ length: 1 + Math.floor(random() * 2.5) }, () => statement(depth, place)).join("\n");
  }

  for (let count = 0; count < 4; count++) {
    const name = fresh(count % 2 === 0 ? "f" : "Shape");
    if (count % 2 === 0) {
      declarations.push(
        choose(
          () => `function ${name}(): unknown { ${statements(1, {})} }`,
          () => `const ${name} = (): unknown => { ${statements(1, {})} };`,
        ),
      );
      functions.push(name);
    } else {
      const draw = pick("", `override draw() { ${statement(1, {})} return super.draw(); }`);
      const start = pick("", `own = ${expression(0)};`, `constructor() { super(); ${expression(0)}; }`);
      declarations.push(
        `class ${name} extends ${pick("Base", ...shapes)} { ${start} ${draw} step(): unknown { ${statements(1, {})} } }`,
      );
      shapes.push(name);
    }
  }
  return `${LIBRARY}\n${declarations.join("\n")}\nexport async function main() {\n${statements(3, { isAsync: true })}\n}\n`;
}
