import type { Library } from "../model.js";

/** Projects keep their database client in it, so that a hot reload does not create a second one. */
export const remember: Library = {
  name: "remember",
  family: "Noise",
  packages: ["@epic-web/remember"],
  rows: [{ methods: "remember", noise: true, returns: (call) => call.argument(1).returned() }],
};
