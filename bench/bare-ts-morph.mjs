// The least that any tool on ts-morph does: load the project and resolve the calls of one file.
//
//   node bare-ts-morph.mjs file [list]     `list` is a JSON file of sources, besides those of tsconfig.json
import fs from "node:fs";
import { Project, SyntaxKind } from "ts-morph";

const [file, list] = process.argv.slice(2);
const tsConfigFilePath = ["tsconfig.json", "tsconfig.base.json"].find((name) => fs.existsSync(name));
const project = new Project({ tsConfigFilePath });
for (const source of list ? JSON.parse(fs.readFileSync(list, "utf8")) : []) project.addSourceFileAtPath(source);
const calls = project.getSourceFileOrThrow(file).getDescendantsOfKind(SyntaxKind.CallExpression);
console.log(
  calls.filter((call) => project.getTypeChecker().getResolvedSignature(call)?.compilerSignature.declaration).length,
);
