import type { Signature } from "../entries.js";
import { firstArgument, type Library } from "../model.js";

/** The browser's events that a person causes. Any other, such as `onLoad` or `onSuccess`, has no known sender. */
const USER_EVENTS =
  /^on((Double|Aux|Long)?(Click|Press)|Submit|Reset|Change|Input|Select|Toggle|Focus|Blur|Copy|Cut|Paste|Drop|Scroll|Wheel|ContextMenu|(Key|Mouse|Pointer|Touch|Drag)\w*)(Capture)?$/;
/** Components pass these on to an element, so their handlers are given the browser's event too. */
const PASSED_ON = /^on((Double)?Click|(Key|Mouse|Pointer|Touch)\w+)$/;

interface Handler {
  /** What it is given, where that is known. */
  signature?: Signature;
  isByUser: boolean;
}

/** How a handler in this attribute of this tag is called, or `undefined` if the attribute is not an event. */
export function handlerIn(attribute: string, tag: string): Handler | undefined {
  if (!/^on[A-Z]/.test(attribute)) return undefined;
  const getsEvent = /^[a-z][\w-]*$/.test(tag) || PASSED_ON.test(attribute);
  return {
    signature: getsEvent ? { package: "react", parameters: ["SyntheticEvent"] } : undefined,
    isByUser: USER_EVENTS.test(attribute),
  };
}

export const react: Library = {
  name: "React",
  family: "Front ends",
  packages: ["react", "preact"],
  // A ref holds its initial value, or an instance of the class that is its type argument.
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
