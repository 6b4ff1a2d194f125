import type { Builtin } from "./builtin.js";

export const PROMISES: Builtin[] = [
  { names: "Promise", callback: { when: "executor" }, result: "promise" },
  { names: "Promise.resolve", callback: "never", result: "first" },
  { names: "Promise.reject", callback: "never", result: "rejection" },
  {
    names: "Promise.all",
    callback: "never",
    combines: { isRace: false, survivesFailure: false },
    result: "listOfFirst",
  },
  { names: "Promise.allSettled", callback: "never", combines: { isRace: false, survivesFailure: true } },
  {
    names: "Promise.race",
    callback: "never",
    combines: { isRace: true, survivesFailure: false },
    result: "elementOfFirst",
  },
  {
    names: "Promise.any",
    callback: "never",
    combines: { isRace: true, survivesFailure: true },
    result: "elementOfFirst",
  },
  { names: ".then", settles: "then", result: "then" },
  { names: ".catch", settles: "catch", result: "catch" },
  { names: ".finally", settles: "finally", result: "receiver" },

  { names: "setTimeout setInterval", callback: { when: "later", gives: { from: 2 } } },
  { names: "setImmediate", callback: { when: "later", gives: { from: 1 } } },
  { names: "queueMicrotask requestAnimationFrame requestIdleCallback", callback: { when: "later" } },
];

export const PROMISE_TYPES = ["Promise", "PromiseLike"];
