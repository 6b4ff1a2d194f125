import type { Library } from "../model.js";

/** What stands in the middleware of servers with file routes, and refuses no request for a route of the project's. */
export const fileMiddleware: Library = {
  name: "Sessions and reporting in file middleware",
  family: "Servers",
  packages: [
    "better-auth",
    "@auth/sveltekit",
    "@clerk/astro",
    "@clerk/react-router",
    "svelte-clerk",
    "@cloudflare/pages-plugin-sentry",
  ],
  rows: [
    { methods: "svelteKitHandler", noise: true, isNext: true },
    // It is given the context, which holds `next`.
    { methods: "()", on: /^\(\)$/, noise: true, isNext: true },
    { methods: "()", on: /^$/, noise: true, admitsAll: () => true },
    {
      methods: "SvelteKitAuth withClerkHandler clerkMiddleware",
      admitsAll: (call) => !call.arguments.some((each) => each.isFunction()) || call.name === "SvelteKitAuth",
    },
  ],
};
