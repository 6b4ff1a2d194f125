// What tRPC, oRPC and next-safe-action share: a chain of middleware that ends in a handler, each given one object of options.
import { CLIENT } from "../../flow/model.js";
import type { Expression, Search } from "../code.js";
import type { Layer, Registers, Signature } from "../entries.js";
import { firstArgument, type Library, type Row } from "../model.js";

export const OPTIONS = /^Options\(\)$|\.#0$/;
export const NEXT_ROW: Row = { methods: "next", on: OPTIONS, isNext: true, noise: true };

export function optionsSignature(name: string): Signature {
  return { package: name, parameters: ["Options"], next: 0 };
}

/** The layers for an argument of `use`: one function, or those of `middleware(…)` and of the calls chained on it. */
export function middlewareIn(
  given: Expression,
  heldAs: string | undefined,
  signature: Signature,
  builder = heldAs,
): Layer[] {
  const made = given.origins().find((origin) => origin.package === signature.package);
  const links = made?.calls.filter(
    ({ name, arguments: [first] }) => first && /^(middleware|create|concat|\w*pipe)$/.test(name) && !first.isObject(),
  );
  if (!links?.length) return [{ kind: "middleware", handler: given, signature, heldAs, aliases: () => [builder] }];
  const factory = links.some(({ name }) => name === given.name()) ? undefined : given.name();
  return links.flatMap((link) =>
    middlewareIn(link.argument(0), link.heldAs() ?? factory ?? heldAs, signature, builder),
  );
}

/**
 * Resolves the members of a procedure's options. Its context, under the option `key`, has what a request starts with,
 * or else what a middleware passes to `next`.
 */
export function optionMembers(key: string, firstContexts: (search: Search) => Expression[]): Library["members"] {
  return ({ path }, name, search) => {
    if (OPTIONS.test(path)) return name === "input" ? [search.unknown] : [];
    if (!path.endsWith(`.${key}`) || !OPTIONS.test(path.slice(0, -key.length - 1))) return [];
    const first = firstContexts(search).map((context) => context.property(name));
    const known = first.filter((member) => member.isKnown());
    // All contexts have one type, so where one holds a package's client, one that cannot be traced does too.
    if (known.length > 0) return known.every((member) => member.isOfPackages()) ? known : first;
    // Search by name, since listing each context's members would trace what it spreads, which is slow.
    const passedOn = search.arguments("next").flatMap(([options]) => options?.property(key) ?? []);
    const added = search.objects(name).filter((object) => passedOn.some((context) => context.mayBe(object)));
    const isOnlyAdded = added.length > 0 && first.length > 0 && !first.some((member) => member.isGiven());
    return [...added.map((context) => context.property(name)), ...(isOnlyAdded ? [] : [search.unknown])];
  };
}

export function procedureEntry(signature: Signature, starts: Registers["starts"]): Registers {
  return { kind: "route", actor: CLIENT, isProcedure: true, signature, handler: firstArgument, starts };
}
