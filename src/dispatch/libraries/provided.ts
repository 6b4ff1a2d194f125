// Resolves values that a library supplies with no visible caller, such as an injected provider or a plugin's instance.
import { LIBRARIES } from "../../libraries/index.js";
import type { Library } from "../../libraries/model.js";
import { isConcrete } from "../../project/heritage.js";
import { ts } from "../../syntax/compiler.js";
import { argumentsOf, decoratorsOf, holderOf, parametersOf } from "../../syntax/nodes.js";
import { valueOfType } from "../values/externals.js";
import { isUntraced } from "../values/unknowns.js";
import { isNothing, UNKNOWN, type Tracer, type Values } from "../values/value.js";
import { declaredExpression } from "./expression.js";
import { searchIn } from "./search.js";
import { sourceOf } from "./source.js";

/** Replaces the untraced values of a parameter or a field with those that a library provides. */
export function orProvided(tracer: Tracer, declaration: ts.Node, values: Values): Values {
  if (!values.some(isUntraced)) return values;
  const provided = isInjectable(declaration)
    ? inUse(tracer, "injects")
        .flatMap((library) => library.injects!(declaredExpression(tracer, declaration), searchIn(tracer)))
        .flatMap((each) => sourceOf(each).values())
        // An abstract class must be bound to a subclass somewhere that was not seen, so the value is unknown.
        .map((value) => (value.kind === "instance" && !isConcrete(tracer.project, value.of.node) ? UNKNOWN : value))
    : pluginInstances(tracer, declaration);
  return provided.every(isNothing) ? values : [...values.filter((value) => !isUntraced(value)), ...provided];
}

function inUse({ project }: Tracer, ability: keyof Library): Library[] {
  const isImported = ({ packages }: Library): boolean => packages.some((name) => project.index().imports.has(name));
  return LIBRARIES.filter((library) => library[ability] && isImported(library));
}

function isInjectable(declaration: ts.Node): boolean {
  const hasDecorator = (node: ts.Node): boolean => decoratorsOf(node).length > 0;
  if (ts.isPropertyDeclaration(declaration)) return hasDecorator(declaration) && hasDecorator(holderOf(declaration));
  const isOfConstructor = ts.isParameter(declaration) && ts.isConstructorDeclaration(declaration.parent);
  return isOfConstructor && (hasDecorator(declaration) || hasDecorator(declaration.parent.parent));
}

function pluginInstances(tracer: Tracer, declaration: ts.Node): Values {
  const fn = declaration.parent;
  if (!ts.isParameter(declaration) || declaration.type || parametersOf(fn)[0] !== declaration) return [];
  const isIt = (values: Values): boolean =>
    values.some((value) => {
      if (value.kind === "module") return isIt(tracer.read([value], "default"));
      if (value.kind !== "external") return value.kind === "closure" && value.node === fn;
      const [wrapped] = value.madeBy ? argumentsOf(value.madeBy.node) : [];
      return wrapped !== undefined && isIt(tracer.valuesOf(wrapped, value.madeBy!.frame));
    });
  return inUse(tracer, "plugins").flatMap(({ packages, plugins }) => {
    const given = searchIn(tracer).arguments(plugins!.method);
    const isPlugin = given.some(([first]) => first && isIt(sourceOf(first).values()));
    return isPlugin ? [valueOfType(packages[0]!, plugins!.type, declaration)] : [];
  });
}
