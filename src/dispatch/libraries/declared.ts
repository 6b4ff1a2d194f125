// Collects the entries that models find and that no single call registers, such as the resolvers in a map.
import { once, uniqueBy } from "../../base/collections.js";
import type { Declares, DeclaredEntry } from "../../libraries/entries.js";
import { LIBRARIES } from "../../libraries/index.js";
import { ts } from "../../syntax/compiler.js";
import { holderOfValue } from "../../syntax/names.js";
import type { Tracer } from "../values/value.js";
import { searchIn } from "./search.js";
import { sourceOf } from "./source.js";

export interface Declared extends DeclaredEntry, Omit<Declares, "find"> {
  /** The property or declaration that holds its handler, or else the handler as it is written. */
  node: ts.Node;
}

export function declaredEntries(tracer: Tracer, wanted: (entry: Declares) => boolean = () => true): Declared[] {
  const { project } = tracer;
  const finders = project.memo("declared", tracer, () =>
    LIBRARIES.flatMap(({ declared, packages }) =>
      declared && packages.some((name) => project.index().imports.has(name))
        ? [{ declared, all: once(() => foundBy(tracer, declared)) }]
        : [],
    ),
  );
  return finders.flatMap(({ declared, all }) => (wanted(declared) ? all() : []));
}

function foundBy(tracer: Tracer, { find, ...shared }: Declares): Declared[] {
  const found = find(searchIn(tracer)).flatMap((entry) => {
    const { node } = sourceOf(entry.handler);
    return node && tracer.project.isOwn(node) ? [{ ...shared, ...entry, node: holderOrSelf(node) }] : [];
  });
  return uniqueBy(found, ({ node }) => node);
}

export function holderOrSelf(node: ts.Node): ts.Node {
  if (!ts.isExpression(node)) return node;
  return ts.isShorthandPropertyAssignment(node.parent) ? node.parent : (holderOfValue(node) ?? node);
}
