// Lists the properties of an object or the exports of a module, with the place where each is written.
import { uniqueBy } from "../../base/collections.js";
import type { Project } from "../../project/project.js";
import { declarationOf, resolveAlias, valueDeclaration } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import { declaredName, walk } from "../../syntax/nodes.js";
import { templateOf } from "../values/texts.js";
import { moduleValue, type Frame, type Tracer, type Value, type Values } from "../values/value.js";

export interface Property {
  name: string;
  owner: Value;
  /** Its initializer, or else its declaration. */
  node: ts.Node;
  frame: Frame;
}

/** @param above The objects that spread this one. */
export function writtenProperties(tracer: Tracer, owner: Value, above: Value[] = []): Property[] {
  if (above.some(({ key }) => key === owner.key)) return [];
  const within = (values: Values): Property[] =>
    values.flatMap((value) => writtenProperties(tracer, value, [...above, owner]));
  if (owner.kind === "record") return within(owner.rest);
  if (owner.kind === "module") {
    const { project, top: frame } = tracer;
    return (owner.symbol ? project.checker.getExportsOfModule(owner.symbol) : []).flatMap((symbol) => {
      const node = valueDeclaration(resolveAlias(project, symbol));
      const isValue =
        node && project.isOwn(node) && !ts.isTypeAliasDeclaration(node) && !ts.isInterfaceDeclaration(node);
      return isValue ? [{ name: symbol.name, owner, node: givenTo(node), frame }] : [];
    });
  }
  if (owner.kind !== "object") return [];
  const { frame } = owner;
  const all = owner.node.properties.flatMap((property): Property[] => {
    if (ts.isSpreadAssignment(property)) return within(tracer.valuesOf(property.expression, frame));
    const key = ts.isComputedPropertyName(property.name) ? property.name.expression : undefined;
    const computed = key && templateOf(tracer, tracer.valuesOf(key, frame), key);
    const name = computed?.isConstant ? computed.text : declaredName(property);
    return name === undefined ? [] : [{ name, owner, node: givenTo(property), frame }];
  });
  // A later property takes the place of an earlier one.
  return uniqueBy(all.toReversed(), ({ name }) => name).toReversed();
}

function givenTo(declaration: ts.Node): ts.Node {
  if (ts.isShorthandPropertyAssignment(declaration)) return declaration.name;
  if (ts.isExportAssignment(declaration)) return declaration.expression;
  const holds = ts.isPropertyAssignment(declaration) || ts.isVariableDeclaration(declaration);
  return (holds && declaration.initializer) || declaration;
}

/**
 * The modules that the strings in an expression name, relative to its file, as in `require.resolve("./jobs")` or
 * `join(__dirname, "jobs")`.
 */
export function modulesNamedIn(project: Project, expression: ts.Node, canFollow = true): Values {
  const found: Value[] = [];
  walk(expression, (node) => {
    if (ts.isIdentifier(node) && canFollow) {
      const held = declarationOf(project, node);
      if (held && ts.isVariableDeclaration(held) && held.initializer && project.isOwn(held))
        found.push(...modulesNamedIn(project, held.initializer, false));
    } else if (ts.isStringLiteralLike(node) || ts.isTemplateHead(node) || ts.isTemplateTail(node)) {
      const relative = node.text.replace(/^(?!\.\.?\/)\/?/, "./");
      const target = /\w/.test(node.text) ? project.targetOf(relative, node.getSourceFile().fileName) : undefined;
      const [file] = target ? project.filesAt((path) => path === project.paths.shown(target)) : [];
      if (file) found.push(moduleValue(project.checker.getSymbolAtLocation(file), file));
    }
    return true;
  });
  return found;
}
