// The values that a view's `given` states. They are known by their source.
import { ts } from "../../syntax/compiler.js";
import { print, printNegated } from "../../syntax/print.js";
import { primitive, type Certain, type Tracer } from "./value.js";

/** A key may differ from the source in spacing, quotes and `?.`. */
function loosely(source: string): string {
  return source.replace(/\s/g, "").replace(/['`]/g, '"').replaceAll("?.", ".");
}

function stated({ given }: Tracer, source: string): Tracer["given"]["values"][string] | undefined {
  const key = Object.keys(given.values).find((each) => loosely(each) === loosely(source));
  if (key === undefined) return undefined;
  given.used.add(key);
  return given.values[key];
}

export function givenAt(tracer: Tracer, path: string): Certain | undefined {
  const value = stated(tracer, path);
  if (value !== undefined) return primitive(value);
  const isHolder = Object.keys(tracer.given.values).some((key) => loosely(key).startsWith(`${loosely(path)}.`));
  return isHolder ? { kind: "given", key: `given ${path}`, path } : undefined;
}

export function givenFor(tracer: Tracer, node: ts.Expression): Certain | undefined {
  if (Object.keys(tracer.given.values).length === 0 || ts.isLiteralExpression(node)) return undefined;
  const opposite = ts.isBinaryExpression(node) ? stated(tracer, printNegated(node)) : undefined;
  return typeof opposite === "boolean" ? primitive(!opposite) : givenAt(tracer, print(node));
}
