// Certain values that a model states for one route, such as its request's path.
import type { PathText } from "../../libraries/servers/path-texts.js";
import { primitive, type Certain, type Fixed } from "./value.js";

export function pathValue({ text, hasQuery }: PathText): Certain {
  return { kind: "path", key: `path ${text}${hasQuery ? "?" : ""}`, text, hasQuery };
}

/** @param other The value of every member that is not listed. */
export function fixedObject(members: Record<string, Certain | undefined>, other?: Certain): Fixed {
  const known = Object.entries(members).flatMap(([name, value]) => (value ? [`${name}:${value.key}`] : []));
  return {
    kind: "fixed",
    key: `fixed {${known.join(";")};${other?.key ?? ""}}`,
    member: (name) => (Object.hasOwn(members, name) ? members[name] : name in Object.prototype ? undefined : other),
  };
}

/** The concatenation of the parts, if each is a primitive or a path. */
export function joinedValue(parts: (Certain | undefined)[]): Certain | undefined {
  const given = parts.filter((part) => part?.key !== "string ");
  if (given.slice(0, -1).some((part) => part?.kind === "path" && part.hasQuery)) return undefined;
  const texts = given.map((part) =>
    part?.kind === "path" ? part.text : part?.kind === "primitive" && String(part.value),
  );
  if (texts.includes(false)) return undefined;
  const [text, path] = [texts.join(""), given.findLast((part) => part?.kind === "path")];
  return path ? pathValue({ ...path, text }) : primitive(text);
}
