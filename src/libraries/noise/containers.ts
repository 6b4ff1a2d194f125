import type { Library } from "../model.js";

/** A container gives an instance of the class that it is asked for, or that the call's type argument names. */
export const containers: Library = {
  name: "Containers",
  family: "Noise",
  packages: ["inversify", "tsyringe", "typedi", "@needle-di/core"],
  rows: [
    {
      methods: "get getAsync resolve",
      noise: true,
      returns: (call) => [call.argument(0), ...call.typeArguments].find((each) => each.isClass())?.instance(),
    },
  ],
};
