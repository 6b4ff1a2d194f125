// `#compiler` resolves to this module at run time, and to ts-morph for type checking. ts-morph is CommonJS, so
// importing it makes Node.js scan all of it for exports. Requiring it takes a third less time.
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
