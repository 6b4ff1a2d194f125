import type { LibraryCall, Search } from "../code.js";
import type { Layer } from "../entries.js";
import { firstArgument, type Library } from "../model.js";
import { actionLayers } from "./next.js";
import { NEXT_ROW, OPTIONS, optionsSignature, procedureEntry } from "./procedures.js";

const SIGNATURE = optionsSignature("next-safe-action");

/** It is still a server action, so Next.js's own middleware runs before that of its chain. */
function layersOf(call: LibraryCall, search: Search): Layer[] {
  const own = call.receiver.calls
    .filter(({ name }) => name === "use" || name === "useValidated")
    .map((use): Layer => ({
      kind: "middleware",
      handler: use.argument(0),
      signature: SIGNATURE,
      heldAs: use.heldAs(),
    }));
  return [...actionLayers(call.file(), search), ...own];
}

export const safeAction: Library = {
  name: "next-safe-action",
  family: "Servers",
  packages: ["next-safe-action"],
  // The context and the input are the project's own data.
  members: (owner, name, search) => (OPTIONS.test(owner.path) && name !== "next" ? [search.unknown] : []),
  rows: [
    {
      methods: "action stateAction",
      entry: procedureEntry(SIGNATURE, (call, search) => [{ layers: () => layersOf(call, search) }]),
    },
    NEXT_ROW,
    { methods: "define", noise: true, callback: "never", returns: firstArgument },
    { methods: "returnValidationErrors", noise: true, throws: true },
  ],
};
