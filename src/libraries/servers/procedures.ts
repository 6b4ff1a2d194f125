// What tRPC, oRPC and next-safe-action share: a chain of middleware that ends in a handler, each given one object of options.
import { CLIENT } from "../../flow/model.js";
import type { Expression } from "../code.js";
import type { Layer, Registers, Signature } from "../entries.js";
import { firstArgument, type Row } from "../model.js";

export const OPTIONS = /^Options\(\)$|\.#0$/;
export const NEXT_ROW: Row = { methods: "next", on: OPTIONS, isNext: true, noise: true };

export function optionsSignature(name: string): Signature {
  return { package: name, parameters: ["Options"], next: 0 };
}

/** The functions in what `use` is given: one, or those of `middleware(…)` and of the links that add to it. */
export function middlewareIn(given: Expression, heldAs: string | undefined, signature: Signature): Layer[] {
  const made = given.origins().find((origin) => origin.package === signature.package);
  const links = made?.calls.filter(
    ({ name, arguments: [first] }) => first && /^(middleware|create|concat|\w*pipe)$/.test(name) && !first.isObject(),
  );
  if (!links?.length) return [{ kind: "middleware", handler: given, signature, heldAs }];
  const factory = links.some(({ name }) => name === given.name()) ? undefined : given.name();
  return links.flatMap((link) => middlewareIn(link.argument(0), link.heldAs() ?? factory ?? heldAs, signature));
}

export function procedureEntry(signature: Signature, starts: Registers["starts"]): Registers {
  return { kind: "route", actor: CLIENT, isProcedure: true, signature, handler: firstArgument, starts };
}
