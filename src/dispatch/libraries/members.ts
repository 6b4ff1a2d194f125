// A package may put the project's own functions on its values, as Mongoose puts a schema's methods on each document.
import { librariesOf } from "../../libraries/rows.js";
import { withSelf, type External, type Tracer, type Values } from "../values/value.js";
import { packageValue, sourceOf } from "./expression.js";
import { searchIn } from "./search.js";

export function addedMembers(tracer: Tracer, owner: External, name: string): Values | undefined {
  const found = librariesOf(owner.origin.package)
    .flatMap((library) => library.members?.(packageValue(tracer, owner), name, searchIn(tracer)) ?? [])
    .flatMap((member) => sourceOf(member).values())
    .map((value) => (value.kind === "closure" ? withSelf(value, [owner]) : value));
  return found.length > 0 ? found : undefined;
}
