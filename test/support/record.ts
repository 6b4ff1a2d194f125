// Runs a TypeScript program and records which of its functions are entered, in order.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { ts } from "ts-morph";

/** Top-level functions and the members of classes are watched, under the names that flows give them. */
function watchedName(fn) {
  const member = ts.isPropertyDeclaration(fn.parent) ? fn.parent : fn;
  if (ts.isClassDeclaration(member.parent))
    return member.name?.text && `${member.parent.name?.text}.${member.name.text}`;
  const statement = ts.isVariableDeclaration(fn.parent) ? fn.parent.parent.parent : fn;
  if (!ts.isSourceFile(statement.parent)) return undefined;
  return (statement === fn ? fn : fn.parent).name?.text;
}

function compile(file, watched, options) {
  const { factory } = ts;
  const watch = (context) => (source) => {
    const visit = (node) => {
      const name = ts.isFunctionLike(node) && node.body && watchedName(node);
      if (!name) return ts.visitEachChild(node, visit, context);
      watched.add(name);
      const enter = factory.createCallExpression(
        factory.createIdentifier("$enter"),
        [],
        [factory.createStringLiteral(name)],
      );
      const withEntry = (body) =>
        ts.isBlock(body)
          ? factory.updateBlock(body, [factory.createExpressionStatement(enter), ...body.statements])
          : factory.createComma(enter, body);
      return ts.visitEachChild(
        node,
        (child) => (child === node.body ? withEntry(visit(child)) : visit(child)),
        context,
      );
    };
    return visit(source);
  };
  const compilerOptions = { target: "ES2022", module: "CommonJS", ...options };
  return ts.transpileModule(fs.readFileSync(file, "utf8"), { compilerOptions, transformers: { before: [watch] } })
    .outputText;
}

/**
 * Loads `entryFile` and what it imports. `load()` gives its exports, from a fresh copy of every module.
 * `during(work)` gives the watched functions that `work` entered, and what it threw, if anything.
 */
export function watchProgram(entryFile, options = {}) {
  const watched = new Set();
  const compiled = new Map();
  let entered = [];

  function load(file = entryFile, modules = new Map()) {
    if (modules.has(file)) return modules.get(file).exports;
    if (!compiled.has(file))
      compiled.set(file, new Function("module", "exports", "require", "$enter", compile(file, watched, options)));
    const requireFrom = (specifier) => {
      if (!specifier.startsWith(".")) return createRequire(file)(specifier);
      const stem = path.resolve(path.dirname(file), specifier.replace(/\.[jt]s$/, ""));
      return load([`${stem}.ts`, `${stem}/index.ts`].find(fs.existsSync), modules);
    };
    const module = { exports: {} };
    modules.set(file, module);
    compiled.get(file)(module, module.exports, requireFrom, (name) => void entered.push(name));
    return module.exports;
  }

  async function during(work) {
    const calls = (entered = []);
    let error;
    try {
      await work();
    } catch (thrown) {
      error = thrown;
    }
    entered = [];
    return { calls, error };
  }

  return { watched, load: () => load(), during };
}
