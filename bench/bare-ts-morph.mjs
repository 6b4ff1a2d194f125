// The least that any tool on ts-morph does: load the project and resolve the calls of one file.
import { Project, SyntaxKind } from "ts-morph";

const project = new Project({ tsConfigFilePath: "tsconfig.json" });
const calls = project.getSourceFileOrThrow(process.argv[2]).getDescendantsOfKind(SyntaxKind.CallExpression);
console.log(
  calls.filter((call) => project.getTypeChecker().getResolvedSignature(call)?.compilerSignature.declaration).length,
);
