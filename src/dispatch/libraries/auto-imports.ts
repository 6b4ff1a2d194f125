// Resolves the names that a framework auto-imports into the project's files.
import { LIBRARIES } from "../../libraries/index.js";
import type { ts } from "../../syntax/compiler.js";
import { pathText } from "../values/externals.js";
import type { External, Tracer, Values } from "../values/value.js";
import { searchIn } from "./search.js";
import { sourceOf } from "./source.js";

const GIVERS = LIBRARIES.flatMap(({ autoImports }) => autoImports ?? []);

/**
 * @param imported The name's value if it is explicitly imported, since that module may be a framework's virtual one.
 */
export function autoImported(tracer: Tracer, name: ts.Identifier, imported?: External): Values | undefined {
  const givers = imported ? GIVERS.filter(({ modules }) => modules.includes(imported.origin.package)) : GIVERS;
  for (const giver of givers) {
    const file = tracer.project.paths.shown(name.getSourceFile().fileName);
    const value = giver.find(imported ? pathText(imported.path) : name.text, file, searchIn(tracer));
    if (value) return sourceOf(value).values();
  }
  return undefined;
}
