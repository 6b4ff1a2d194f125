import type { LibraryCall } from "../code.js";
import type { Library } from "../model.js";

const SENTRY = "@cloudflare/pages-plugin-sentry";

function isSentry({ receiver }: LibraryCall): boolean {
  return receiver.package === SENTRY;
}

/** What stands in the middleware of servers with file routes, and refuses no request for a route of the project's. */
export const fileMiddleware: Library = {
  name: "Sessions and reporting in file middleware",
  family: "Servers",
  packages: ["better-auth", "@auth/sveltekit", "@clerk/astro", "@clerk/react-router", "svelte-clerk", SENTRY],
  rows: [
    { methods: "svelteKitHandler", noise: true, isNext: true },
    // The plugin is given the context, which holds `next`.
    { methods: "()", on: /^\(\)$/, when: isSentry, noise: true, isNext: true },
    { methods: "()", on: /^$/, when: isSentry, noise: true, admitsAll: () => true },
    {
      methods: "SvelteKitAuth withClerkHandler clerkMiddleware",
      admitsAll: (call) => !call.arguments.some((each) => each.isFunction()) || call.name === "SvelteKitAuth",
    },
  ],
};
