// Writes random programs that are shaped like a server's code, and runs them. Their only effects are numbered requests:
//   e1  is awaited at once, and one way leads to it.
//   m2  may be reached in many ways, so a picture may show it on one and fold it away on another.
//   c3  runs beside other code, so its failure shows only later. `mc4` is both.
import { ts } from "ts-morph";
import { seeded } from "./programs.js";

const PRELUDE = `
interface Input { flags: Record<string, boolean>; kinds: Record<string, string>; lists: Record<string, number[]>; plugin: any }
interface Task { run(input: Input): Promise<unknown> }
class Service {
  pending?: Promise<unknown>;
  constructor(private readonly task: Task) {}
  async handle(input: Input) { await this.task.run(input); }
}
async function locked(work: () => Promise<unknown>) { try { await work(); } finally { console.debug("unlocked"); } }
async function retried(work: () => Promise<unknown>) { try { await work(); } catch { await work(); } }
async function quietly(work: () => Promise<unknown>) { try { await work(); } catch (error) { console.warn(error); } }
`;

export function requestProgram(seed) {
  const random = seeded(seed);
  const pick = (...options) => options[Math.floor(random() * options.length)];
  const choose = (...makers) => pick(...makers)();
  const declarations = [];
  let count = 0;
  const fresh = (stem) => `${stem}${count++}`;
  const flag = () => `input.flags.${fresh("f")}`;
  const test = () =>
    choose(
      flag,
      flag,
      flag,
      () => `!${flag()}`,
      () => `${flag()} ${pick("&&", "||")} ${flag()}`,
    );
  const list = () => `input.lists.${fresh("l")}`;
  const request = (stem) => `fetch("https://api.example/${fresh(stem)}", { method: "POST" })`;

  const beside = ({ isShared }) => request(isShared ? "mc" : "c");

  function awaited({ isShared }) {
    const label = random() < 0.5 ? ` // @seq label POST /${isShared ? "m" : "e"}${count}` : "";
    return `await ${request(isShared ? "m" : "e")};${label}\n`;
  }

  function exit({ inLoop, inSwitch, label }) {
    return pick(
      "return;",
      "return;",
      "throw new Error();",
      "throw new Error();",
      "return Promise.reject(new Error());",
      ...(inLoop ? ["break;", "continue;"] : inSwitch ? ["break;"] : []),
      ...(label ? [`break ${label};`, `continue ${label};`] : []),
    );
  }

  function block(place, mayLeave = true) {
    const length = 1 + Math.floor(random() * (place.depth === 0 ? 4 : 2));
    const steps = Array.from({ length }, () => statement({ ...place, depth: place.depth + 1 }));
    return `{\n${steps.join("\n")}${mayLeave && random() < 0.25 ? `\n${exit(place)}` : ""}\n}`;
  }

  const body = ({ depth, isShared }, more = {}) => block({ depth, isShared, ...more });

  function helper(place) {
    const name = fresh("step");
    declarations.push(`async function ${name}(input: Input): Promise<unknown> ${body(place)}`);
    return `${name}(input)`;
  }

  function recursive(place) {
    const [name, inner] = [fresh("walk"), () => body(place, { isShared: true })];
    const again = `if (left > 0) await ${name}(input, left - 1);`;
    declarations.push(
      `async function ${name}(input: Input, left: number): Promise<unknown> { ${inner()} ${again} ${inner()} }`,
    );
    return `${name}(input, ${list()}.length)`;
  }

  /** An instance of a class, or of a subclass whose override may call `super`. */
  function task(place) {
    const [base, derived] = [fresh("Base"), fresh("Derived")];
    const override = choose(
      () => `if (${flag()}) return super.run(input);\n${awaited(place)}`,
      () => `${awaited(place)} await super.run(input);`,
      () => `if (${flag()}) await super.run(input);`,
      () => `await super.run(input).catch((error) => console.warn(error));`,
      () => "return super.run(input);",
    );
    declarations.push(
      `class ${base} implements Task { async run(input: Input): Promise<unknown> ${body(place, { isShared: true })} }`,
      `class ${derived} extends ${base} { override async run(input: Input): Promise<unknown> { ${override} } }`,
    );
    return pick(`new ${derived}()`, `(${flag()} ? new ${base}() : new ${derived}())`);
  }

  function promise(place) {
    return choose(
      () => helper(place),
      () => helper(place),
      () => helper(place),
      () => recursive(place),
      () => `${task(place)}.run(input)`,
      () => `(${task(place)} as unknown as Task).run(input)`,
      () => `new Service(${task(place)}).handle(input)`,
      () => `${pick("locked", "quietly")}(async () => ${body(place)})`,
      () => `retried(async () => ${body(place, { isShared: true })})`,
      () => `input.plugin.${fresh("hook")}()`,
    );
  }

  function handler(place) {
    return choose(
      () => "{ console.warn(error); }",
      () => "{ console.warn(error); throw error; }",
      () => `{ if (${flag()}) throw error; }`,
      () => `{ ${exit(place)} }`,
      () => block(place),
    );
  }

  function statement(place) {
    if (place.depth > 3 || random() < 0.35) return awaited(place);
    const name = fresh("v");
    const clause = (head) =>
      `${head}: ${pick("", block({ ...place, inSwitch: true }))} ${pick("", "break;", "break;")}`;
    // A promise that is returned unawaited would race with the `finally`.
    const closing = { ...place, hasFinally: true };
    const attempt = () =>
      choose(
        () => `try ${block(place)} catch (error) ${handler(place)}`,
        () => `try ${block(place)} catch (error) ${handler(place)}`,
        () => `try ${block(closing)} catch (error) ${handler(closing)} finally ${block(place, false)}`,
        () => `try ${block(closing)} finally ${block(place)}`,
      );
    return choose(
      () => `if (${test()}) ${block(place)}`,
      () => `if (${test()}) ${block(place)} else ${pick("", `if (${test()}) `)}${block(place)}`,
      () => `if (${test()}) ${exit(place)}`,
      () => `for (const ${name} of ${list()}) ${block({ ...place, inLoop: true })}`,
      () => `${name}: for (const row of ${list()}) ${block({ ...place, inLoop: true, label: name })}`,
      () =>
        `switch (input.kinds.${fresh("k")}) { ${['case "a"', 'case "b"', pick('case "c"', "default")].map(clause).join(" ")} }`,
      attempt,
      attempt,
      () => `await ${promise(place)};`,
      () => `await ${promise(place)};`,
      () => `await ${promise(place)}.catch(${pick("(error) => console.warn(error)", `async () => ${body(place)}`)});`,
      () => `if (${flag()}) return ${pick(place.hasFinally ? "await " : "", "await ")}${promise(place)};`,
      () => `if (${flag()}) await Promise.reject(new Error());`,
      () => `const ${name} = ${beside(place)};\n${awaited(place)} await ${name};`,
      () => `const ${name} = ${beside(place)};\ntry { await ${name}; } catch (error) ${handler(place)}`,
      () =>
        `const ${name} = new Service({ run: async () => {} }); ${name}.pending = ${helper(place)}; await ${name}.pending;`,
      () => `await Promise.${pick("all", "allSettled")}([${beside(place)}, ${beside(place)}]);`,
      () =>
        `await Promise.all(${list()}.map(${pick(`() => ${beside(place)}`, `async () => { await ${beside(place)}; }`)}));`,
    );
  }

  const main = `${block({ depth: 0 }, false)}\n${awaited({})}`;
  return `${PRELUDE}\n${declarations.join("\n")}\nexport async function main(input: Input): Promise<unknown> {\n${main}}\n`;
}

/** A rejection that nothing waits for does not fail the test. */
function reject(error) {
  const result = Promise.reject(error);
  result.catch(() => {});
  return result;
}

/** Gives a function that makes one run. Each flag, kind, list and request has one outcome all through a run. */
export function runnerOf(source, random) {
  const script = ts.transpile(source.replace("export ", "").replaceAll("Promise.reject(", "reject("), {
    target: ts.ScriptTarget.ES2022,
  });
  const load = new Function("fetch", "reject", "Error", "console", `${script}; return main`);
  const settled = (make) => new Proxy({}, { get: (known, key) => (known[key] ??= make()) });
  const below = (count) => Math.floor(random() * count);

  return async () => {
    const events = [];
    const fails = settled(() => below(8) === 0);
    class Failure {
      constructor() {
        events.push({ fails: true });
      }
    }
    const outcomeOf = (name) => (fails[name] ? reject(new Failure()) : Promise.resolve());
    const fetch = (url) => {
      const name = url.replace(/.*\//, "");
      events.push({ name, fails: fails[name] });
      return outcomeOf(name);
    };
    const input = {
      flags: settled(() => below(2) === 0),
      kinds: settled(() => "abcd"[below(4)]),
      lists: settled(() => Array(below(3)).fill(0)),
      plugin: new Proxy({}, { get: (_plugin, name) => () => outcomeOf(name) }),
    };
    const main = load(fetch, reject, Failure, { warn() {}, debug() {} });
    const ending = await main(input).then(
      () => "return",
      (error) => (error instanceof Failure ? "throw" : Promise.reject(error)),
    );
    return { input, events, ending };
  };
}
