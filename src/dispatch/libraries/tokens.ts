// Finds the calls about one token of a container. There may be thousands of others, so they are matched without
// tracing.
import { groupBy } from "../../base/collections.js";
import type { Project } from "../../project/project.js";
import { declarationOf } from "../../project/references.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { ts } from "../../syntax/compiler.js";
import { argumentsOf, isInvocation, methodCall, unwrap, type Invocation } from "../../syntax/nodes.js";
import { isNothing, type Values } from "../values/value.js";

/** A string, or the node that creates a class or a symbol. It is undefined if only tracing could tell. */
type Token = string | ts.Node | undefined;

const MOST_ALIASES = 4;

/** @param isOnLink Whether the token is given to the call before, as in `bind(token).to(Class)`. */
export function callsAbout(
  project: Project,
  packages: string[],
  name: string,
  token: Values,
  isOnLink: boolean,
): Invocation[] {
  const byToken = project.memo("callsAbout", `${packages} ${name}`, () => {
    const all: Invocation[] = isOnLink
      ? (project.index().calls.get(name) ?? [])
      : project.callsBesideImport(packages, name);
    return groupBy(
      all.filter((call) => !project.isInTest(call)),
      (call) => tokenOf(project, firstGiven(call, isOnLink)),
    );
  });
  const wanted = token
    .filter((value) => !isNothing(value))
    .map((value) => (value.kind === "constant" ? value.value : "node" in value ? value.node : undefined));
  const keys = wanted.includes(undefined) ? [...byToken.keys()] : [...new Set(wanted), undefined];
  return keys.flatMap((key) => byToken.get(key) ?? []);
}

function firstGiven(call: Invocation, isOnLink: boolean): ts.Expression | undefined {
  const before = isOnLink ? unwrap(methodCall(call)?.receiver ?? call) : call;
  return isInvocation(before) ? argumentsOf(before)[0] : undefined;
}

function tokenOf(project: Project, given: ts.Expression | undefined, aliases = 0): Token {
  const node = given && unwrap(given);
  if (!node || aliases > MOST_ALIASES) return undefined;
  if (ts.isStringLiteralLike(node)) return node.text;
  if (isInvocation(node)) {
    const { result } = builtinAsWritten(node);
    const name = result === "namedSymbol" ? tokenOf(project, argumentsOf(node)[0], aliases + 1) : undefined;
    return result === "identity" ? node : typeof name === "string" ? `Symbol(${name})` : undefined;
  }
  const declaration = declarationOf(project, node);
  if (!declaration || ts.isParameter(declaration) || ts.isBindingElement(declaration)) return undefined;
  if (ts.isClassLike(declaration)) return declaration;
  return tokenOf(project, (declaration as ts.VariableDeclaration).initializer, aliases + 1);
}
