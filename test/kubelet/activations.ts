// Runs a program of many async tasks, and records which functions each activation calls itself.
import { AsyncLocalStorage } from "node:async_hooks";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { instrument } from "./instrument.js";

function recorderInto(activations) {
  const current = new AsyncLocalStorage();
  const apart = (work) => current.run(undefined, work);
  return {
    enter(body, name) {
      if (!name) return apart(body);
      current.getStore()?.calls.push(name);
      const activation = { name, calls: [], state: "waiting" };
      activations.push(activation);
      const end = (state) => () => (activation.state = state);
      try {
        const result = current.run(activation, body);
        if (result instanceof Promise) result.then(end("returned"), end("threw"));
        else activation.state = "returned";
        return result;
      } catch (error) {
        activation.state = "threw";
        throw error;
      }
    },
    /** As in a flow, a literal's calls are those of the function that wrote it, until that function ends. */
    literal(body) {
      const writer = current.getStore();
      return function (...args) {
        return current.run(writer?.state === "waiting" ? writer : undefined, () => body.apply(this, args));
      };
    },
    construct: (Class, ...args) => apart(() => new Class(...args)),
    generate(body, self) {
      const generator = body.call(self);
      const next = generator.next.bind(generator);
      return Object.assign(generator, { next: (value) => apart(() => next(value)) });
    },
  };
}

/**
 * Loads `entryFile` and what it imports. Each run of a watched function adds `{ name, calls, state }` to `activations`.
 * Constructors and generators are not watched, and what they call counts for nobody.
 * @param packages The only packages that the program may import.
 */
export function watchActivations(entryFile, packages) {
  const watched = new Set();
  const activations = [];
  const recorder = recorderInto(activations);
  const modules = new Map();

  function load(file) {
    if (modules.has(file)) return modules.get(file);
    const requireFrom = (specifier) => {
      if (packages.includes(specifier)) return createRequire(import.meta.url)(specifier);
      if (!specifier.startsWith(".")) throw new Error(`${file} imports ${specifier}`);
      const stem = path.resolve(path.dirname(file), specifier.replace(/\.[jt]s$/, ""));
      return load([`${stem}.ts`, `${stem}/index.ts`].find(fs.existsSync));
    };
    const exports = {};
    modules.set(file, exports);
    new Function("exports", "require", "$recorder", instrument(file, watched))(exports, requireFrom, recorder);
    return exports;
  }

  return { exports: load(entryFile), watched, activations };
}
