import { firstArgument, type Library } from "../model.js";

export const react: Library = {
  name: "React",
  family: "Front ends",
  packages: ["react"],
  rows: [
    { methods: "useCallback memo forwardRef", noise: true, callback: "never", returns: firstArgument },
    { methods: "useRef createContext", noise: true, callback: "never" },
    { methods: "*", noise: true },
  ],
};
