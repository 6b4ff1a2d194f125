import type { LibraryCall } from "../code.js";
import type { Library } from "../model.js";

const SENTRY = "@cloudflare/pages-plugin-sentry";

function isSentry({ receiver }: LibraryCall): boolean {
  return receiver.package === SENTRY;
}

/**
 * Packages that appear in the middleware of file-routed servers, and that never refuse a request for one of the
 * project's routes.
 */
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
