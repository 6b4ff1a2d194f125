// Compiles a TypeScript module so that it reports to a `$recorder`: see `activations.ts`.
import fs from "node:fs";
import { ts } from "ts-morph";

const { factory } = ts;

/** The name that flows give a top-level function or a member of a class. */
function watchedName({ name, parent }) {
  if (!name?.text) return undefined;
  if (ts.isClassDeclaration(parent)) return `${parent.name.text}.${name.text}`;
  return ts.isSourceFile(parent) ? name.text : undefined;
}

function report(method, ...args) {
  return factory.createCallExpression(factory.createIdentifier(`$recorder.${method}`), undefined, args);
}

/** Moves a body into a function of its own, which takes over `async` and `*`, so that no promise is added. */
function handOver(node, name) {
  const isAsync = ({ kind }) => kind === ts.SyntaxKind.AsyncKeyword;
  const [inner, outer] = [node.modifiers?.filter(isAsync), node.modifiers?.filter((each) => !isAsync(each))];
  const body = node.asteriskToken
    ? factory.createFunctionExpression(inner, node.asteriskToken, undefined, undefined, [], undefined, node.body)
    : factory.createArrowFunction(inner, undefined, [], undefined, undefined, node.body);
  const call = node.asteriskToken
    ? report("generate", body, factory.createThis())
    : report("enter", body, ...(name ? [factory.createStringLiteral(name)] : []));
  const block = factory.createBlock([factory.createReturnStatement(call)]);
  if (ts.isGetAccessor(node)) return factory.updateGetAccessorDeclaration(node, outer, node.name, [], undefined, block);
  if (ts.isSetAccessor(node))
    return factory.updateSetAccessorDeclaration(node, outer, node.name, node.parameters, block);
  const signature = [outer, undefined, node.name];
  const rest = [node.typeParameters, node.parameters, undefined, block];
  return ts.isMethodDeclaration(node)
    ? factory.updateMethodDeclaration(node, ...signature, undefined, ...rest)
    : factory.updateFunctionDeclaration(node, ...signature, ...rest);
}

/** @returns CommonJS. The names that it will report are added to `watched`. */
export function instrument(file, watched) {
  const transformer = (context) =>
    function visit(original) {
      const node = ts.visitEachChild(original, visit, context);
      if (ts.isNewExpression(node)) return report("construct", node.expression, ...(node.arguments ?? []));
      if (ts.isArrowFunction(node) || ts.isFunctionExpression(node)) return report("literal", node);
      if (!ts.isFunctionLike(node) || !node.body || ts.isConstructorDeclaration(node)) return node;
      const name = node.asteriskToken ? undefined : watchedName(original);
      if (name) watched.add(name);
      return handOver(node, name);
    };
  const compilerOptions = { target: "ES2022", module: "CommonJS", esModuleInterop: true };
  return ts.transpileModule(fs.readFileSync(file, "utf8"), { compilerOptions, transformers: { before: [transformer] } })
    .outputText;
}
