import type { Library } from "../model.js";

/** `auth()` has no verb, so it would count as a possible write. Given a function, it wraps a handler instead. */
export const sessions: Library = {
  name: "Sessions of Auth.js and Clerk",
  family: "Outgoing",
  packages: ["next-auth", "@clerk/nextjs"],
  isPartial: true,
  rows: [
    { methods: "auth currentUser", when: (call) => !call.arguments.some((each) => each.isFunction()), effect: "read" },
  ],
};
