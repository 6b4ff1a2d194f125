// `#compiler` is this module when run and ts-morph to the type checker. Importing ts-morph, which is CommonJS, has
// Node.js scan all of it for its exports first; requiring it takes a third less time.
import { createRequire } from "node:module";

const { Project, ts: exported } = createRequire(import.meta.url)("ts-morph");

export { Project };

// The compiler exports over 2,000 getters, and V8 inlines nothing from an object that large. So the few hundred members
// that are used at every node get an object of their own.
const OFTEN_USED = /^(is|[A-Z]|findAncestor$|forEachChild$|tokenToString$|canHave|getCombined)/;
export const ts = Object.setPrototypeOf(
  Object.fromEntries(Object.entries(exported).filter(([name]) => OFTEN_USED.test(name))),
  exported,
);
