import { callbackResult, type Library } from "../model.js";

/** These only decide when, or how often, the project's own function runs. */
export const limiters: Library = {
  name: "Locks, limits and retries",
  family: "Noise",
  packages: [
    "async-mutex",
    "async-lock",
    "p-limit",
    "p-queue",
    "p-retry",
    "async-retry",
    "p-map",
    "p-timeout",
    "delay",
    "p-iteration",
    "bluebird",
    "async",
  ],
  rows: [
    { methods: "runExclusive acquire add", noise: true, callback: "now", returns: callbackResult },
    {
      methods: "forEach forEachSeries map mapSeries filter filterSeries each eachSeries",
      noise: true,
      callback: "each",
    },
    { methods: "*", noise: true },
  ],
};
