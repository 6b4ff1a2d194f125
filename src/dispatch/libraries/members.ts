// Resolves the project's functions that a package adds to its values, such as a Mongoose schema's methods.
import { librariesOf } from "../../libraries/rows.js";
import { pathText } from "../values/externals.js";
import { withSelf, type External, type Tracer, type Values } from "../values/value.js";
import { bindingAt } from "./bindings.js";
import { packageValue } from "./library-call.js";
import { searchIn } from "./search.js";
import { sourceOf } from "./source.js";

export function addedMembers(tracer: Tracer, owner: External, name: string): Values | undefined {
  // Node's own `process.env` holds only strings, so it has no bindings.
  const holder = owner.origin.package.startsWith("node:") ? "" : pathText(owner.path).split(".").at(-1)!;
  const binding = bindingAt(tracer.project, holder, name);
  if (binding) return [binding];
  const found = librariesOf(owner.origin.package)
    .flatMap((library) => library.members?.(packageValue(tracer, owner), name, searchIn(tracer)) ?? [])
    .flatMap((member) => sourceOf(member).values())
    .map((value) => (value.kind === "closure" ? withSelf(value, [owner]) : value));
  return found.length > 0 ? found : undefined;
}
