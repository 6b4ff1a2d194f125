// What tRPC and next-safe-action share: a chain of middleware that ends in a handler, each given one object of options.
import { CLIENT } from "../../flow/model.js";
import type { Registers, Signature } from "../entries.js";
import { firstArgument, type Row } from "../model.js";

export const OPTIONS = /^Options\(\)$|\.#0$/;
export const NEXT_ROW: Row = { methods: "next", on: OPTIONS, isNext: true, noise: true };

export function optionsSignature(name: string): Signature {
  return { package: name, parameters: ["Options"], next: 0 };
}

export function procedureEntry(signature: Signature, starts: Registers["starts"]): Registers {
  return { kind: "route", actor: CLIENT, isProcedure: true, signature, handler: firstArgument, starts };
}
