import type { Library } from "../model.js";

/** `auth()` has no verb, so it would count as a possible write. Given a function, it wraps a handler instead. */
export const sessions: Library = {
  name: "Sessions of Auth.js and Clerk",
  family: "Outgoing",
  packages: ["next-auth", "@clerk/nextjs"],
  isPartial: true,
  rows: [
    // As middleware, `auth` refuses a request only by the callback `authorized`.
    {
      methods: "() NextAuth",
      when: (call) => call.argument(0).property("providers").isKnown(),
      admitsAll: (call) => !call.argument(0).property("callbacks").property("authorized").isGiven(),
    },
    { methods: "auth currentUser", when: (call) => !call.arguments.some((each) => each.isFunction()), effect: "read" },
  ],
};
