// graphql-shield: a tree of rules, in the shape of the schema.
import { shownSubject } from "../../base/secrets.js";
import { words } from "../../flow/conditions.js";
import type { Expression, LibraryCall, Search } from "../code.js";
import type { Layer, Signature } from "../entries.js";

const MOST_NESTING = 5;

function makerOf(rule: Expression): LibraryCall | undefined {
  return rule.origins()[0]?.calls.at(-1);
}

function nameOf(rule: Expression, depth: number): string {
  const made = makerOf(rule);
  if (!made || made.name === "()" || depth > MOST_NESTING) return made?.heldAs() ?? rule.name() ?? "rule";
  const parts = made.arguments.map((each) => nameOf(each, depth + 1));
  if (made.name === "not") return `not ${parts[0]}`;
  return parts.join(/^(and|chain)$/.test(made.name) ? " and " : " or ");
}

function layersOf(rule: Expression, signature: Signature, depth = 0): Layer[] {
  if (!rule.isGiven() || rule.origins()[0]?.path === "allow") return [];
  const made = makerOf(rule);
  if (made && /^(and|chain)$/.test(made.name) && depth < MOST_NESTING)
    return made.arguments.flatMap((each) => layersOf(each, signature, depth + 1));
  const name = shownSubject(nameOf(rule, depth));
  // Of the rules in an `or`, none can stop the field alone.
  if (made?.name !== "()") return [{ kind: "before", handler: rule, name: `shield ${name ?? ""}`.trim() }];
  const refuses = { thrown: "Error", isByAnyResult: true } as const;
  return [{ kind: "before", handler: made.argument(0), name, signature, refuses }];
}

export function shieldLayers(type: string, field: string, signature: Signature, search: Search): Layer[] {
  const shields = search.calls(["graphql-shield"], "shield");
  return shields.flatMap((call) => {
    const when = shields.length > 1 ? words(`the shield of ${call.file()} is in use`) : undefined;
    const below = (rules: Expression, ...keys: string[]): Expression | undefined =>
      rules.isObject() ? keys.map((key) => rules.property(key)).find((each) => each.isGiven()) : rules;
    const ofType = below(call.argument(0), type);
    const rule = (ofType && below(ofType, field, "*")) ?? call.argument(1).property("fallbackRule");
    return layersOf(rule, signature).map((layer) => ({ ...layer, when }));
  });
}
