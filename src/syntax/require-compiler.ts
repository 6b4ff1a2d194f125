// `#compiler` is this module when run and ts-morph to the type checker. Importing ts-morph, which is CommonJS, has
// Node.js scan all of it for its exports first; requiring it takes a third less time.
import { createRequire } from "node:module";

export const { Project, ts } = createRequire(import.meta.url)("ts-morph");
