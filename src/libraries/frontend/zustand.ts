import type { Expression, LibraryCall, PackageValue } from "../code.js";
import { firstArgument, type Library, type Row } from "../model.js";

/** The call that was given the initialiser: `create(init)`, or the second of `create()(init)`. */
function makerOf({ calls }: PackageValue): LibraryCall | undefined {
  return calls.find((call) => call.argument(0).isFunction());
}

/** What the initialiser returns when it is given `set`, `get` and the store. */
function stateOf(store: PackageValue | undefined): Expression | undefined {
  const maker = store && makerOf(store);
  return maker?.argument(0).returned(maker.parameter(0), maker.parameter(1), maker.parameter(2));
}

function selectRow(methods: string, storeOf: (call: LibraryCall) => PackageValue | undefined, at: number): Row {
  return {
    methods,
    when: (call) => stateOf(storeOf(call)) !== undefined,
    noise: true,
    callback: "now",
    gives: (call) => [stateOf(storeOf(call))!],
    returns(call) {
      const state = stateOf(storeOf(call))!;
      return call.argument(at).isFunction() ? call.argument(at).returned(state) : state;
    },
  };
}

export const zustand: Library = {
  name: "Zustand",
  family: "Front ends",
  packages: ["zustand"],
  rows: [
    {
      methods: "persist devtools immer subscribeWithSelector useShallow",
      noise: true,
      callback: "never",
      returns: firstArgument,
    },
    { methods: "combine", noise: true, callback: "never", returns: (call) => call.argument(1) },
    // The hook, `get` and `set` are all called with no name.
    selectRow("() getState getInitialState setState", ({ receiver }) => receiver, 0),
    selectRow("useStore useStoreWithEqualityFn", (call) => call.argument(0).origins()[0], 1),
    { methods: "subscribe", noise: true, callback: "stored" },
    { methods: "*", noise: true, callback: "now" },
  ],
};
