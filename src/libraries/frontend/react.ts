import { firstArgument, type Library } from "../model.js";

export const react: Library = {
  name: "React",
  family: "Front ends",
  packages: ["react", "preact"],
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
