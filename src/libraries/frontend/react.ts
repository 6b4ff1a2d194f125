import { firstArgument, type Library } from "../model.js";

export const react: Library = {
  name: "React",
  family: "Front ends",
  packages: ["react", "preact"],
  // A ref holds what it is first given, or an instance of the class that is its type argument.
  members({ path, calls: [made] }, name) {
    if (name !== "current" || path !== "useRef()" || !made) return [];
    const first = made.argument(0);
    if (first.isFunction() || first.isObject()) return [first];
    return made.typeArguments.filter((type) => type.isClass()).map((type) => type.instance());
  },
  rows: [
    {
      methods: "useCallback useEffectEvent memo forwardRef cache",
      noise: true,
      callback: "never",
      returns: firstArgument,
    },
    { methods: "useMemo", noise: true, returns: (call) => call.argument(0).returned() },
    { methods: "useContext use", noise: true, returns: (call) => call.argument(0).attribute("value") },
    { methods: "useRef createContext", noise: true, callback: "never" },
    { methods: "startTransition", noise: true, callback: "now" },
    // The second of the pair that `useTransition` gives is `startTransition`.
    { methods: "1", on: /useTransition\(\)$/, noise: true, callback: "now" },
    { methods: "*", noise: true },
  ],
};
