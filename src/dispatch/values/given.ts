// The values that a view's `given` option states. They are matched with expressions by source text.
import { declarationOf } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import { accessedName, isAccess, isWithin, parametersOf, rootOf, scopeOf, unwrap, walk } from "../../syntax/nodes.js";
import { print, printNegated, printUnsafe } from "../../syntax/print.js";
import { isPropertyAssignedBefore, isVariableAssignedBefore } from "./assigned-before.js";
import { frameOf } from "./frames.js";
import { trailOf } from "./moments.js";
import { primitive, type Certain, type Frame, type Moment, type Tracer } from "./value.js";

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

function givenAt(tracer: Tracer, path: string): Certain | undefined {
  const value = stated(tracer, path);
  if (value !== undefined) return primitive(value);
  const isHolder = Object.keys(tracer.given.values).some((key) => loosely(key).startsWith(`${loosely(path)}.`));
  return isHolder ? { kind: "given", key: `given ${path}`, path } : undefined;
}

export function givenFor(tracer: Tracer, node: ts.Expression, frame: Frame): Certain | undefined {
  if (Object.keys(tracer.given.values).length === 0 || ts.isLiteralExpression(node)) return undefined;
  const statedAs = (spell: typeof print): Certain | undefined => {
    const opposite = ts.isBinaryExpression(node) ? stated(tracer, printNegated(node, spell)) : undefined;
    return typeof opposite === "boolean" ? primitive(!opposite) : givenAt(tracer, spell(node));
  };
  // A key may contain a secret string either as the source has it, or as the diagram shows it.
  const value = statedAs(printUnsafe) ?? statedAs(print);
  if (!value) return undefined;
  let applies = true;
  walk(node, (part) => (applies &&= isAsStated(tracer, part, frame)));
  return applies ? asTypeOf(tracer, node, value) : undefined;
}

/** The stated value of a property that is read through an alias, by an access or a destructuring pattern. */
export function givenMember(
  tracer: Tracer,
  path: string,
  name: string,
  holder: ts.Node,
  at: Moment,
): Certain | undefined {
  const value = givenAt(tracer, `${path}.${name}`);
  return value && !isPropertyAssignedBefore(tracer, holder, name, at) ? asTypeOf(tracer, at.node, value) : undefined;
}

/**
 * Converts a stated value to a string if the node's type is a string. YAML reads an unquoted `1` or `true` as a number
 * or a boolean.
 */
function asTypeOf({ project: { checker } }: Tracer, node: ts.Node, value: Certain): Certain {
  if (value.kind !== "primitive" || typeof value.value === "string") return value;
  const type = checker.getTypeAtLocation(node).getNonNullableType();
  const isText =
    !(type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Never)) &&
    checker.isTypeAssignableTo(type, checker.getStringType());
  return isText ? primitive(String(value.value)) : value;
}

function isAsStated(tracer: Tracer, node: ts.Node, frame: Frame): boolean {
  if (isAccess(node)) {
    const name = accessedName(node);
    const root = variableAt(tracer, rootOf(node));
    return name === undefined || !isPropertyAssignedBefore(tracer, node.expression, name, { node, frame }, root);
  }
  const variable = variableAt(tracer, node);
  return (
    !variable ||
    (isMeant(tracer, (node as ts.Identifier).text, variable, frame) &&
      !isVariableAssignedBefore(tracer, variable, { node, frame }))
  );
}

function variableAt({ project }: Tracer, node: ts.Node): ts.Declaration | undefined {
  const found = ts.isIdentifier(node) ? declarationOf(project, node) : undefined;
  return found && (ts.isVariableDeclaration(found) || ts.isParameter(found) || ts.isBindingElement(found))
    ? found
    : undefined;
}

/** The variables of this name in the entry's own code or, failing that, in its callbacks. */
function variablesNamed(tracer: Tracer, entry: ts.Node, name: string): ts.Node[] {
  return tracer.project.memo(`variables ${name}`, entry, () => {
    const uses: ts.Node[] = [];
    walk(entry, (node) => {
      if (ts.isIdentifier(node) && node.text === name && variableAt(tracer, node)) uses.push(node);
      return true;
    });
    const own = uses.filter((use) => scopeOf(use) === entry);
    return (own.length > 0 ? own : uses).map((use) => variableAt(tracer, use)!);
  });
}

/**
 * Whether a key's `name` refers to this variable. If the entry has a variable of that name, the key refers only to that
 * variable and to the parameters that it is passed to.
 */
function isMeant(tracer: Tracer, name: string, variable: ts.Node, from: Frame): boolean {
  const { entry } = tracer.given;
  const meant = entry ? variablesNamed(tracer, entry, name) : [];
  if (!entry || meant.length === 0) return true;
  const frame = frameOf(tracer, variable, from);
  const calls = trailOf({ node: variable, frame }).slice(1);
  const isCalledByEntry = calls.some(({ node }) => isWithin(node, entry.body));
  // A recursive call has variables of its own.
  if (meant.includes(variable) && !(isCalledByEntry && scopeOf(variable) === entry)) return true;
  if (!ts.isParameter(variable) || !frame.args) return false;
  // Middleware receives the same arguments as the entry.
  if (!isCalledByEntry) return !isWithin(variable, entry);
  const items = frame.args().slice(0, parametersOf(variable.parent).indexOf(variable) + 1);
  const isPlaced = frame.args.isDirect && !items.some(({ hasUnknownCount }) => hasUnknownCount);
  const argument = isPlaced ? items[parametersOf(variable.parent).indexOf(variable)]?.node : undefined;
  const passed = argument && variableAt(tracer, unwrap(argument));
  return (
    passed !== undefined &&
    isMeant(tracer, name, passed, frame.caller!) &&
    !isVariableAssignedBefore(tracer, passed, { node: argument!, frame: frame.caller! })
  );
}
